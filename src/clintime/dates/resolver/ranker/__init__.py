"""`resolver`: a ranker that scores all of a mention's candidate anchors together. See docs/resolver.md."""
