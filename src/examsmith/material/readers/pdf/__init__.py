"""PDF files, which hold only placed letters: structure is recovered from their fonts and positions.

words -> formulas -> lines -> furniture dropped -> paragraphs, tables and headings -> sentences joined across pages
"""

from collections.abc import Sequence

from examsmith.language import _
from examsmith.material.document import LOST_FORMULA
from examsmith.material.extraction import Extraction, Heading, Page
from examsmith.material.narrowing import PageSelection, page_list
from examsmith.material.readers.conventions import with_headings
from examsmith.material.readers.pdf.furniture import front_matter, without_contents, without_running_heads
from examsmith.material.readers.pdf.layout import Layout
from examsmith.material.readers.pdf.lines import Line, lines_of
from examsmith.material.readers.pdf.rehearsal import rehearse
from examsmith.material.readers.pdf.typography import Typography
from examsmith.material.readers.pdf.words import NEIGHBOURS, Sheet, read_sheets
from examsmith.material.source_file import SourceFile

_LONGEST_STAMP = 50


def read_pdf(file: SourceFile, selection: PageSelection | None) -> Extraction:
    spans = selection.spans if selection else [(1, None)]
    rehearse(file, [(first - NEIGHBOURS, last and last + NEIGHBOURS) for first, last in spans])
    return extraction_of(*read_sheets(file, selection), is_whole=selection is None)


def extraction_of(sheets: Sequence[Sheet], wanted: set[int], *, is_whole: bool) -> Extraction:
    typography = Typography.of(sheets)
    lines = without_running_heads({sheet.number: lines_of(sheet, typography) for sheet in sheets}, typography)
    scanned = [s.number for s in sheets if s.number in wanted and _is_scanned(s, lines[s.number])]
    garbled = [sheet.number for sheet in sheets if sheet.number in wanted and sheet.is_garbled]
    front = front_matter(lines) if is_whole else []
    layout = Layout(typography.with_leading(lines.values()))
    cover = layout.pages({1: lines[front[0]]})[1] if front else []
    covers = [part for part in cover if isinstance(part, Heading)]
    read = layout.pages({n: without_contents(found) for n, found in lines.items() if n not in front})
    pages = [Page(parts, number, f"p. {number}") for number, parts in read.items() if number in wanted]
    if not any(isinstance(part, Heading) for page in pages for part in page.parts):
        pages = [Page(with_headings(page.parts, unnumbered=False), page.number, page.locator) for page in pages]
    title = min(covers, key=lambda heading: heading.level).text if covers else ""
    return Extraction(pages, title, _notices(pages, scanned, garbled))


def _is_scanned(sheet: Sheet, lines: Sequence[Line]) -> bool:
    """A scan may carry a few real words, such as a page number or the scanner's stamp."""
    return sheet.is_picture and sum(len(line.text) for line in lines) < _LONGEST_STAMP


def _notices(pages: Sequence[Page], scanned: Sequence[int], garbled: Sequence[int]) -> list[str]:
    lost = [p.number for p in pages if p.number and any(LOST_FORMULA in part.text for part in p.parts)]
    notices = []
    if scanned:
        message = _("These pages are scans or pictures, with no text to read: {pages}.", pages=page_list(scanned))
        notices.append(message + " " + _("Run text recognition (OCR) on the file first."))
    if garbled:
        message = _("The fonts of these pages do not tell their letters: {pages}.", pages=page_list(garbled))
        notices.append(message + " " + _("Run text recognition (OCR) on the file first."))
    if lost:
        notices.append(
            _(
                "Some formulas could not be read, and are shown as {mark}, on these pages: {pages}.",
                mark=LOST_FORMULA,
                pages=page_list(lost),
            )
        )
    return notices
