"""`report --serve`: what it follows, and what it refuses."""

import http.client
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import h5py
import numpy as np
import pytest

from isaaclab_capture.errors import ConfigError
from isaaclab_capture.report import server
from isaaclab_capture.report.find import find_run
from isaaclab_capture.report.frames import rows
from tests.report.runs import FRAMES, add_incident, capture, serving

SECRET = "not for the page"


def request(site, address, **headers):
    with closing(http.client.HTTPConnection(urlsplit(site).netloc, timeout=10)) as connection:
        host = headers.get("Host", urlsplit(site).netloc)
        cookie = f"isaaclab-capture-{host.partition(':')[2]}={site.partition('token=')[2]}"
        connection.request("GET", f"/{address}", headers={"Cookie": cookie, **headers})
        response = connection.getresponse()
        response.body = response.read()
    return response


def data(site, address):
    return json.loads(request(site, address).body.removeprefix(b"receiveData(").removesuffix(b");\n"))


def first_capture(site):
    return data(site, "outline.js")["captures"][0]


def first_page(site, address):
    return data(site, address.replace("*", "0"))["items"]


def frames(site):
    return [row["frames"][0] for row in first_page(site, first_capture(site)["sequences"][0]["rows"])]


def listing(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("formats", ["tensorboard", "hdf5"])
def test_frames_are_served_as_a_file_would_have_them_and_nothing_is_written(tmp_path, formats):
    capture(tmp_path / "served", format=formats)
    capture(tmp_path / "files")
    before = listing(tmp_path)
    with serving(tmp_path / "served") as site:
        served = [request(site, frame["src"]).body for frame in frames(site)]
    assert served == [path.read_bytes() for path in sorted((tmp_path / "files").rglob("*.png"))]
    assert listing(tmp_path) == before


def test_it_follows_a_run_and_skims_each_line_once(tmp_path, monkeypatch):
    skimmed = []
    monkeypatch.setattr(rows, "skim_index", lambda lines, skim=rows.skim_index: skimmed.append(lines) or skim(lines))
    env = capture(tmp_path, 3, close=False)
    env.flush()
    with serving(tmp_path) as site:
        version = data(site, "outline.js")["version"]
        episodes = first_capture(site)["sequences"][0]["envs"][0]["episodes"]
        assert [episode["spans"] for episode in first_page(site, episodes)] == [[[0, 4, 0]]]
        assert data(site, f"outline.js?{version}") is None
        for _ in range(3):
            env.step(np.zeros((2, 1)))
        env.close()
        add_incident(tmp_path)
        monkeypatch.setenv("RANK", "1")
        capture(tmp_path, 1)
        captures = data(site, f"outline.js?{version}")["captures"]
        assert [(each["frames"], len(each["incidents"])) for each in captures] == [(7, 1), (2, 0)]
        assert [(each.get("return"), each["spans"]) for each in first_page(site, episodes)] == [
            (7.5, [[0, 5, 0]]),
            (None, [[0, 2, 5]]),
        ]
    assert b"".join(skimmed).count(b"\n") == 7 + 2


def test_a_run_that_is_deleted_and_begun_again_is_read_anew(tmp_path):
    capture(tmp_path, 4)
    with serving(tmp_path) as site:
        assert len(frames(site)) == 5
        shutil.rmtree(tmp_path / FRAMES)
        capture(tmp_path, 8, lengths=(2, 2))
        episodes = first_page(site, first_capture(site)["sequences"][0]["envs"][0]["episodes"])
    assert [episode["began"] for episode in episodes] == [0, 2, 4, 6, 8]


def test_a_browser_may_ask_for_part_of_a_clip(tmp_path):
    capture(tmp_path, 3, format="video")
    clip = next(tmp_path.rglob("*.mp4")).read_bytes()
    with serving(tmp_path) as site:
        address = frames(site)[0]["src"]
        for wanted, status, part in [("10-19", 206, clip[10:20]), ("10-", 206, clip[10:]), ("9-2", 200, clip)]:
            response = request(site, address, Range=f"bytes={wanted}")
            assert (response.status, response.body) == (status, part)


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9000", 200), ("127.0.0.1", 200), ("example.test", 403), ("127.0.0.1.example.test", 403), ("", 403)],
)
def test_only_requests_addressed_to_this_machine_are_answered(tmp_path, host, status):
    capture(tmp_path, 1)
    with serving(tmp_path) as site:
        response = request(site, "", Host=host)
    assert response.status == status
    assert status != 200 or response.headers["Cross-Origin-Resource-Policy"] == "same-origin"


