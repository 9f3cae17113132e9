"""All that a program can be written against, one thing a line."""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

from pydantic import BaseModel
from typer.main import get_command

from examsmith.cli.main import app
from examsmith.settings import Settings, variables_of
from examsmith.toolbox import exam_tools

MODULES = ("service", "exam", "errors", "settings", "agents", "toolbox")


def surface(site):
    return sorted({*_python(), *_commands(get_command(app), "examsmith"), *_variables(), *_routes(site), *_tools()})


def _python():
    for module in (import_module(f"examsmith.{name}") for name in MODULES):
        for name in module.__all__:
            yield from (f"python {module.__name__}.{name}{part}" for part in ["", *_parts(getattr(module, name))])


def _parts(thing):
    if inspect.isfunction(thing):
        parameters = enumerate(inspect.signature(thing).parameters.values())
        return [f"({'*' if one.kind is one.KEYWORD_ONLY else place}, {one.name})" for place, one in parameters]
    if inspect.isclass(thing) and issubclass(thing, BaseModel):
        return [f".{name}" for name in thing.model_fields]
    return [f".{field.name}" for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []


def _commands(command, words):
    yield f"command {words}"
    for parameter in command.params:
        flags = [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-")]
        yield from (f"command {words} {flag}" for flag in flags)
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{words} {name}")


def _variables():
    return [f"variable {name}" for field in Settings.model_fields for name in variables_of(field)]


def _routes(site):
    for path, methods in site.app.openapi()["paths"].items():
        for method, operation in methods.items():
            names = ["", *(f" {parameter['name']}" for parameter in operation.get("parameters", []))]
            yield from (f"route {method.upper()} {path}{name}" for name in names)


def _tools():
    for tool in exam_tools(Path()):
        arguments = tool.tool_spec["inputSchema"]["json"].get("properties", {})
        yield from (f"tool {tool.tool_name}{name}" for name in ["", *(f" {name}" for name in arguments)])
