"""Refuses a large body as it arrives, whatever length it claims."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nertz.gateway.api.problems import ProblemError
from nertz.wire.bodies import BODY_BYTES_MAX


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def receive_a_little() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > BODY_BYTES_MAX:
                raise ProblemError(413, "too_large", f"A body has at most {BODY_BYTES_MAX} bytes.")
            return message

        await self._app(scope, receive_a_little if scope["type"] == "http" else receive, send)
