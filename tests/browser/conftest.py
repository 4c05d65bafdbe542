import os

import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if driver.find_chromium() is None:
        reason = "browser tests need Chromium on PATH"
        if os.environ.get("RARELAB_REQUIRE_BROWSER"):
            pytest.fail(reason)
        pytest.skip(reason)
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def address(browser):
    with driver.server() as served:
        yield served


@pytest.fixture
def visit(browser, request):
    """Opens a tab of its own on the shared server, or with ``at`` on another."""
    visitors = []

    def open_tab(path="", at=None, **settings):
        address = at or request.getfixturevalue("address")
        visitors.append(driver.Visitor(browser, address, path, **settings))
        return visitors[-1]

    yield open_tab
    for visitor in visitors:
        visitor.context.close()
