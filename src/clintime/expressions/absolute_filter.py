"""The anchoring paper's first guess at which dates and times need no anchor (its section 2.2.1)."""

import re

from clintime.time.conventions import Convention

# The paper's patterns a-f: xx/xx/xx, xx/xx/xxxx, xx/xx and x/xx, also with dashes, and x:xx.
_PRINTED = re.compile(r"\d\d([/-])\d\d\1(?:\d\d|\d{4})|\d\d?[/-]\d\d|\d\d?:\d\d")


def looks_absolute(text: str, convention: Convention) -> bool:
    if convention == "published":
        # The authors' code tests "digits" first, and only at the start.
        return text[:1].isdigit()
    return bool(_PRINTED.fullmatch(text.strip()))
