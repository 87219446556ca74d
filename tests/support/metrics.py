"""/metrics, as Prometheus reads it."""

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.waiting import PATIENCE_S, eventually


async def scrape(url):
    """Each sample by its name and its labels' values, such as "nertz_tables bots"."""
    async with httpx.AsyncClient(timeout=PATIENCE_S, verify=False) as http:
        text = (await http.get(f"{url}/metrics")).raise_for_status().text
    samples = [one for family in text_string_to_metric_families(text) for one in family.samples]
    return {" ".join([one.name, *one.labels.values()]): one.value for one in samples}


async def scrape_until(url, wanted):
    async def has_them():
        found = await scrape(url)
        return wanted.items() <= found.items() and found

    return await eventually(has_them)
