"""Prompts as template files: one folder a language, and in each template a `system` and a `user` block."""

import re
import secrets
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from examsmith.exam.identity import digest
from examsmith.language import LanguageCode

if TYPE_CHECKING:
    from jinja2 import Environment


class Prompts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def render(self, name: str, language: LanguageCode, /, **values: object) -> tuple[str, str]:
        template = self._environment.get_template(f"{language}/{name}.jinja")
        system, user = ("".join(template.blocks[block](template.new_context(values))) for block in ("system", "user"))
        return system.strip(), user.strip()

    def turns(self, name: str, language: LanguageCode, /, **values: object) -> list[str]:
        """For a local model. `{{ turn }}` parts the system prompt, the turns, and the opening of the model's reply."""
        mark = secrets.token_hex()
        text = self._environment.get_template(f"{language}/{name}.jinja").render(values, turn=mark)
        return [part.strip() for part in text.split(mark)]

    @cached_property
    def version(self) -> str:
        """Changes with any prompt, so that what an older one wrote or passed is not served from a cache."""
        return digest([path.read_text("utf-8") for path in sorted(self._folder.glob("*/*.jinja"))])

    @cached_property
    def _environment(self) -> "Environment":
        from jinja2 import Environment, FileSystemLoader, StrictUndefined

        environment = Environment(
            loader=FileSystemLoader(self._folder), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        environment.filters["data"] = _as_data
        return environment


def _as_data(text: str, tag: str) -> str:
    """Mark a text as data, in a way that the text cannot close."""
    sealed = re.sub(rf"<(?=\s*/?\s*{tag}\b)", "&lt;", text, flags=re.IGNORECASE)
    return f"<{tag}>\n{sealed}\n</{tag}>"
