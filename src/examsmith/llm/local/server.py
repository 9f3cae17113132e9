"""The process that holds a model: `python -m examsmith.llm.local.server MODEL FOLDER IDLE_SECONDS`.

It serves llama.cpp on loopback, behind a key, for as long as any process that is named in `FOLDER/users` lives.
"""

import json
import os
import secrets
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil

ADDRESS_FILE = "server.json"
USERS = "users"
CONTEXT_TOKENS = 12_288
SLOTS = 16
"""Each keeps its last prompt cached. They share the context."""

NO_LIBRARY = 3
"""The exit status when llama.cpp itself cannot be loaded."""

_POLL_SECONDS = 0.3
_NICENESS = 15


def process_name(process: psutil.Process) -> str:
    """A pid alone may be given to another process."""
    return f"{process.pid}-{process.create_time():.0f}"


def is_alive(name: str) -> bool:
    pid, _dash, created = name.partition("-")
    with suppress(psutil.Error, ValueError):
        process = psutil.Process(int(pid))
        return abs(process.create_time() - float(created)) < 2 and process.status() != psutil.STATUS_ZOMBIE
    return False


def main(model: str, folder: Path, idle_seconds: int) -> None:
    _lower_priority()
    threading.Thread(target=_exit_with_last_user, args=(folder,)).start()
    key = secrets.token_urlsafe()
    try:
        import xllamacpp

        server = xllamacpp.Server(_parameters(xllamacpp, model, key, idle_seconds))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(NO_LIBRARY if isinstance(error, ImportError) else 1)
    name = process_name(psutil.Process())
    draft = folder / f"{name}.new"
    facts = {"address": server.listening_address, "key": key, "process": name}
    draft.write_text(json.dumps(facts), "utf-8")
    draft.replace(folder / ADDRESS_FILE)
    # If our starter was killed while we loaded, the next user has started a second copy. The later one stays.
    while _named_process(folder) == name:
        time.sleep(_POLL_SECONDS)
    os._exit(0)


def _lower_priority() -> None:
    """Pages and students' saves must never wait for a core."""
    process = psutil.Process()
    with suppress(psutil.AccessDenied):
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None) or max(process.nice(), _NICENESS))


def _named_process(folder: Path) -> object:
    with suppress(OSError, ValueError, KeyError):
        return json.loads((folder / ADDRESS_FILE).read_bytes())["process"]
    return None


def _parameters(xllamacpp: Any, model: str, key: str, idle_seconds: int) -> Any:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = model
    parameters.hostnames, parameters.port, parameters.api_keys = ["127.0.0.1"], 0, [key]
    parameters.ui = parameters.endpoint_slots = parameters.warmup = False
    parameters.offline = True
    parameters.verbosity = 1  # Errors only: the log must hold no material and no answers.
    parameters.n_ctx, parameters.n_parallel, parameters.kv_unified = CONTEXT_TOKENS, SLOTS, True
    parameters.cache_ram_mib, parameters.cache_idle_slots = 0, False
    # The weights are rearranged as they load, and a mapped file would stay resident beside them.
    parameters.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    parameters.sleep_idle_seconds = idle_seconds
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = _cores()
    return parameters


def _cores() -> int:
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
    return min(psutil.cpu_count(logical=False) or allowed, allowed)


def _exit_with_last_user(folder: Path) -> NoReturn:
    while True:
        time.sleep(_POLL_SECONDS)
        users = list((folder / USERS).glob("*"))
        gone = [user for user in users if not is_alive(user.name)]
        for user in gone:
            user.unlink(missing_ok=True)
        if len(gone) == len(users):
            (folder / ADDRESS_FILE).unlink(missing_ok=True)
            os._exit(0)  # llama.cpp would first finish a reply that nobody is waiting for.


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
