"""The annotation tool (timeline paper, section V). See docs/annotating.md."""
