import pytest

from isaaclab_capture.buffer import load_preset
from isaaclab_capture.errors import ConfigError


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("strict:", "strict has no value. Give true or false"),
        ("threshold:", "threshold has no value. Give a number"),
        ("strikt:", "there is no setting 'strikt'"),
    ],
)
def test_a_setting_without_a_value_is_an_error(tmp_path, line, message):
    (tmp_path / "presets.yaml").write_text(f"nightly:\n  {line}\n")
    with pytest.raises(ConfigError, match=message):
        load_preset(tmp_path / "presets.yaml")


def test_a_null_leaves_a_setting_unset(tmp_path):
    (tmp_path / "presets.yaml").write_text("a:\n  strict: true\n  output: null\n  threshold: ~\nb:\n")
    assert load_preset(tmp_path / "presets.yaml", "a") == {"strict": True}
