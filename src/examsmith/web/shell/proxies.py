"""A proxy speaks plain HTTP to us, and may drop the port. Links and cookies must fit what the browser sees."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send


class PublicAddress:
    """A request for the public name came by the public address. So no proxy's headers need be trusted."""

    def __init__(self, app: ASGIApp, public_url: str) -> None:
        self._app = app
        self._public = urlsplit(public_url.lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            headers = MutableHeaders(scope=scope)
            if headers.get("host", "").lower() in (self._public.netloc, self._public.hostname):
                headers["host"] = self._public.netloc
                scope["scheme"] = "https" if self._public.scheme == "https" else scope["scheme"]
        await self._app(scope, receive, send)
