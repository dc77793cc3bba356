"""The shipped models. `make ship` copies them here and writes provenance.json; no stage touches them."""

from pathlib import Path

SHIPPED = Path(__file__).parent
