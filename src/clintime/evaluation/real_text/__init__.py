"""Scores on real text: what `clintime timeline` gives, against `real` and `t2s2`. See docs/real.md."""
