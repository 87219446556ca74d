"""The load test: real sockets and legal play, on a schedule that waits for no answer."""
