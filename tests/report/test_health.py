import json

from tests.monitor.robots import Robots, watch
from tests.report.runs import left_out, read_capture, report


class DividedTwice(Robots):
    def observe(self):
        return {"<b>view": self.rgb / 255**2}


def test_the_page_has_the_notices_and_each_range(tmp_path):
    watch(DividedTwice(), tmp_path, 50)
    health = read_capture(report(tmp_path).page)["health"]
    assert "observation/<b>view has only had values from 0.00154 to 0.00338" in str(health["notices"])
    assert ["camera/rgb", 100, 220] in health["ranges"]


def test_a_later_version_is_named_and_costs_nothing_else(tmp_path):
    watch(Robots(), tmp_path, 50)
    (tmp_path / "incidents" / "health.json").write_text(json.dumps({"version": 2}))
    assert "health.json unreadable it has version 2; a newer isaaclab-capture" in left_out(report(tmp_path).page)
