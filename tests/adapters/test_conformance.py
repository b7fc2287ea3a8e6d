from isaaclab_capture_adapters.conformance import parametrize_with_checks
from tests.adapters.drivers import DRIVERS


@parametrize_with_checks(*DRIVERS.values())
def test_adapter_conforms(check):
    check()
