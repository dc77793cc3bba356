from clintime.document.document import Document
from clintime.document.note import Note
from clintime.timelines.assertions.marking import with_assertions


def with_subjects(note: Note, document: Document) -> Note:
    return with_assertions(note, document, document.note.events)
