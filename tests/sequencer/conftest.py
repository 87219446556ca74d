from tests.support.every_store import server  # noqa: F401
