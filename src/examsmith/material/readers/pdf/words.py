"""The words of a PDF's pages, each with its place and font. The only module that calls PDFium in this process."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from string import digits
from typing import Any

import pypdfium2  # type: ignore[import-untyped, unused-ignore]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped, unused-ignore]

from examsmith.material import limits
from examsmith.material.narrowing import PageSelection
from examsmith.material.readers.problems import damaged, encrypted
from examsmith.material.readers.runs import MONOSPACE
from examsmith.material.source_file import SourceFile

# Two threads must never be inside PDFium at once, even with different files.
_PDFIUM = threading.Lock()
# Pages around those that were asked for show the running heads, and finish a sentence.
NEIGHBOURS = 2

_BOLD = re.compile(r"bold|black|heavy|demi|-medi|(?:cm|sf)(?:ss)?bx|cmb\d|cmmib|[-.]B$|W[6-9]$", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|-(?:bold)?it$|(?:cm|sf)(?:bx)?(?:ti|sl)\d", re.IGNORECASE)
_MATHS = re.compile(r"math|^(?:cm|lm|r?[tp]x|newtx|mt2?)b?(?:mi|sy|ex)|^ms[ab]m|^eu[frs][mb]|^MT-?Extra", re.IGNORECASE)
_UNREADABLE = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uefff\ufffd]")
# Fonts often map a glyph to a ligature or to the look-alike radical, which no search would find.
_LOOK_ALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_ITALIC_FLAG, _BOLD_FLAG = 0x40, 0x40000


@dataclass(frozen=True, slots=True)
class Font:
    name: str
    size: float
    bold: bool = False
    italic: bool = False
    monospace: bool = False
    maths: bool = False
    reversed: bool = False
    """White, on a coloured box."""


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    font: Font
    left: float
    right: float
    y: float
    """The baseline, measured downwards."""
    spaced: bool = False
    """Whether a space comes before it."""
    is_latex: bool = False


@dataclass(frozen=True)
class Rule:
    """A thin horizontal line, such as a fraction's."""

    left: float
    right: float
    y: float


@dataclass(frozen=True)
class Sheet:
    number: int
    words: list[Word]
    rules: list[Rule]
    is_picture: bool
    is_garbled: bool


def read_sheets(file: SourceFile, selection: PageSelection | None) -> tuple[list[Sheet], set[int]]:
    """The pages that were asked for together with their neighbours, and the numbers of the former."""
    sheets: list[Sheet] = []
    words = 0
    with _PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(file.data)) as pdf:
                wanted = set(selection.among(len(pdf), file.name) if selection else range(1, len(pdf) + 1))
                near = {number + step for number in wanted for step in range(-NEIGHBOURS, NEIGHBOURS + 1)}
                for number in sorted(near.intersection(range(1, len(pdf) + 1))):
                    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
                        sheets.append(_sheet(number, page, text))
                    words += len(sheets[-1].words)
                    limits.check_words(words)
        except pypdfium2.PdfiumError as error:
            is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
            raise (encrypted if is_locked else damaged)(file.name) from None
    return sheets, wanted


def _sheet(number: int, page: Any, text: Any) -> Sheet:
    found = list(_words(text.raw, text.count_chars()))
    # Text that runs another way than most is a watermark, a stamp or the label of an axis.
    turns = Counter(turn for turn, _word in found).most_common(1)
    words = [word for turn, word in found if turn == turns[0][0]]
    unreadable = sum(bool(_UNREADABLE.search(word.text)) for word in words if not word.font.maths)
    is_garbled = unreadable > 0.3 * len(words)
    rules, pictured = [], 0.0
    if len(words) < 50 or any(word.font.maths for word in words):
        for shape in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE]):
            left, bottom, right, top = shape.get_bounds()
            if top - bottom < 2 < right - left:
                rules.append(Rule(left, right, -(top + bottom) / 2))
            elif shape.type == pdfium.FPDF_PAGEOBJ_IMAGE or not words:
                pictured += (right - left) * (top - bottom)
    is_picture = pictured > 0.3 * page.get_width() * page.get_height()
    return Sheet(number, [] if is_garbled else words, rules, is_picture, is_garbled)


