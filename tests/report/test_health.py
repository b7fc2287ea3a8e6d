import json

from isaaclab_capture_entrypoints.cli import main
from tests.monitor.robots import Robots, watch


class DividedTwice(Robots):
    def observe(self):
        return {"<b>view": self.rgb / 255**2}


def page_of(folder):
    assert main(["report", str(folder)]) == 0
    return (folder / "report" / "index.html").read_text()


def test_the_page_has_the_notices_and_each_range(tmp_path):
    watch(DividedTwice(), tmp_path, 50)
    page = page_of(tmp_path)
    assert "observation/&lt;b&gt;view has only had values from 0.00154 to 0.00338" in page
    assert "<th>camera/rgb</th><td>100</td><td>220</td>" in page


def test_a_later_version_is_named_and_costs_nothing_else(tmp_path):
    watch(Robots(), tmp_path, 50)
    (tmp_path / "incidents" / "health.json").write_text(json.dumps({"version": 2}))
    assert "a newer isaaclab-capture may read it" in page_of(tmp_path)
