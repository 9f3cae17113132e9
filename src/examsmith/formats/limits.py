"""How much a quiz file may hold, and the refusal that names each limit."""

import re

from examsmith.errors import InputError
from examsmith.exam.exam import MAX_QUESTIONS
from examsmith.language import _
from examsmith.material import limits

TEXT = 100_000
"""Characters in a stem, an option or any other one text."""
NESTING = 100
_PICTURE = re.compile(r"base64[^<>,]{0,300}+[>,][A-Za-z0-9+/=\n]*+")


def check_file(text: str, source: str) -> None:
    """Pictures count only towards the size of the file."""
    words = _PICTURE.sub("", text)
    limits.check_characters(len(words), source)
    limits.check_lines(words, source)


def check_text(text: str) -> None:
    if len(text) > TEXT and len(_PICTURE.sub("", text)) > TEXT:
        raise InputError(
            _("A text in it is over the limit of {limit} characters. Shorten it.", limit=format(TEXT, ","))
        )


def check_value(value: object, depth: int = 0) -> None:
    """Fields that are not known are kept, and must be fit to write again."""
    if depth > NESTING:
        raise limits.nested_too_deeply()
    if isinstance(value, str):
        check_text(value)
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        check_value(item, depth + 1)


def check_questions(count: int) -> None:
    if count > MAX_QUESTIONS:
        raise InputError(
            _("It holds more than the limit of {limit} questions for an exam. Split it.", limit=MAX_QUESTIONS)
        )
