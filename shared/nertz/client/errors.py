"""What the client raises."""


class NertzError(Exception):
    """`code` is for a program to test, and the message is for a person."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class RefusedError(NertzError):
    """The site said no to a request, or to `sit`."""


class ClosedError(NertzError):
    """The socket is closed for good, or the site cannot be reached."""
