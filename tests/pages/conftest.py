import pytest
from playwright.async_api import async_playwright

from tests.support.chromium import chromium_path
from tests.support.visitor import DESKTOP, Visitor

FLAGS = ["--disable-background-networking", "--host-resolver-rules=MAP * 127.0.0.1"]


@pytest.fixture
async def visit(site):
    """Opens a route in a browser of its own. An error on any page fails the test."""
    faults = []

    async def open_page(route, device=DESKTOP, origin=site.url):
        context = await browser.new_context(**device)
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page = await context.new_page()
        await page.goto(origin + route)
        return Visitor(page, is_touch=device.get("has_touch", False))

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium_path(), args=FLAGS)
        yield open_page
        await browser.close()
    # A refusal over HTTP, or a cut socket, is logged by the browser itself.
    assert [
        fault for fault in faults if "status of 4" not in fault and "WebSocket" not in fault
    ] == []
