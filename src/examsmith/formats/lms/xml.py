"""XML out of plain values, and in from a file that nobody has vouched for."""

import re
from contextlib import suppress

from lxml import etree

from examsmith.errors import InputError
from examsmith.formats.plain_text import printable, read_text
from examsmith.language import _
from examsmith.material import limits
from examsmith.material.readers.archive import Element

_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>\n]*\?>")
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']((?!utf)[\w-]+)""", re.IGNORECASE)


def element(tag: str, /, *content: Element | str | None, **attributes: str) -> Element:
    """Its content is a text or children, among which None is skipped. A last `_` in an attribute's name is dropped."""
    made = etree.Element(tag, {name.removesuffix("_"): printable(value) for name, value in attributes.items()})
    for part in content:
        if isinstance(part, str):
            made.text = printable(part)
        elif part is not None:
            made.append(part)
    return made


def serialised(root: Element) -> bytes:
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="utf-8", pretty_print=True)


def parse_xml(data: bytes, source: str) -> Element:
    text = _DECLARATION.sub(r"\1", _text(data, source))
    if re.match(r"(?:[^<]++|<(?!!ENTITY)[!?])*+<!ENTITY", text):
        raise InputError(_("It declares XML entities, which are not safe to read. Export it again."), source=source)
    limits.check_markup(limits.markup_in(data), source)
    # A picture or a recording is one long text. With no entities, nothing can grow beyond the file's own size.
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        message = _("The XML breaks here ({cause}). Mend it, or export the file again.", cause=cause)
        raise InputError(message, source=source, line=error.lineno) from None
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        message = _("It declares XML entities, which are not safe to read. Export it again.")
        raise InputError(message, source=source, line=entity.sourceline)
    return root


def _text(data: bytes, source: str) -> str:
    """An editor that saves in another encoding leaves the declaration as it was, so that is only a hint."""
    try:
        data.decode()
    except UnicodeDecodeError:
        if declared := _DECLARED_ENCODING.match(data):
            with suppress(LookupError, UnicodeError):
                data = data.decode(declared[1].decode()).encode()
    return read_text(data, source)
