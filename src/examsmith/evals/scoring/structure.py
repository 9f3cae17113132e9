"""JSON values, compared by what they hold and not by how they are spelled."""

import json
from typing import Any


def normal(value: Any) -> Any:
    """1.0 is 1."""
    match value:
        case dict():
            return {name: normal(item) for name, item in value.items()}
        case list():
            return [normal(item) for item in value]
        case float() if value.is_integer():
            return int(value)
        case _:
            return value


def spelled(value: Any, indent: int | None = None) -> str:
    """One spelling for equal values. Unlike in Python, `true` is not 1."""
    text = json.dumps(normal(value), ensure_ascii=False, indent=indent, sort_keys=True)
    return text.encode(errors="backslashreplace").decode()  # Half of a surrogate pair stays an escape, as UTF-8 needs.


def holds(value: Any, part: Any) -> bool:
    """Whether the value is the part, but for objects having more fields."""
    if isinstance(part, dict):
        return isinstance(value, dict) and all(name in value and holds(value[name], part[name]) for name in part)
    if isinstance(part, list):
        return isinstance(value, list) and len(value) == len(part) and all(map(holds, value, part))
    return spelled(value) == spelled(part)


def parsed(text: str) -> Any:
    """The JSON in a text, or None."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
