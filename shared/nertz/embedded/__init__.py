"""A real Valkey or Redis, run as a child process on a data folder."""

from nertz.embedded.finding import find_server
from nertz.embedded.folder import default_data
from nertz.embedded.local import local_store, visited_store

__all__ = ["default_data", "find_server", "local_store", "visited_store"]