def test_nothing_is_served_without_the_token_or_its_cookie(tmp_path):
    capture(tmp_path, 1)
    with serving(tmp_path) as site, serving(tmp_path) as other:
        token, others = (address.partition("token=")[2] for address in (site, other))
        assert token != others
        cookie, *flags = request(site, f"?token={token}", Cookie="").headers["Set-Cookie"].split("; ")
        assert {"HttpOnly", "SameSite=Strict"} <= set(flags)
        for address in ("", "outline.js", "assets/shared.js", frames(site)[0]["src"]):
            assert request(site, address, Cookie=f"theme=dark; {cookie}").status == 200
            for query, given in [("", ""), ("?token=", ""), ("?token=%C3%A4", ""), ("", cookie.replace(token, others))]:
                refused = request(site, address + query, Cookie=given)
                assert refused.status == 403
                assert token not in f"{refused.headers}{refused.body}"


def test_a_folder_of_runs_is_followed_to_its_newest(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "_SEARCH_SECONDS", 0)
    capture(tmp_path / "2030-01-01_00-00-00", 1)
    with serving(tmp_path) as site:
        before = data(site, "outline.js")
        assert data(site, "outline.js")["server"] == before["server"]
        capture(tmp_path / "2030-01-02_00-00-00", 3)
        after = data(site, "outline.js")
        assert (after["runs"][0]["name"], len(frames(site))) == ("2030-01-02_00-00-00", 4)
        assert after["server"] != before["server"]  # on which a page loads anew


def test_no_path_can_be_asked_for(tmp_path):
    capture(tmp_path / "run", 1)
    (tmp_path / "secret.png").write_text(SECRET)
    addresses = ["../secret.png", "%2e%2e/secret.png", f"{tmp_path}/secret.png", "assets/../server.py", "data/x_1.js"]
    with serving(tmp_path / "run") as site:
        request(site, "")
        assert {request(site, address).status for address in [*addresses, f"{FRAMES}/index.jsonl"]} == {404}


@pytest.mark.parametrize("linked", ["camera/rgb/episode_00001_step_00000000.png", "camera", "index.jsonl", "."])
def test_a_link_out_of_the_run_is_not_followed(tmp_path, linked):
    capture(tmp_path / "run", 1)
    inside = (tmp_path / "run" / FRAMES / linked).resolve()
    with serving(tmp_path / "run") as site:
        address = frames(site)[0]["src"]
        inside.symlink_to(inside.rename(tmp_path / "outside"))
        assert request(site, address).status == (200 if linked == "index.jsonl" else 404)
    with serving(tmp_path / "run") as site:
        if linked not in ("index.jsonl", "."):
            assert "src" not in frames(site)[0]
        capture_outline = first_capture(site)
    assert "a link leads out of the run" in str(capture_outline["leftOut"]["losses"])
    assert not any(sequence["isTimed"] for sequence in capture_outline["sequences"] if linked in ("index.jsonl", "."))


def test_a_recording_that_leads_out_of_the_run_is_not_read(tmp_path):
    for step in (5, 7):
        add_incident(tmp_path / "run", step)
    linked, borrowing = sorted((tmp_path / "run/incidents").glob("*.hdf5"))
    linked.symlink_to(linked.rename(tmp_path / "outside.hdf5"))
    (tmp_path / "secret").write_text(SECRET)
    with h5py.File(borrowing, "r+") as file:
        file.create_dataset("observation/secret", (7, 1), "u1", external=[(str(tmp_path / "secret"), 0, 7)])
    with serving(tmp_path / "run") as site:
        errors = [data(site, incident["recording"])["error"] for incident in first_capture(site)["incidents"]]
    assert "a link leads out of the run" in errors[0]
    assert "is stored in another file" in errors[1]


def test_a_port_that_is_taken_is_named_unless_it_is_the_default(tmp_path, monkeypatch):
    capture(tmp_path, 1)
    runs = [find_run(tmp_path)[0]]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ConfigError, match=f"Can't listen on port {port} .* Give another --port"):
            server.open_server(runs, port)
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        with server.open_server(runs, None) as opened:
            assert opened.socket.getsockname() == ("127.0.0.1", opened.port)
            assert opened.port != port


def test_the_command_prints_the_ssh_line_and_ends_on_ctrl_c(tmp_path):
    capture(tmp_path, 1)
    script = "import sys; from isaaclab_capture_entrypoints.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "report", tmp_path, "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = [process.stdout.readline() for _ in range(4)]
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=[\w-]{32}\n", lines[-1])[1]
            assert f"ssh -N -L {port}:127.0.0.1:{port} " in lines[1]
            assert first_capture(lines[-1].strip())["frames"] == 2
            process.send_signal(signal.SIGINT)
            assert (process.wait(10), process.stderr.read()) == (0, "")
        finally:
            process.kill()


def test_an_open_window_is_no_longer_called_unfinished_once_it_has_ended(tmp_path):
    env = capture(tmp_path, 2, format="hdf5", close=False)
    env.capture_session.frames._queue.worker.wait()  # unlike flush(), this leaves the window's file open
    with serving(tmp_path) as site:
        assert [frame["missing"] for frame in frames(site)] == ["unfinished"] * 3
        assert len(first_capture(site)["leftOut"]["losses"]) == 1
        env.close()
        assert first_capture(site)["leftOut"]["losses"] == []
