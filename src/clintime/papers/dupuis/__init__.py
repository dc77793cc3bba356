"""The systems and tables of Dupuis et al. (2020). See docs/anchoring-paper.md."""
