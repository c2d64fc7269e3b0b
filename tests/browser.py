"""Headless browsers: the ones installed on the system."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

# Chromium would otherwise call its makers for updates and lists.
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]


PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


@contextmanager
def launched(name):
    """Yield a Playwright browser. Firefox is driven over WebDriver BiDi, which needs no special build."""
    program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if not program:
        pytest.skip(f"{name} is not installed")
    options = {"args": OFFLINE} if name == "chromium" else {"channel": "moz-firefox"}
    with (
        sync_playwright() as playwright,
        playwright[name].launch(executable_path=program, **options) as browser,
    ):
        yield browser


@contextmanager
def browser_page(width=1280, height=800, **options):
    """Yield a page in Chromium; `options` go to its context."""
    with launched("chromium") as browser:
        yield browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
