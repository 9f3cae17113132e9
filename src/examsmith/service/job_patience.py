"""A job outlasts a database that is away, busy or full."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from examsmith.errors import UnavailableError
from examsmith.service.threads import in_thread
from examsmith.service.workspace import Workspace
from examsmith.store.jobs import Job, save_parts

Value = TypeVar("Value")

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.1, 5.0


async def patiently(work: Callable[[], Awaitable[Value]]) -> Value:
    """Try until the database can be used, however long that takes."""
    wait = _FIRST_WAIT_SECONDS
    while True:
        try:
            return await work()
        except UnavailableError:
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT_SECONDS)


async def save(workspace: Workspace, job: Job, parts: Mapping[str, Any], *, unless_changed: str = "") -> int | None:
    """As `save_parts`. Only the saving is tried again, so that what a model was paid for is not lost."""
    return await patiently(lambda: in_thread(save_parts, workspace.database, job, parts, unless_changed=unless_changed))
