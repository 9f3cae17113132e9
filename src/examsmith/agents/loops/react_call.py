"""The call that an Action and its Action Input stand for."""

import ast
import json
import re
import warnings
from contextlib import suppress

from examsmith.agents.reply import Call, read_call
from examsmith.agents.toolkit import Toolkit

_NO_ACTION = re.compile(
    r"\W*(\Z|(none|n/a|no|null|final[ _]?answer)(?![\w-])|无|没有|不需要|不用|不使用|直接回答|最终(答案|回答))",
    re.IGNORECASE,
)
_NO_INPUT = re.compile(r"\W*+(none|n/a|null|无|没有|不需要)?( (needed|required))?\W*", re.IGNORECASE)
_ACTION = re.compile(
    r"""(?:\s*(?:(?:use|call)\ (?:the\ )?(?=[\w`*"'])|(?:使用|调用)(?:工具)?))?
    [\s`*"'“\[「【]* (?:functions\.)? (?P<name>[\w.-]*) [`*"'”\]」】]* \s* (?P<beside>.*)""",
    re.DOTALL | re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_INPUT_BESIDE = re.compile(r"[(（\[](.*)[)）\]]|(\{.*\})", re.DOTALL)
_FENCED = re.compile(r"\s*(`+)(?:(?<=```)(?:json|[\w-]*(?=\n)))?(.*?)(?:\1|\Z)", re.DOTALL)
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'|“([^”]*)”""")


def names_a_tool(action: str) -> bool:
    """A model that needs no tool often says so after the label."""
    return not _NO_ACTION.match(action)


def call_of(action: str, given: str | None, toolkit: Toolkit) -> Call | None:
    """None if the tool needs an input, and there is none under its own label or beside the name."""
    if _unfenced(action).startswith("{"):  # Another framework's format: the model is reminded of ours.
        return None
    name, beside = _ACTION.findall(action)[0]
    name = next((known for known in toolkit.tools if known.lower() == name.lower().strip(".")), name)
    if given is None and (inline := _INPUT_BESIDE.fullmatch(_unfenced(beside))):
        given = inline[1] or inline[2] or ""
    schema = toolkit.schema_of(name)
    required, names = schema.get("required") or [], list(schema.get("properties", ()))
    if required and given is None:
        return None
    return _with_input(name or beside.strip(), _unfenced(given or ""), names, required or names)


def _with_input(name: str, text: str, names: list[str], needed: list[str]) -> Call:
    """The input is an object, keyword arguments, or the bare value of the only argument that is needed."""
    if text.startswith("{"):
        with suppress(ValueError, RecursionError):  # Words may follow it.
            return read_call(name, text[: json.JSONDecoder(strict=False).raw_decode(text)[1]])
        return read_call(name, _python_as_json(text[: text.rfind("}") + 1]) or text)
    if text.partition("=")[0].strip() in names and (keywords := _python_as_json(f"dict({text})")):
        return read_call(name, keywords)
    if not needed or _NO_INPUT.fullmatch(text):
        return Call(name)
    if len(needed) == 1:
        quoted = _QUOTED.fullmatch(text)
        return Call(name, {needed[0]: "".join(quoted.groups("")) if quoted else text})
    return read_call(name, text)


def _python_as_json(source: str) -> str | None:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError), warnings.catch_warnings(action="ignore"):
        match ast.parse(source, mode="eval").body:
            case ast.Call(func=ast.Name(), args=[], keywords=keywords):
                return json.dumps({keyword.arg: ast.literal_eval(keyword.value) for keyword in keywords})
            case literal:
                return json.dumps(ast.literal_eval(literal))
    return None


def _unfenced(text: str) -> str:
    return (fenced[2] if (fenced := _FENCED.match(text)) else text).strip().removesuffix("```").strip()
