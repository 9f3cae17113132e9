"""EPUB books."""

from examsmith.language import _
from examsmith.material import limits
from examsmith.material.extraction import Extraction, Heading, Page, Part
from examsmith.material.readers.archive import Archive, Element, linked_member
from examsmith.material.readers.charsets import text_of
from examsmith.material.readers.conventions import with_headings
from examsmith.material.readers.html import parts_of_html
from examsmith.material.readers.problems import damaged, encrypted, lost_formulas
from examsmith.material.source_file import SourceFile

_APPARATUS = {"cover", "title-page", "toc", "copyright-page", "index", "bibliography", "colophon", "dedication"}


def read_epub(archive: Archive) -> Extraction:
    source = archive.file.name
    path = archive.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path", "")
    package = archive.xml(path)
    chapters = _chapters(package, path)
    if _encrypted_members(archive).intersection(chapters):
        raise encrypted(source)
    missing = [name for name in chapters if name not in archive.names]
    if missing == chapters:
        raise damaged(source)
    parts: list[Part] = []
    characters = 0
    for name in chapters:
        if name in archive.names:
            found = parts_of_html(text_of(SourceFile(source, archive.markup(name))), source)
            characters += sum(len(part.text) for part in found)
            limits.check_characters(characters, source)
            limits.check_pieces(len(parts) + len(found), source)
            parts += found if any(isinstance(part, Heading) for part in found) else with_headings(found)
    notices = [_("These chapters are missing from the file: {names}.", names=", ".join(missing))] if missing else []
    title = " ".join((package.findtext("{*}metadata/{*}title") or "").split())
    return Extraction([Page(parts)], title, notices + lost_formulas(parts))


def _chapters(package: Element, path: str) -> list[str]:
    """The members in reading order, without those that the book marks as cover, contents and the like."""
    members = {
        item.get("id"): linked_member(path, item.get("href", ""))
        for item in package.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    ordered = dict.fromkeys(members.get(item.get("idref")) for item in package.iterfind("{*}spine/{*}itemref"))
    apparatus = {
        linked_member(path, link)
        for reference in package.iterfind("{*}guide/{*}reference")
        if reference.get("type") in _APPARATUS and "#" not in (link := reference.get("href", ""))
    }
    return [name for name in ordered if name and name not in apparatus] or [name for name in ordered if name]


def _encrypted_members(archive: Archive) -> set[str]:
    """Many free books list their fonts here, so the list alone does not mean copy protection."""
    if "META-INF/encryption.xml" not in archive.names:
        return set()
    references = archive.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    return {linked_member("", reference.get("URI", "")) for reference in references}
