"""Download a listed model from the hub: the publisher's GGUF file, or else its safetensors, which are converted."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import httpx2
from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get
from pydantic import BaseModel

from examsmith.errors import ModelSetupError
from examsmith.language import _
from examsmith.language.causes import cause_of
from examsmith.llm.local.catalog import Listed, ModelFile, gigabytes
from examsmith.settings import Settings

OnDownload = Callable[[int, int], None]
"""Given the bytes done and their total, and then 0 and 0 while they are checked and converted."""

_INDEX = "model.safetensors.index.json"
_BESIDE_THE_WEIGHTS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_REFUSED = (401, 403, 404)
_SHA256_DIGITS = 64

_log = logging.getLogger(__name__)


class _Index(BaseModel):
    weight_map: dict[str, str]


@dataclass(frozen=True)
class _Remote:
    url: str
    path: Path
    size: int
    etag: str

    @property
    def arrived(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0


def download(model: ModelFile, settings: Settings, on_download: OnDownload | None = None) -> None:
    """Put the model on disk, going on from what an earlier try has left. Raises `ModelSetupError`."""
    assert model.listed is not None
    if settings.offline:
        message = _(
            "{model} is not on this computer, and EXAMSMITH_OFFLINE forbids downloading it. Unset that once, or copy "
            "the model to {path}.",
            model=model.name,
            path=model.path,
        )
        raise ModelSetupError(message)
    parts = model.path.with_suffix(".download")
    try:
        model.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(model.path.with_suffix(".lock")):
            if not model.path.exists():
                parts.mkdir(exist_ok=True)
                _fetch(model.listed, parts, settings, on_download or (lambda _done, _total: None)).replace(model.path)
                shutil.rmtree(parts)
    except httpx2.HTTPError as error:
        cause = f"HTTP {error.response.status_code}" if isinstance(error, HfHubHTTPError) else type(error).__name__
        message = _(
            "{model} could not be downloaded from {host} ({cause}). Check your network, or set HF_ENDPOINT to a "
            "mirror. The next try goes on from where this one stopped.",
            model=model.name,
            host=urlsplit(_url(model.listed.repository, model.listed.file, settings)).hostname,
            cause=cause,
        )
        raise ModelSetupError(message) from None
    except OSError as error:
        message = _(
            "{model} could not be stored in {folder} ({cause}). Try again, or set EXAMSMITH_MODELS to another folder.",
            model=model.name,
            folder=model.path.parent,
            cause=cause_of(error),
        )
        raise ModelSetupError(message) from None


def _fetch(listed: Listed, parts: Path, settings: Settings, on_download: OnDownload) -> Path:
    try:
        whole = _remote(listed.repository, listed.file, parts, settings)
    except HfHubHTTPError as error:
        if not listed.originals or error.response.status_code not in _REFUSED:
            raise
        return _convert_originals(listed, parts, settings, on_download)
    _get_all(listed, [whole], 0, on_download)
    return whole.path


def _convert_originals(listed: Listed, parts: Path, settings: Settings, on_download: OnDownload) -> Path:
    from examsmith.llm.local.conversion import convert

    index = _remote(listed.originals, _INDEX, parts, settings)
    _get(index, lambda: None)
    target = parts / listed.file
    try:
        shards = sorted(
            {Path(name).name for name in _Index.model_validate_json(index.path.read_bytes()).weight_map.values()}
        )
        remotes = [_remote(listed.originals, name, parts, settings) for name in (*_BESIDE_THE_WEIGHTS, *shards)]
        _get_all(listed, remotes, listed.size, on_download)
        convert(parts, target, bits=4)
    except (ValueError, KeyError):
        shutil.rmtree(parts)
        raise _damaged(listed.originals) from None
    return target


def _url(repository: str, name: str, settings: Settings) -> str:
    return hf_hub_url(repository, name, endpoint=settings.hf_endpoint and settings.hf_endpoint.rstrip("/"))


def _remote(repository: str, name: str, parts: Path, settings: Settings) -> _Remote:
    url = _url(repository, name, settings)
    # The models are public, and a mirror has no business with the user's token.
    found = get_hf_file_metadata(url, token=False, endpoint=settings.hf_endpoint)
    if not found.size:
        raise _damaged(name)
    return _Remote(url, parts / name, found.size, found.etag or "")


def _get_all(listed: Listed, remotes: list[_Remote], room_to_convert: float, on_download: OnDownload) -> None:
    folder, total = remotes[0].path.parent.parent, sum(remote.size for remote in remotes)

    def arrived() -> int:
        return sum(remote.arrived for remote in remotes)

    needed, free = total - arrived() + room_to_convert, shutil.disk_usage(folder).free
    if needed > free:
        message = _(
            "{model} needs {needed} of free disk, and {folder} has {free}. Make room, or set EXAMSMITH_MODELS to "
            "another folder.",
            model=listed.name,
            needed=gigabytes(needed),
            folder=folder,
            free=gigabytes(free),
        )
        raise ModelSetupError(message)
    _log.info(_("Downloading {model} ({size}) to {folder}.", model=listed.name, size=gigabytes(total), folder=folder))
    on_download(arrived(), total)
    for remote in remotes:
        _get(remote, lambda: on_download(arrived(), total))
    on_download(0, 0)
    for remote in remotes:
        _verify(remote)


def _get(remote: _Remote, on_chunk: Callable[[], None]) -> None:
    """`hf_hub_download` throws a partial file away, so gigabytes would start again after Ctrl-C."""

    class Bar:
        def __init__(self, **_options: Any) -> None: ...

        def __enter__(self) -> Self:
            return self

        def __exit__(self, *_error: object) -> None: ...

        def update(self, _amount: int) -> None:
            on_chunk()

    if remote.arrived == remote.size:
        return
    if remote.arrived > remote.size:
        remote.path.unlink()
    bar: Any = Bar
    with remote.path.open("ab") as file:
        http_get(
            remote.url,
            file,
            resume_size=remote.arrived,
            expected_size=remote.size,
            tqdm_class=bar,
        )


def _verify(remote: _Remote) -> None:
    """The hub's ETag for a large file is its SHA-256."""
    if len(remote.etag) == _SHA256_DIGITS:
        with remote.path.open("rb") as file:
            is_sound = hashlib.file_digest(file, "sha256").hexdigest() == remote.etag
        if not is_sound:
            remote.path.unlink()
            raise _damaged(remote.path.name)


def _damaged(name: str) -> ModelSetupError:
    return ModelSetupError(_("What was downloaded of {name} is damaged. Try again, or check HF_ENDPOINT.", name=name))
