"""Fetching a model's files from a Hugging Face hub or a mirror of it.

These are plain GET requests. The hub's own client would send a token that it finds on the machine, and waits far
longer than five seconds for a hub that is out of reach.
"""

import hashlib
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from examsmith.exam.identity import digest
from examsmith.language import marked
from examsmith.material.disk import move_over

Progress = Callable[[int, int], None]

_WEIGHTS = "model.safetensors"
_STALL_SECONDS = 20
_NO_ANSWER = marked("no answer")
_CUT_SHORT = marked("the connection broke")


class DownloadError(Exception):
    """The message is an HTTP status or a `marked` phrase."""


class InterruptedDownloadError(DownloadError):
    """Part of the weights arrived and is kept, so another try is worth making."""


@dataclass(frozen=True)
class _Weights:
    size: int
    etag: str


def download(base_url: str, folder: Path, patience: float, on_progress: Progress) -> None:
    """Fill `folder` with the model's files. The hub has `patience` seconds to show that it can serve them."""
    with _client(patience) as client:
        weights = _within(patience, lambda: _describe_weights(client, base_url))
        _fetch_small_files(client, base_url, folder)
        _fetch_weights(client, base_url, folder, weights, on_progress)


def ask_for_weights(base_url: str, patience: float) -> None:
    """Fail as `download` would at its first step, and keep nothing."""
    with _client(patience) as client:
        _within(patience, lambda: _describe_weights(client, base_url))


@contextmanager
def _client(patience: float) -> Iterator[httpx.Client]:
    try:
        client = httpx.Client(follow_redirects=True, timeout=max(patience, _STALL_SECONDS))
    except (ImportError, ValueError, OSError, httpx.InvalidURL):
        raise DownloadError(marked("the proxy or certificate settings cannot be used")) from None
    client.headers.update({"User-Agent": "examsmith", "Accept-Encoding": "identity"})
    try:
        with client:
            yield client
    except httpx.HTTPStatusError as error:
        raise DownloadError(f"HTTP {error.response.status_code}") from error
    except httpx.TimeoutException as error:
        raise DownloadError(_NO_ANSWER) from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise DownloadError(marked("no connection")) from error


def _within(seconds: float, ask: Callable[[], _Weights]) -> _Weights:
    """A client's timeouts cover neither the name lookup nor the sum of the steps, so ask in a thread and leave it."""
    answer: Future[_Weights] = Future()

    def run() -> None:
        try:
            answer.set_result(ask())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return answer.result(seconds)
    except TimeoutError:
        raise DownloadError(_NO_ANSWER) from None


def _describe_weights(client: httpx.Client, base_url: str) -> _Weights:
    """Ask for the weights first: a hub sends them from another host, which may be blocked when it is not."""
    with client.stream("GET", f"{base_url}/{_WEIGHTS}") as response:
        response.raise_for_status()
        linked = [step.headers.get("X-Linked-ETag") for step in [*response.history, response]]
        etag = next(filter(None, linked), "").strip('"')
        return _Weights(int(response.headers.get("Content-Length", 0)), etag)


def _fetch_small_files(client: httpx.Client, base_url: str, folder: Path) -> None:
    from examsmith.material.embedding.conversion import read_config

    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    for name in ("config.json", "tokenizer.json"):
        (folder / name).write_bytes(client.get(f"{base_url}/{name}").raise_for_status().content)
        # A model that we cannot run is refused before its weights are fetched.
        read_config(folder)
    for name in ("sentence_bert_config.json", "1_Pooling/config.json"):
        response = client.get(f"{base_url}/{name}")
        if not response.is_client_error:
            (folder / name).write_bytes(response.raise_for_status().content)


def _fetch_weights(client: httpx.Client, base_url: str, folder: Path, weights: _Weights, on_progress: Progress) -> None:
    if (folder / _WEIGHTS).exists():
        return
    # Named for the version, so that halves of two versions are never joined.
    partial = folder / f"{digest(weights.size, weights.etag, length=16)}.part"
    if not partial.exists() or partial.stat().st_size > weights.size:
        partial.write_bytes(b"")
    before = partial.stat().st_size
    try:
        if not before or before != weights.size:
            _append(client, f"{base_url}/{_WEIGHTS}", partial, lambda done: on_progress(done, max(done, weights.size)))
    except httpx.TransportError as error:
        raise (InterruptedDownloadError if partial.stat().st_size > before else DownloadError)(_CUT_SHORT) from error
    if not _is_whole(partial, weights):
        partial.unlink()
        raise DownloadError(marked("the file arrived damaged"))
    move_over(partial, folder / _WEIGHTS)


def _append(client: httpx.Client, url: str, partial: Path, on_progress: Callable[[int], None]) -> None:
    done = partial.stat().st_size
    with client.stream("GET", url, headers={"Range": f"bytes={done}-"} if done else {}) as response:
        response.raise_for_status()
        with partial.open("ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                on_progress(file.tell())


def _is_whole(path: Path, weights: _Weights) -> bool:
    """The hub's linked ETag is the file's SHA-256. A mirror may give only the size, or not even that."""
    if re.fullmatch("[0-9a-f]{64}", weights.etag):
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == weights.etag
    return weights.size in (0, path.stat().st_size)
