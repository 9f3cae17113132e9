"""The pages' routes are in no OpenAPI document, so one is made for them here."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from examsmith.web import app
from fuzz.api.sound import field_names


def describe_pages() -> dict[str, Any]:
    visible = FastAPI()
    for feature in app._PAGES:
        visible.include_router(feature.router)
    document = get_openapi(title="Pages", version="0", routes=visible.routes)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            _complete(operation, path, field_names(method.upper(), path) if method == "post" else [])
    return document


def _complete(operation: dict[str, Any], path: str, fields: list[str]) -> None:
    """Some routes read their path or their form for themselves."""
    parameters = operation.setdefault("parameters", [])
    named = {one["name"] for one in parameters}
    if "{code}" in path and "code" not in named:
        parameters.append({"name": "code", "in": "path", "required": True, "schema": {"type": "string"}})
    if "requestBody" not in operation and (unnamed := [name for name in fields if name not in named]):
        text, file = {"type": "string"}, {"type": "string", "format": "binary"}
        schema = {"type": "object", "properties": {name: file if name == "files" else text for name in unnamed}}
        operation["requestBody"] = {"required": True, "content": {"multipart/form-data": {"schema": schema}}}
