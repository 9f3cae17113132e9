"""How many of the students' requests are worked on at once.

Python runs one thread at a time, and forty that wait for it spend more on waking one another than on their work. So the
rest wait on the event loop, in the order of arriving. Answers have a lane of their own, and pass the pages.
"""

from collections.abc import AsyncIterator
from typing import Any

from anyio import Semaphore
from anyio.lowlevel import RunVar
from fastapi import Depends


def _lane(name: str, width: int) -> Any:
    of_this_loop: RunVar[Semaphore] = RunVar(name)

    async def in_turn() -> AsyncIterator[None]:
        if of_this_loop.get(None) is None:
            of_this_loop.set(Semaphore(width, fast_acquire=True))
        async with of_this_loop.get():
            yield

    # The body has been read by then and the reply is sent afterwards, so a slow phone holds nobody up.
    return Depends(in_turn, scope="function")


ANSWERS = _lane("answers", 6)
PAGES = _lane("pages", 2)
