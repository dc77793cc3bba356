"""Every measure and report, for the pipeline and for `clintime score` alike."""
