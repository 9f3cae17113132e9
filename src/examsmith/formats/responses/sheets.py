"""The cells of a CSV or XLSX file, as a spreadsheet program saved them."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from typing import Any

from examsmith.errors import InputError
from examsmith.exam.results import LONGEST_ANSWER, letter
from examsmith.formats.spreadsheet import from_csv_cell
from examsmith.language import _
from examsmith.language.encoding import decode, tidy
from examsmith.language.folding import fold
from examsmith.material.limits import check_file_size, reading
from examsmith.material.source_file import SourceFile

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DELIMITERS = ",;\t，"
_SEP_LINE = re.compile(r'\A"?sep=([^\n"])"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE = 50_000
_SHOWN = 40
_MOST_CELLS = 1_000_000
# A workbook's empty cells take time but no memory.
_EMPTY_TO_A_CELL = 20


@dataclass(frozen=True)
class Cell:
    text: str = ""
    spellings: tuple[str, ...] = ()
    """Other ways to type the value that the spreadsheet stored in place of the text."""
    guesses: tuple[str, ...] = ()
    """Different answers that the spreadsheet would have stored as this too."""
    is_number: bool = False

    @property
    def shown(self) -> str:
        """Short enough for a message."""
        line = " ".join(self.text.split())
        return line if len(line) <= _SHOWN else f"{line[:_SHOWN]}…"


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[int, Cell]
    """Those that are not empty, by their column. Rows and columns count from 1, as the spreadsheet shows them."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    """Those that are not empty."""
    decimal_comma: bool = False


def read_sheets(data: bytes, source: str, width: int) -> list[Sheet]:
    """The content decides the format. `width`, the number of columns expected, helps to tell the delimiter."""
    check_file_size(len(data), source)
    if data.startswith(_OLD_OFFICE):
        message = _("This is an old .xls workbook, or has a password. Save it as XLSX or CSV, with no password.")
        raise InputError(message, source=source)
    with reading(source):
        return _workbook(data, source) if data.startswith(_ZIP) else [_delimited(decode(data, source), source, width)]


def column_name(column: int) -> str:
    return letter(column - 1)


def _check_cells(count: float) -> None:
    if count > _MOST_CELLS:
        message = _("It is over the limit of {limit} cells. Copy the filled rows into a new file, or split it.")
        raise InputError(message.format(limit=format(_MOST_CELLS, ",")))


def _rows(records: Iterable[Iterable[tuple[int, Cell]]]) -> list[Row]:
    rows = (
        Row(number, {column: cell for column, cell in record if cell.text and fold(cell.text)})
        for number, record in enumerate(records, 1)
    )
    return [row for row in rows if row.cells]


def _delimited(text: str, source: str, width: int) -> Sheet:
    if declared := _SEP_LINE.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text[:_SAMPLE], candidate, width))
    text = text.rstrip(f"{delimiter}\n")  # Excel saves every row that was ever formatted.
    _check_cells(text.count(delimiter) + text.count("\n"))
    records: list[list[Cell]] = []
    try:
        # Strictly, because a quote that never closes would swallow the students below it.
        for record in _records(text, delimiter, strict=True):
            records.append([Cell(from_csv_cell(field.strip())) for field in record])
    except csv.Error:
        message = _(
            "Row {row} has a stray quotation mark, or a cell far over the limit of {limit} characters. Correct it, or "
            "save the table again from a spreadsheet.",
            limit=format(LONGEST_ANSWER, ","),
            row=len(records) + 1,
        )
        raise InputError(message, source=source) from None
    # Excel parts cells with semicolons where the comma is the decimal mark.
    return Sheet("", _rows(enumerate(record, 1) for record in records), decimal_comma=delimiter == ";")


def _records(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    unpadded = re.sub(rf'" +(?=[{re.escape(delimiter)}\n]|\Z)', '"', text)
    lines = (line[0] for line in re.finditer(".*\n|.+", unpadded))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _fit(sample: str, delimiter: str, width: int) -> tuple[int, int]:
    """Answers are full of commas, but only the real delimiter splits every row, and into the expected columns."""
    lengths = [len(record) for record in _records(sample, delimiter, strict=False)]
    return sum((length > 1) + (length == width) for length in lengths), sum(lengths)


def _workbook(data: bytes, source: str) -> list[Sheet]:
    from openpyxl import load_workbook

    from examsmith.material.readers.archive import Archive

    checked = Archive(SourceFile(source, data)).for_library()
    tally = _Tally()
    try:
        with warnings.catch_warnings(action="ignore"):
            # One holds what formulas came to, and the other what was typed.
            computed, typed = (load_workbook(checked, read_only=True, data_only=only) for only in (True, False))
            return [
                Sheet(sheet.title, _rows(_worksheet(sheet, twin, tally)))
                for sheet, twin in zip(computed.worksheets, typed.worksheets, strict=True)
                if sheet.sheet_state == "visible"
            ]
    except (InputError, MemoryError):
        raise
    except Exception:  # openpyxl raises whatever its parsers happen to.
        raise InputError(_("This is not a workbook that can be read. Save it as XLSX or CSV."), source=source) from None


@dataclass
class _Tally:
    """A cell's place is only a number in the file, and its text may be shared with any number of others."""

    places: int = 0
    characters: int = 0

    def add(self, places: int, cells: Iterable[Any]) -> None:
        self.places += places
        self.characters += sum(len(cell.value) for cell in cells if isinstance(cell.value, str))
        _check_cells(self.places / _EMPTY_TO_A_CELL)
        check_file_size(self.characters, "")


