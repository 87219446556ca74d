"""A folder whose conftest imports this fixture runs its tests on each kind of server."""

import pytest


@pytest.fixture(params=["single", "cluster"])
def server(request):
    return request.getfixturevalue(f"{request.param}_server")
