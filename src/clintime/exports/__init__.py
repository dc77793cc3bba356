"""Results in the formats that other systems read. See docs/exports.md."""
