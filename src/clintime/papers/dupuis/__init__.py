"""The systems and tables of Dupuis et al. (2020)."""
