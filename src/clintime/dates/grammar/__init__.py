"""Find time expressions, and give each the symbolic form that its words alone say."""
