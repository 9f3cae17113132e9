"""The product fetches addresses and calls providers, and no generated value may make it connect anywhere."""

import os
import subprocess
import sys
from typing import Any

import psutil

_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


def has_only_loopback() -> bool:
    return [name for name, state in psutil.net_if_stats().items() if state.isup] == ["lo"]


def start_again(arguments: list[str]) -> subprocess.Popen[bytes]:
    """This command with none of the user's variables, in a network namespace. Without one, nothing runs."""
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    namespace = ["unshare", "--net", *as_user, "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    environment = {"PATH": _PATH, "LANGUAGE": "en", "PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "EXAMSMITH_OFFLINE": "1"}
    environment |= {name: os.environ[name] for name in ("PYTHONPATH", "TMPDIR") if name in os.environ}
    return subprocess.Popen([*namespace, sys.executable, "-m", __package__, *arguments], env=environment)


def pointed_at(mock: str, fields: Any) -> Any:
    """With each address, provider, model and key replaced by the mock's."""
    if not isinstance(fields, dict):
        return fields
    ours = {"urls": [mock], "sources": [mock], "provider": "openai", "place": f"{mock}/v1", "key": "dummy"}
    if "provider" in fields:
        return fields | {name: ours[name] for name in ("provider", "place", "key")} | {"name": "scripted"}
    return {name: ours[name] if name in ours and value else value for name, value in fields.items()}
