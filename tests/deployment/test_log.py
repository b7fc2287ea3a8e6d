"""Logs as people save them."""

import numpy as np
import pytest

from isaaclab_capture.deployment.log import read_log
from isaaclab_capture.errors import ConfigError

VALUES = np.random.default_rng(0).normal(size=(20, 14)).round(4)
HEADER = ["time_s", "mode", *(f"obs_{n}" for n in range(12)), "action_0", "action_1"]
ROWS = [[f"{0.02 * n:.2f}", "walk", *map(str, row)] for n, row in enumerate(VALUES)]
CLEAN = "".join(",".join(row) + "\n" for row in [HEADER, *ROWS])


def read(tmp_path, text, fields=None, encoding="utf-8"):
    (tmp_path / "log.csv").write_bytes(text.encode(encoding))
    return read_log(tmp_path / "log.csv", fields or {})


def in_alphabetical_order():
    order = np.argsort(HEADER)
    return "".join(",".join(np.array(row)[order]) + "\n" for row in [HEADER, *ROWS])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", ";").replace(".", ","), "utf-8"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("# " + CLEAN.replace(",", " "), "utf-8"),
        ("Trial 3, café floor\n\n" + CLEAN.replace("\n", "\n\n"), "cp1252"),
        (CLEAN + "0.40,walk,0.1,-", "utf-8"),
        (CLEAN.replace("0.02,walk", "#N/A,walk"), "utf-8"),
        (in_alphabetical_order(), "utf-8"),
    ],
    ids=["clean", "BOM and CRLF", "decimal commas", "tabs", "savetxt", "title", "torn", "a lost time", "sorted"],
)
def test_each_form_gives_the_same_values(tmp_path, text, encoding):
    log = read(tmp_path, text, encoding=encoding)
    assert (np.hstack([log.observation, log.action]) == VALUES).all()
    assert log.period(0.02) == pytest.approx(1)


@pytest.mark.parametrize("unit", [1, 1e3, 1e6, 1e9])
def test_time_may_have_any_unit(tmp_path, unit):
    time = (1.7e9 + 0.04 * np.arange(20)) * unit
    np.savez(tmp_path / "log.npz", obs=VALUES[:, None, :12], actions=VALUES[:, 12:], timestamp=time, kp=20)
    assert read_log(tmp_path / "log.npz", {}).period(0.02) == pytest.approx(2, rel=1e-3)


def test_a_warm_up_is_left_out_whether_it_is_flagged_or_has_no_action(tmp_path):
    flagged = read(tmp_path, CLEAN.replace("mode", "warmup").replace("walk", "True", 3).replace("walk", "False"))
    np.savez(tmp_path / "log.npz", observation=VALUES[:, :12], action=VALUES[:, 12:] * (np.arange(20) >= 3)[:, None])
    for log in (flagged, read_log(tmp_path / "log.npz", {})):
        assert log.first_row == 3
        assert (log.observation == VALUES[3:, :12]).all()


def test_fields_name_unusual_columns(tmp_path):
    log = read(tmp_path, CLEAN.replace("obs_", "in").replace("action_", "u_"), {"observation": "in", "action": "u_"})
    assert (log.action == VALUES[:, 12:]).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("obs_", "joint_pos_"), r"no observation\. It has time_s, mode, joint_pos, action\..*np\.savez"),
        (CLEAN.replace("obs_5", "x"), "no column obs_5"),
        (CLEAN.replace(ROWS[3][4], "n/a"), "Line 5 of .* has 'n/a' as obs_2"),
        (CLEAN.replace(".", ","), "Line 2 of .* has 31 cells, and the header 16"),
        (CLEAN.partition("\n")[2].replace("walk", "1"), "has no header"),
        ("", "has no header"),
    ],
    ids=["no observation", "gap", "text", "commas for both", "no header", "empty"],
)
def test_what_cannot_be_read_says_why(tmp_path, text, message):
    with pytest.raises(ConfigError, match=message):
        read(tmp_path, text)


def test_objects_are_never_unpickled(tmp_path):
    np.savez(tmp_path / "log.npz", observation=np.array([{}] * 20), action=VALUES)
    with pytest.raises(ConfigError, match="is object of shape"):
        read_log(tmp_path / "log.npz", {})


def test_a_long_log_is_not_read_to_its_end(tmp_path):
    body = CLEAN.partition("\n")[2]
    assert len(read(tmp_path, CLEAN + body * 1600 + "damage\n" + body).action) == 30_000
    np.savez_compressed(tmp_path / "log.npz", observation=np.zeros((10**5, 100), "f4"), action=np.ones((10**5, 2)))
    assert len(read_log(tmp_path / "log.npz", {}).action) == 20_000
