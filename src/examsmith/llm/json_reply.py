"""From a model's text to a validated value. Only what has one possible meaning is repaired; the rest is refused."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from examsmith.errors import ModelError
from examsmith.language import _
from examsmith.llm.latex import restore_commands

Value = TypeVar("Value", bound=BaseModel)

_OBJECT_START = re.compile(r'\{\s*"|^[^\S\n]*+\{', re.MULTILINE)
_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+"?)|(?P<trailing_comma>,(?=\s*[}\]]))|[^",{}]+|.', re.DOTALL)
_ESCAPE = re.compile(r"""\\(["\\/bfnrt']|u[0-9a-fA-F]{4})?""")
_DEBRIS = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_DECLINED = ("refusal", "content_filtered", "guardrail_intervened")
_EXCERPT = 120
_PROBLEMS_SHOWN = 3


class UnreadableReplyError(ModelError):
    """The model answered, but not with JSON that fits the schema."""


def read_reply(text: str, schema: type[Value], stop_reason: str = "end_turn") -> Value:
    answer = _without_thoughts(text)
    objects = list(dict.fromkeys(_objects(answer)))
    if stop_reason == "max_tokens" and (None in objects or not objects):
        raise UnreadableReplyError(_("The reply was cut short at the token limit (EXAMSMITH_MAX_TOKENS)."))
    if None in objects:
        raise UnreadableReplyError(_("The reply's JSON is cut short, or has a quotation mark that is not escaped."))
    values, errors = [], []
    for source in filter(None, objects):
        try:
            values.append(_validated(_parsed(source), schema))
        except UnreadableReplyError as error:
            errors.append(error)
    if not values:
        raise errors[-1] if errors else UnreadableReplyError(_why_no_json(answer, stop_reason))
    if any(value != values[0] for value in values):
        raise UnreadableReplyError(_("The reply holds several different JSON objects."))
    return values[0]


def _without_thoughts(text: str) -> str:
    """Some chat templates open the block themselves, so that only its end shows. A tag inside the JSON is content."""
    if text.lstrip().startswith(("{", "```")):
        return text
    parts = re.split("</think(?:ing)?>", text, maxsplit=1)
    return "" if parts[-1].lstrip().startswith("<think") else parts[-1]


def _objects(text: str) -> Iterator[str | None]:
    """Each outermost object, with its commas and backslashes mended. None stands for one that never closes."""
    position = 0
    while start := _OBJECT_START.search(text, position):
        depth, parts = 0, []
        for token in _TOKEN.finditer(text, text.index("{", start.start())):
            if token["string"]:
                parts.append(_ESCAPE.sub(_mend_escape, token[0]))
            elif not token["trailing_comma"]:
                parts.append(token[0])
            depth += (token[0] == "{") - (token[0] == "}")
            if not depth:
                position = token.end()
                break
        else:
            yield None
            return
        yield "".join(parts)


def _mend_escape(escape: re.Match[str]) -> str:
    """A backslash that starts no JSON escape, as in `\\sqrt`, can only stand for itself."""
    return {None: "\\\\", "'": "'"}.get(escape[1], escape[0])


def _parsed(source: str) -> Any:
    try:
        return _restored(json.loads(source, strict=False, parse_constant=_refuse_constant))
    except (ValueError, RecursionError) as error:
        raise UnreadableReplyError(_("The reply is not valid JSON: {reason}.", reason=error)) from None


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


def _restored(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _restored(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_restored(item) for item in value]
    if not isinstance(value, str):
        return value
    text = restore_commands(value.replace("\r\n", "\n"))
    if _DEBRIS.search(text):
        raise UnreadableReplyError(_("The reply holds control characters. In JSON, write every backslash twice."))
    return text


def _validated(data: Any, schema: type[Value]) -> Value:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        problems = error.errors()
    # Models write null for a field that they have no use for, which means the same as leaving it out.
    if (lean := _without_nulls(data)) != data:
        return _validated(lean, schema)
    listed = "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")
        for problem in problems[:_PROBLEMS_SHOWN]
    )
    raise UnreadableReplyError(_("The reply's JSON is not of the form asked for ({problems}).", problems=listed))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value


def _why_no_json(answer: str, stop_reason: str) -> str:
    words = " ".join(_DEBRIS.sub(" ", answer).split())
    if words:
        excerpt = words if len(words) <= _EXCERPT else words[:_EXCERPT] + "…"
        return _("The reply holds no JSON: “{excerpt}”", excerpt=excerpt)
    return _("The model declined to answer.") if stop_reason in _DECLINED else _("The reply is empty.")
