from clintime.document.document import Document
from clintime.document.note import Note


def with_subjects(note: Note, document: Document) -> Note:
    return note
