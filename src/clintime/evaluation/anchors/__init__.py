"""Measures of anchors and relations."""