def _words(text: Any, count: int) -> Iterator[tuple[int, Word]]:
    """Each word, with the angle at which it runs."""
    characters = [chr(min(pdfium.FPDFText_GetUnicode(text, index), 0x10FFFF)) for index in range(count)]
    looks: dict[bytes, tuple[Font, int]] = {}

    def drawn_by(index: int) -> tuple[bytes, float]:
        drawing = b"" if characters[index].isspace() else bytes(pdfium.FPDFText_GetTextObject(text, index))
        if not any(drawing):
            return b"", 0
        if drawing not in looks:
            looks[drawing] = _look(text, index)
        font, turn = looks[drawing]
        return drawing, _digit_shift(text, index, font.size) if characters[index] in digits and not turn else 0

    spaced = False
    for (drawing, shift), group in groupby(range(count), drawn_by):
        indices = list(group)
        raw = "".join(characters[indices[0] : indices[-1] + 1])
        if drawing and looks[drawing][0].size:
            font, turn = looks[drawing]
            left, right, y = _place(text, indices[0], indices[-1], turn)
            font = replace(font, size=round(0.7 * font.size, 1)) if shift else font
            yield turn, Word(_spelt(raw), font, left, right, y + shift, spaced)
        spaced = not drawing and bool(raw.strip("\r\n"))


def _digit_shift(text: Any, index: int, size: float) -> float:
    """A good font has raised and lowered digits of its own, which only their outline tells from ordinary ones."""
    left, right, bottom, top, x, y = (ctypes.c_double() for _number in range(6))
    pdfium.FPDFText_GetCharBox(text, index, left, right, bottom, top)
    pdfium.FPDFText_GetCharOrigin(text, index, x, y)
    if bottom.value > y.value + 0.2 * size:
        return -0.3 * size
    return 0.2 * size if bottom.value < y.value - 0.04 * size and top.value < y.value + 0.36 * size else 0


def _spelt(raw: str) -> str:
    """PDFium gives rare characters as surrogate pairs, and a hyphen at a line's end as U+0002."""
    if raw.isascii():
        return raw.replace("\x02", "-")
    text = raw.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _LOOK_ALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), re.sub("[\x02\ufffe]", "-", text))


def _place(text: Any, first: int, last: int, turn: int) -> tuple[float, float, float]:
    """Left, right and baseline, as seen with the page turned so that the word runs from left to right."""
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    pdfium.FPDFText_GetCharOrigin(text, first, x, y)
    pdfium.FPDFText_GetLooseCharBox(text, last, box)
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    right = max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin)
    return x.value * cos + y.value * sin, right, x.value * sin - y.value * cos


def _look(text: Any, index: int) -> tuple[Font, int]:
    buffer, flags, matrix = ctypes.create_string_buffer(256), ctypes.c_int(), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetFontInfo(text, index, buffer, len(buffer), flags)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    colour = [ctypes.c_uint() for _channel in "RGBA"]
    pdfium.FPDFText_GetFillColor(text, index, *colour)
    name = buffer.value.decode("gb18030", "replace").rpartition("+")[2]
    # Word makes a Chinese font bold by tracing its outline, and italic by slanting it.
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text, index))
    width, area = math.hypot(matrix.a, matrix.b), abs(matrix.a * matrix.d - matrix.b * matrix.c)
    is_slanted = abs(matrix.a * matrix.c + matrix.b * matrix.d) > 0.1 * area
    font = Font(
        name,
        size=round(abs(pdfium.FPDFText_GetFontSize(text, index)) * area / width, 1) if width else 0.0,
        bold=bool(_BOLD.search(name) or flags.value & _BOLD_FLAG or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE),
        italic=bool(_ITALIC.search(name) or flags.value & _ITALIC_FLAG or is_slanted),
        monospace=bool(MONOSPACE.search(name)),
        maths=bool(_MATHS.search(name)),
        reversed=min(channel.value for channel in colour[:3]) > 240,
    )
    return font, 5 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) % 360
