"""Finding time expressions, their symbolic form, and the absolute filter."""
