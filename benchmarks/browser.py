"""As much of a browser as a server notices: a connection, cookies, and a cache of the files that pages name.

It speaks HTTP itself, because it shares the machine with the server, and an HTTP library would cost as much as that.
"""

import asyncio
import json
import re
import time
from dataclasses import dataclass
from urllib.parse import urlencode, urljoin, urlsplit

_PATIENCE = 30
_NAMED_FILE = re.compile(r'(?:href=|src=|from |import )"((?:/static/|\./)[^"]+)"')


class RefusedError(Exception):
    pass


@dataclass(frozen=True)
class _Cached:
    etag: str
    fresh_until: float
    needs: list[str]


class Browser:
    def __init__(self, url: str, **cookies: str) -> None:
        self.requests = 0
        self._address = urlsplit(url)
        self._cookies = cookies
        self._cache: dict[str, _Cached] = {}
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def open(self, path: str) -> str:
        """A page, with its styles and scripts, and what those import."""
        page = await self.fetch(path)
        files = list(dict.fromkeys(_NAMED_FILE.findall(page)))
        for file in files:
            files += [other for other in await self._load(file) if other not in files]
        return page

    async def fetch(self, path: str) -> str:
        return (await self._ask("GET", path, "Accept: text/html\r\n"))[2].decode()

    async def send(self, path: str, body: object = None, *, as_form: bool = False) -> dict:
        kind = "x-www-form-urlencoded" if as_form else "json"
        data = b"" if body is None else (urlencode(body) if as_form else json.dumps(body)).encode()
        headers = f"Accept: application/json\r\nOrigin: http://{self._address.netloc}\r\n"
        if data:
            headers += f"Content-Type: application/{kind}\r\nContent-Length: {len(data)}\r\n"
        return json.loads((await self._ask("POST" if data else "GET", path, headers, data))[2])

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None

    async def _load(self, path: str) -> list[str]:
        cached = self._cache.get(path)
        if cached and cached.fresh_until > time.monotonic():
            return cached.needs
        status, headers, body = await self._ask("GET", path, f"If-None-Match: {cached.etag}\r\n" if cached else "")
        needs = cached.needs if status == 304 else [urljoin(path, one) for one in _NAMED_FILE.findall(body.decode())]
        lifetime = re.search(r"max-age=(\d+)", headers["cache-control"])
        self._cache[path] = _Cached(headers["etag"], time.monotonic() + int(lifetime[1] if lifetime else 0), needs)
        return needs

    async def _ask(self, method: str, path: str, headers: str, body: bytes = b"") -> tuple[int, dict[str, str], bytes]:
        cookies = "; ".join(f"{name}={value}" for name, value in self._cookies.items())
        request = (
            f"{method} {path} HTTP/1.1\r\nHost: {self._address.netloc}\r\nUser-Agent: Mozilla/5.0 (benchmark)\r\n"
            f"Accept-Language: en-GB,en;q=0.9\r\nAccept-Encoding: gzip, deflate\r\nCookie: {cookies}\r\n{headers}\r\n"
        )
        self.requests += 1
        async with asyncio.timeout(_PATIENCE):
            if self._streams is None or self._streams[0].at_eof():  # The server closes an idle connection.
                self.close()
                self._streams = await asyncio.open_connection(self._address.hostname, self._address.port)
            reader, writer = self._streams
            writer.write(request.encode() + body)
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            said = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
            status, content = int(first.split()[1]), await reader.readexactly(int(said.get("content-length", 0)))
        if cookie := re.match("([^=]+)=([^;]*)", said.get("set-cookie", "")):
            self._cookies[cookie[1]] = cookie[2]
        if status not in (200, 304):
            raise RefusedError(f"{status} for {method} {path}: {content[:200]!r}")
        return status, said, content