def _worksheet(computed: Any, typed: Any, tally: _Tally) -> Iterator[list[tuple[int, Cell]]]:
    for sheet in (computed, typed):
        sheet.reset_dimensions()  # Some programs state a wrong size, and rows past it would be lost.
    for row, twin in zip(computed.iter_rows(), typed.iter_rows(), strict=True):
        filled = [cell for cell in twin if cell.value is not None]
        tally.add(max(len(row), _EMPTY_TO_A_CELL // 2), filled)
        yield [(cell.column, _cell(row[cell.column - 1], cell)) for cell in filled]


def _cell(computed: Any, typed: Any) -> Cell:
    value = computed.value
    # A formula that came to the empty text has the type `str`. One with an error or no result is a typed answer.
    if computed.data_type == "e" or (value is None and computed.data_type != "str"):
        value = typed.value
    match value:
        case None:
            return Cell()
        case bool():
            return Cell(str(value).upper(), spellings=(str(value), str(value).lower()))
        case int() | float():
            return _number(value, computed.number_format)
        case date():
            return _date(value)
        case time() | timedelta():
            return _time(value)
        case _:
            return Cell(tidy(str(value).replace("_x000D_", "")).strip())


def _number(value: float, number_format: str) -> Cell:
    plain = f"{value:.15g}"
    # A quoted or escaped % is only a label, and does not multiply.
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return Cell(f"{value * 100:.15g}%", guesses=(plain,), is_number=True)
    spellings = (str(Fraction(value).limit_denominator(1000)),) if "?/" in number_format else ()
    return Cell(plain, spellings, is_number=True)


def _date(value: date) -> Cell:
    year, month, day = value.year, value.month, value.day
    if isinstance(value, datetime) and value.time() != time():
        return Cell(value.isoformat(" "))
    year_first = (f"{year}-{month}-{day}", f"{year}/{month}/{day}", f"{year}年{month}月{day}日")
    year_last = (f"{month}/{day}/{year}", f"{day}/{month}/{year}", f"{value:%B} {day}, {year}", f"{day} {value:%B %Y}")
    return Cell(f"{year}-{month:02}-{day:02}", year_first + year_last)


def _time(value: time | timedelta) -> Cell:
    """A ratio such as 1:2 is stored as two minutes past one."""
    span = value if isinstance(value, timedelta) else datetime.combine(date.min, value) - datetime.min
    minutes, seconds = divmod(round(span.total_seconds()), 60)
    parts = [*divmod(minutes, 60), *([seconds] if seconds else [])]
    padded = ":".join([str(parts[0]), *(f"{part:02}" for part in parts[1:])])
    return Cell(padded, spellings=(f"0{padded}", ":".join(map(str, parts))))
