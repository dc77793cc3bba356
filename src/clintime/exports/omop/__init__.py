"""The OMOP Common Data Model, version 5.4: NOTE_NLP for notes, and the clinical tables too for patients."""
