"""A setting that must be made before torch is imported."""

import os


def keep_memory_flat() -> None:
    """Turn off oneDNN's kernel cache, in this process and those that it starts.

    The cache keeps a kernel for each length of text, so it grows with every note, and it gains no speed.
    """
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
