"""Changes that keep JSON and XML well-formed. Nearly every change of a byte is stopped by their syntax alone."""

import copy
import json
from collections.abc import Iterator
from random import Random
from typing import Any

from lxml import etree

NUMBERS = ["0", "-1", "999999999", "1e999", "1e308", "nan", "inf", "0.5", "²", "٣", "９", "9" * 400, "9" * 5000]
MARKS = [
    *"\n\t \\$*_`|#=~{}[]()<>&%:;,.\"'/^-+!?。，（）、＿\0\x1b\ue000\ue001\ue002\ufffe\uffff\u200b\u0301İ😀",
    *("\n\n", "$$", "**", "```", "____", "<!--", "-->", "&#0;", "&#xD800;", "\\(", "\\)", "<br>", "<sub>", "![a](b)"),
    *(r"\ud800", r"\u0000", r"\left", r"\right", r"\\", r"\frac", r"\text{", r"\begin{array}{", r"\color{", "../"),
]
_VALUES = [None, True, -1, 0, 1.5, 1e308, 10**400, float("nan"), float("inf"), "", " ", "\ud800", "\0", "x", [], {}]


def mutated(data: bytes, random: Random) -> bytes:
    for change in (_json_changed, _xml_changed) if random.random() < 0.75 else ():
        try:
            return change(data, random)
        except (ValueError, IndexError, RecursionError, etree.XMLSyntaxError):  # It is not of that kind.
            continue
    return _text_changed(data.decode(errors="surrogateescape"), random).encode(errors="surrogateescape")


def _text_changed(text: str, random: Random) -> str:
    start = random.randint(0, len(text))
    end = start + random.choice((0, 0, 1, 1, 3, 10, 40))
    new = random.choice((random.choice(MARKS), random.choice(MARKS), random.choice(NUMBERS), "", text[start:end] * 2))
    return text[:start] + new * random.choice((1, 1, 1, 2, 3, 30)) + text[end:]


def _json_changed(data: bytes, random: Random) -> bytes:
    value = json.loads(data)
    parent, key = random.choice(list(_places(value)))
    old, odd = parent[key], random.choice(_VALUES)
    parent[key] = random.choice(
        (odd, odd, [odd], [old, old], {"a": old}, random.choice(NUMBERS), _text_changed(str(old), random))
    )
    if random.random() < 0.1:
        del parent[key]
    return json.dumps(value).encode()


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _xml_changed(data: bytes, random: Random) -> bytes:
    """What stands before the first tag, such as a member's name, stays."""
    start = data.index(b"<")
    root = etree.fromstring(data[start:], etree.XMLParser(resolve_entities=False, remove_comments=True))
    elements = list(root.iter(etree.Element))
    element, other = random.choice(elements), random.choice(elements)
    match random.choice(("attribute", "attribute", "text", "remove", "copy", "rename")):
        case "attribute":
            element = random.choice([one for one in elements if one.attrib])
            name = random.choice(element.keys())
            value = element.attrib.pop(name)
            if random.random() < 0.8:
                element.set(name, random.choice((random.choice(NUMBERS), _text_changed(value, random))))
        case "text":
            element = random.choice([one for one in elements if (one.text or "").strip()])
            element.text = random.choice((random.choice(NUMBERS), _text_changed(element.text, random)))
        case "remove" if element is not root:
            element.getparent().remove(element)
        case "copy":
            element.append(copy.deepcopy(other))
        case _:
            element.tag = other.tag
    return data[:start] + etree.tostring(root, encoding="utf-8")
