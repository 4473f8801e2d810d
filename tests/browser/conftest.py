"""A real browser: Chromium from the PATH, or wherever the CHROMIUM variable points."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "install Chromium (apt-get install chromium), or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A page that can reach nothing but this machine. What it tried to fetch elsewhere is in `outside`."""
    page = browser.new_page(viewport={"width": 1300, "height": 1300})
    page.outside = []

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    page.route(lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1:"), refuse)
    yield page
    page.close()
