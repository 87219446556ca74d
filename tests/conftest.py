import pytest
import redis
from hypothesis import settings

from nertz.store.site import open_store
from tests.support.processes import Processes
from tests.support.site import running_site
from tests.support.stepped import HandClock, Stepped
from tests.support.stores import cluster_store, single_store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def single_server(tmp_path_factory):
    with single_store(tmp_path_factory.mktemp("single")) as url:
        yield url


@pytest.fixture(scope="session")
def cluster_server(tmp_path_factory):
    with cluster_store(tmp_path_factory.mktemp("cluster")) as url:
        yield url


@pytest.fixture
def server(single_server):
    """The store's URL. A test or a folder overrides this to run on other kinds of server."""
    return single_server


@pytest.fixture
def raw(server):
    """A plain client of the store, which has just been emptied."""
    with redis.Redis.from_url(server.replace("+cluster", ""), protocol=2) as client:
        client.flushall()
        yield client


@pytest.fixture
def store_url(server, raw):
    return server


@pytest.fixture
async def store(store_url):
    async with open_store(store_url) as opened:
        yield opened


@pytest.fixture
async def site(store_url):
    async with running_site(store_url) as running:
        yield running


@pytest.fixture
async def stepped(store_url, raw):
    async with open_store(store_url, HandClock()) as opened:
        yield await Stepped(opened, raw).start()


@pytest.fixture
def processes():
    started = Processes()
    yield started
    started.stop_all()
