"""A headless Chromium that opens pages from disk, and fails a test on any error in its console."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def launch(playwright):
    chromium = shutil.which("chromium")
    if chromium is None:
        raise RuntimeError("There is no chromium on the PATH. Install it, as with `apt-get install chromium`.")
    return playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser):
    """Its `requested` lists the addresses that it loaded, and `errors` must be empty at the end."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, offline=True)
    page = context.new_page()
    page.set_default_timeout(10_000)
    page.errors, page.requested = [], []
    page.on("console", lambda message: message.type in ("error", "warning") and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("dialog", lambda dialog: (page.errors.append(f"alert: {dialog.message}"), dialog.dismiss()))
    page.on("request", lambda request: page.requested.append(request.url))
    yield page
    context.close()
    assert page.errors == []
    assert all(address.startswith("file:") for address in page.requested)
