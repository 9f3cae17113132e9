"""One input, tried within bounds of time and memory. Needs Linux."""

import os
import resource
import signal
import tempfile
import time
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fuzz.targets import Target

MEMORY = 2 * 1024**3


class TooSlow(BaseException):
    """No parser's `except Exception` may take it for its own."""


@contextmanager
def confined() -> Iterator[None]:
    """In an empty folder, under the cap on memory, and with none of the user's variables."""

    def stop(*_signal: object) -> None:
        raise TooSlow

    signal.signal(signal.SIGPROF, stop)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    os.environ.clear()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def attempt(target: "Target", data: bytes, seconds: float) -> tuple[str, float]:
    """The fault and where it arose, or nothing; and the time. That is the processor's, which a busy machine spares."""
    start = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            target.parse(data)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except target.errors:
        pass
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "examsmith" in Path(frame.filename).parts] or frames
        place = "/".join(Path(ours[-1].filename).parts[-2:])
        return f"{type(error).__name__} at {place}:{ours[-1].lineno}", time.process_time() - start
    return "", time.process_time() - start
