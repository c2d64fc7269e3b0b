"""A page in headless Chromium, the one installed on the system."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

# Chromium would otherwise call its makers for updates and lists.
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]


@contextmanager
def browser_page(width=1280, height=800, **options):
    """Yield a Playwright page; `options` go to its context. `page.context.browser` opens further ones."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=OFFLINE) as browser,
    ):
        yield browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
