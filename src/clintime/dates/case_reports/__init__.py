"""Case reports and other undated narratives, which are told from the presentation onward."""
