"""FHIR R4: a Bundle of the notes, a resource for each mention, and times at the precision that the note gives."""
