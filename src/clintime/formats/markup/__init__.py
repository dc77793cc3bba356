"""The inline markup of the `sample` corpus; docs/markup.md is its reference."""
