"""Reading a request's material, and keeping it for a job."""

from collections.abc import Sequence
from contextlib import closing

from examsmith.errors import InputError
from examsmith.language import _
from examsmith.material.document import Document
from examsmith.material.source_file import SourceFile
from examsmith.service.apart import Child, Parent
from examsmith.service.material import joined, read_received
from examsmith.service.workspace import Workspace
from examsmith.store.readings import load_reading, save_reading

# Less is read sooner than a process starts.
_MOST_BYTES_HERE = 200_000


def read_and_keep(
    workspace: Workspace, uploads: Sequence[SourceFile], text: str, urls: Sequence[str], earlier_id: str
) -> str:
    """Gives the reading's id. With an `earlier_id`, the material is added to that reading's."""
    material = uploads, text, urls, earlier_id
    if len(text) + sum(len(upload.data) for upload in uploads) <= _MOST_BYTES_HERE:
        return _read(workspace, *material)
    with closing(Child(workspace.given, _read_apart, material)) as child:
        return str(child.listen())


def document_of(workspace: Workspace, reading_id: str) -> Document:
    document = load_reading(workspace.database, reading_id) if reading_id.isalnum() else None
    if document is None:
        raise InputError(_("The material was read too long ago. Add it again."), field="files")
    return document


def _read(workspace: Workspace, uploads: Sequence[SourceFile], text: str, urls: Sequence[str], earlier_id: str) -> str:
    document = read_received(uploads, text=text, urls=urls)
    if earlier_id:
        document = joined(document_of(workspace, earlier_id), document)
    return save_reading(workspace.database, document)


def _read_apart(
    workspace: Workspace, parent: Parent, material: tuple[Sequence[SourceFile], str, Sequence[str], str]
) -> None:
    parent.tell(_read(workspace, *material))
