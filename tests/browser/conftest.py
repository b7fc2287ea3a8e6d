"""A headless Chromium that fails a test on any error in its console."""

import shutil
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.report.runs import add_incident, capture

_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


def is_fault(message):
    """The software renderer remarks on its own speed."""
    return message.type in ("error", "warning") and "GL Driver Message (OpenGL, Performance" not in message.text


def launch(playwright):
    chromium = shutil.which("chromium")
    if chromium is None:
        raise RuntimeError("There is no chromium on the PATH. Install it, as with `apt-get install chromium`.")
    return playwright.chromium.launch(executable_path=chromium, args=_OFFLINE + _SOFTWARE_WEBGL)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@contextmanager
def watched_page(browser, origin, **options):
    """Its `requested` lists the addresses that it loaded, all of `origin`. Its `errors` must be empty at the end."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, **options)
    page = context.new_page()
    page.set_default_timeout(10_000)
    page.errors, page.requested = [], []
    page.on("console", lambda message: is_fault(message) and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("dialog", lambda dialog: (page.errors.append(f"alert: {dialog.message}"), dialog.dismiss()))
    page.on("request", lambda request: page.requested.append(request.url))
    with closing(context):
        yield page
    assert page.errors == []
    assert all(address.removeprefix("blob:").startswith(origin) for address in page.requested)


@pytest.fixture
def page(browser):
    with watched_page(browser, "file:", offline=True) as page:
        yield page


@pytest.fixture
def served_page(browser):
    with watched_page(browser, "http://127.0.0.1:") as page:
        yield page


@pytest.fixture(scope="session")
def scripted(tmp_path_factory):
    """Episodes of 20 steps and of 8, in two streams, with incidents at step 27 in env 1 and at step 45 in env 3."""
    folder = tmp_path_factory.mktemp("run")
    capture(folder, 65, lengths=(20, 8), sensors=["wrist"])
    add_incident(folder, 27, env=1)
    add_incident(folder, 45)
    return folder
