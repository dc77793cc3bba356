"""Where the published numbers come from a quirk, `published` reproduces it and `standard` does not."""

from typing import Literal

Convention = Literal["standard", "published"]
CONVENTIONS: tuple[Convention, ...] = ("standard", "published")
