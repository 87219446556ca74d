"""HTTP, pages and sockets. A gateway keeps nothing that a reconnect to another would miss."""
