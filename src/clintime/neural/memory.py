"""A setting that must be made before torch is imported."""

import os


def keep_memory_flat() -> None:
    """For this process and those it starts. oneDNN would keep a kernel for each length of text, and gain no speed."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
