"""The event loop that a server runs on."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

Accepted = TypeVar("Accepted")

# ERROR_NETNAME_DELETED, ERROR_SEM_TIMEOUT and WSAENOTCONN, which Python does not count as a `ConnectionError`.
_CLIENT_LEFT = (64, 121, 10057)


def new_event_loop() -> asyncio.AbstractEventLoop:
    """Python's own loop for Windows stops listening for good when one client leaves before it has been accepted."""
    if sys.platform == "win32":

        class Proactor(asyncio.IocpProactor):
            def accept(self, listener: Any) -> "asyncio.Future[Any]":
                accept = super().accept
                return asyncio.ensure_future(next_that_stays(lambda: accept(listener)))

        loop = asyncio.ProactorEventLoop(Proactor())
        loop.set_exception_handler(report_unless_client_left)
        return loop
    return asyncio.new_event_loop()


async def next_that_stays(accept: Callable[[], Awaitable[Accepted]]) -> Accepted:
    while True:
        try:
            return await accept()
        except OSError as error:
            if not _has_left(error):
                raise


def report_unless_client_left(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Each phone that is put away would print a traceback."""
    if not _has_left(context.get("exception")):
        loop.default_exception_handler(context)


def _has_left(error: object) -> bool:
    return (
        isinstance(error, ConnectionResetError | ConnectionAbortedError)
        or getattr(error, "winerror", 0) in _CLIENT_LEFT
    )
