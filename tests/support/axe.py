"""What axe-core finds wrong with a page's accessibility."""

from pathlib import Path

from playwright.async_api import Page

SCRIPT = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# Preloading fetches the style sheets again, which a strict policy may refuse and report.
OPTIONS = {"runOnly": TAGS, "resultTypes": ["violations"], "preload": False}


async def violations(page: Page) -> list[str]:
    """A line for each element and each rule that it breaks, as the page stands."""
    if not await page.evaluate("'axe' in window"):
        # Evaluated and not added as a tag, so the page's policy has no say.
        await page.evaluate(SCRIPT.read_text(encoding="utf-8"))
    broken = await page.evaluate("async (o) => (await axe.run(o)).violations", OPTIONS)
    return [
        f"{rule['id']} at {node['target'][0]}: {_why(node) or rule['help']}"
        for rule in broken
        for node in rule["nodes"]
    ]


def _why(node: dict) -> str:
    return "; ".join(check["message"] for check in node["all"] + node["none"] + node["any"][:1])
