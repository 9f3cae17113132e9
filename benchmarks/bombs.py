"""Small files that unpack, expand or nest to far more than their size, and a loopback server that misbehaves."""

import base64
import io
import json
import struct
import threading
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat

from fuzz.seeds import archive

MB = 1024 * 1024
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
# The part of each kind of file that holds its text, with what stands before and after the content.
_MAIN = {
    "docx": ("word/document.xml", f'<document xmlns="{WORD}"><body>', "</body></document>"),
    "pptx": (
        "ppt/slides/slide1.xml",
        '<sld xmlns="http://schemas.openxmlformats.org/presentationml/2006/main"><cSld><spTree>',
        "</spTree></cSld></sld>",
    ),
    "epub": ("text/z.xhtml", "<html><body>", "</body></html>"),
    "xlsx": (
        "xl/worksheets/sheet1.xml",
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>',
        "</sheetData></worksheet>",
    ),
}
KINDS = tuple(_MAIN)
LAUGHS = '<!DOCTYPE a [<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)) + "]>"


def megabytes(count: int, unit: str = " ") -> Iterator[bytes]:
    return repeat((unit * (MB // len(unit.encode()))).encode(), count)


def zipped(members: Mapping[str, bytes | Iterable[bytes]]) -> bytes:
    """A member may come in pieces, and is then never whole in memory."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as opened:
        for name, content in members.items():
            with opened.open(name, "w") as member:
                member.writelines([content] if isinstance(content, bytes) else content)
    return file.getvalue()


def holding(kind: str, content: str | Iterable[bytes], prologue: str = "", encoding: str = "utf-8") -> bytes:
    """A sound file of that kind, but for the content of its main part."""
    name, before, after = _MAIN[kind]
    if isinstance(content, str):
        return zipped(archive(kind) | {name: (prologue + before + content + after).encode(encoding)})
    return zipped(archive(kind) | {name: chain([before.encode()], content, [after.encode()])})


def beside(kind: str, members: Mapping[str, bytes | Iterable[bytes]]) -> bytes:
    return zipped(archive(kind) | dict(members))


def understated(data: bytes) -> bytes:
    """The archive, with its directory saying that each member above a megabyte holds 100 bytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as opened:
        for member in opened.infolist():
            if member.file_size > MB:
                sizes = (struct.pack("<II", member.compress_size, size) for size in (member.file_size, 100))
                data = data.replace(*sizes)
    return data


def many_members(kind: str, count: int) -> bytes:
    """Empty ones, listed in the directory alone, where each takes 50 bytes."""
    data = beside(kind, {})
    size, start = struct.unpack("<II", data[-10:-2])
    entries = b"".join(b"PK\1\2" + bytes(24) + b"\6\0" + bytes(16) + b"%06x" % number for number in range(count))
    return data[:-22] + entries + data[-22:-10] + struct.pack("<II", size + len(entries), start) + b"\0\0"


def deflated(pieces: Iterable[bytes], *, gzip: bool = False) -> bytes:
    packer = zlib.compressobj(1, wbits=31 if gzip else 15)
    return b"".join([*map(packer.compress, pieces), packer.flush()])


def black_png(side: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    pixels = chunk(b"IDAT", deflated(repeat(bytes(4 * side + 1), side)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def exam_with(stem: str, questions: int = 1, **fields: object) -> str:
    listed = [{"type": "short_answer", "stem": stem, "reference": "Water."}] * questions
    return json.dumps({"questions": listed, **fields})


def exam_showing(picture: bytes, kind: str = "png") -> str:
    return exam_with("![A](asset:a)", assets={"a": f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"})


def moodle_with(html: str, prologue: str = "", questions: int = 1) -> str:
    question = f'<question type="essay"><questiontext format="html"><text>{html}</text></questiontext></question>'
    return f"{prologue}<quiz>{question * questions}</quiz>"


@cache
def _packed(times: int) -> bytes:
    return deflated([_packed(times - 1)] if times > 1 else megabytes(1000), gzip=True)


def _dripping() -> Iterator[bytes]:
    for _second in range(120):
        yield b"."
        time.sleep(1)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        headers, body = {
            "/large": lambda: ({"Content-Length": str(21 * MB)}, megabytes(21)),
            "/endless": lambda: ({}, megabytes(4000)),
            "/gzip": lambda: ({"Content-Encoding": "gzip"}, [_packed(1)]),
            "/gzip-twice": lambda: ({"Content-Encoding": "gzip, gzip"}, [_packed(2)]),
            "/drip": lambda: ({}, _dripping()),
        }[self.path]()
        self.send_response(200)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.writelines(body)

    def log_message(self, *_message: object) -> None:
        pass


@contextmanager
def misbehaving_server() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
