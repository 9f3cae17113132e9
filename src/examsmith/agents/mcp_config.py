"""The `mcpServers` file that desktop assistants and editors share."""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, StringConstraints, ValidationError

from examsmith.errors import InputError
from examsmith.language import _
from examsmith.language.causes import cause_of
from examsmith.language.encoding import decode
from examsmith.material.limits import check_file_size

# Editors allow comments and a comma before a closing bracket, and a snippet may be pasted with its code fence.
_COMMENT = r"(?://|```)[^\n]*+|/\*(?>.*?(?:\*/|\Z))"
_STRING_OR_EXTRA = re.compile(rf'("(?:[^"\\\n]|\\.)*+")|{_COMMENT}|,(?=(?:\s|{_COMMENT})*+[}}\]])', re.DOTALL)
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]{0,4000}+))?\}")
_SHORTEST_SECRET = 8

# A port or a switch is often left unquoted.
Text = Annotated[str, BeforeValidator(lambda value: json.dumps(value) if isinstance(value, int | float) else value)]
# A pasted token may bring a no-break space or a line end, which HTTP cannot send.
Header = Annotated[Text, AfterValidator(lambda value: " ".join(value.split()))]
Trimmed = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class StdioServer(BaseModel):
    type: Literal["stdio"] = "stdio"
    command: Trimmed
    args: list[Text] = []
    env: dict[str, Text] = Field(default={}, repr=False)
    cwd: str | None = None


class HttpServer(BaseModel):
    type: Literal["http", "sse"] = "http"
    url: Trimmed = Field(repr=False)
    headers: dict[str, Header] = Field(default={}, repr=False)


@dataclass(frozen=True)
class McpConfig:
    servers: dict[str, StdioServer | HttpServer]
    variables: dict[str, str] = field(default_factory=dict, repr=False)
    """What `${NAME}` took from the environment."""

    def as_json(self) -> dict[str, Any]:
        return {"mcpServers": {name: server.model_dump(exclude_none=True) for name, server in self.servers.items()}}

    def masked(self, text: str) -> str:
        """A server's complaint, without whatever may be a key."""
        values = [*self.variables.values()]
        for server in self.servers.values():
            values += (server.env if isinstance(server, StdioServer) else server.headers).values()
        for value in sorted(values, key=len, reverse=True):
            if len(value) >= _SHORTEST_SECRET and not value.startswith(("/", "~")):
                text = text.replace(value.removeprefix("Bearer "), "***")
        return text


def read_config(path: str | Path) -> McpConfig:
    """Every `${NAME}` and `${NAME:-default}` is filled in, and a server that is `disabled` is left out."""
    try:
        file = Path(path).expanduser()
        check_file_size(file.stat().st_size, str(path))
        text = decode(file.read_bytes(), str(path))
    except OSError as error:
        raise InputError(
            _("The MCP file cannot be read: {reason}.", reason=cause_of(error)), source=str(path)
        ) from None
    variables: dict[str, str] = {}
    try:
        entries = _entries(_parsed(text))
        return McpConfig({name: _server(name, entry, variables) for name, entry in entries.items()}, variables)
    except InputError as error:
        raise InputError(error.message, source=str(path), line=error.line) from None


def _parsed(text: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for name, times in Counter(name for name, _value in pairs).items():
            if times > 1:
                raise InputError(_('"{field}" stands twice in one object. Remove one.', field=name))
        return {name: value for name, value in pairs if value is not None}

    blanked = _STRING_OR_EXTRA.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
    try:
        return json.loads(blanked if blanked.strip() else "null", object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        if "escape" in error.msg:
            remedy = _("Write each backslash twice.")
        elif re.match("[“”‘’'，：｛｝［］]", blanked[error.pos :]):
            remedy = _("Use straight double quotes and half-width punctuation.")
        else:
            remedy = _("Look for a missing comma, quote or bracket just before it.")
        message = _("The JSON breaks at column {column}. {remedy}", column=error.colno, remedy=remedy)
        raise InputError(message, line=error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError(_("The JSON is nested too deeply or holds too long a number.")) from None


def _entries(document: Any) -> dict[str, Any]:
    match document:
        case {"mcpServers": dict(entries)} | {"servers": dict(entries)}:
            return {name: entry for name, entry in entries.items() if not _is_turned_off(entry)}
    example = '{"mcpServers": {"NAME": {"command": "...", "args": []}}}'
    raise InputError(_("This is not an MCP file. It should look like {example}.", example=example))


def _is_turned_off(entry: object) -> bool:
    return isinstance(entry, dict) and (entry.get("disabled") is True or entry.get("enabled") is False)


def _server(name: str, entry: Any, variables: dict[str, str]) -> StdioServer | HttpServer:
    if not isinstance(entry, dict) or not entry.keys() & {"command", "url", "serverUrl"}:
        raise InputError(_('The server {name} needs a "command" or a "url".', name=name))
    kind = StdioServer if "command" in entry else HttpServer
    fields = {"url": entry.get("serverUrl"), **entry}
    fields = {key: _expanded(fields[key], variables) for key in kind.model_fields if key in fields}
    if "type" in fields:
        fields["type"] = re.sub("^streamable.?", "", str(fields["type"]).lower())
    try:
        server = kind.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        message = _('In the server {name}, "{key}" is wrong: {problem}.', name=name, key=place, problem=problem["msg"])
        raise InputError(message) from None
    _check(name, server)
    return server


def _check(name: str, server: StdioServer | HttpServer) -> None:
    if isinstance(server, HttpServer):
        if not re.match(r"https?://[^\s/\[]|https?://\[[\d:a-f]+\]", server.url, re.IGNORECASE):
            raise InputError(_("{variable} must be an address that starts with http:// or https://.", variable=name))
    # `C:\new\tools` is valid JSON, with a line break and a tab in it.
    elif any(re.match(r"[A-Za-z]:[\b\f\n\r\t]", part or "") for part in (server.command, server.cwd, *server.args)):
        raise InputError(_("A path of the server {name} has single backslashes. Write each one twice.", name=name))


def _expanded(value: Any, variables: dict[str, str]) -> Any:
    def filled(found: re.Match[str]) -> str:
        name, default = found.groups()
        given = os.environ.get(name)
        if default is not None and not given:
            return default
        if given is None:
            example = "${" + name + ":-...}"
            raise InputError(_("{name} is not set. Set it, or write {example}.", name=name, example=example))
        variables[name] = given
        return given

    if isinstance(value, dict):
        return {key: _expanded(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item, variables) for item in value]
    return _VARIABLE.sub(filled, value) if isinstance(value, str) else value
