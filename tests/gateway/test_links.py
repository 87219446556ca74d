import pytest

from nertz.gateway.links import likeliest_lan_address
from tests.support.site import running_site

NIGHT_ONE = {"rules": {"preset": "night-one"}}


async def origin_of_link(site, headers):
    return (await site.post_table(NIGHT_ONE, headers)).json()["url"].partition("/t/")[0]


async def test_a_link_has_the_address_by_which_its_maker_came(site):
    for headers, origin in [
        ({"Host": "192.168.1.5:8000"}, "http://192.168.1.5:8000"),
        ({"Host": "Abc.example", "X-Forwarded-Proto": "https"}, "https://abc.example"),
        (
            {"X-Forwarded-Host": "abc.example, b", "X-Forwarded-Proto": "https,http"},
            "https://abc.example",
        ),
        ({"X-Forwarded-Host": "<script>"}, site.url),
    ]:
        assert await origin_of_link(site, headers) == origin


async def test_a_public_url_fixes_every_link(store_url):
    async with running_site(store_url, public_url="https://Nertz.example/") as site:
        assert await origin_of_link(site, {"Host": "abc.example"}) == "https://nertz.example"


@pytest.mark.parametrize(
    ("adapters", "address"),
    [
        ([("docker0", "172.17.0.1"), ("tun0", "10.8.0.2"), ("en0", "172.20.1.4")], "172.20.1.4"),
        (
            [("eth0", "10.0.0.7"), ("virbr0", "192.168.122.1"), ("wlan0", "192.168.1.5")],
            "192.168.1.5",
        ),
        ([("lo", "127.0.0.1"), ("eth0", "203.0.113.9")], "203.0.113.9"),
        ([("lo", "127.0.0.1"), ("en1", "169.254.3.3")], None),
    ],
)
def test_the_home_networks_address_is_told_from_a_containers_or_a_vpns(adapters, address):
    assert likeliest_lan_address(adapters) == address
