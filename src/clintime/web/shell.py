"""An HTML document with its styles and scripts inside it, and a policy that lets it load nothing else."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files

_SHARED_STYLES = ("base", "text", "chart")
_SHARED_SCRIPTS = ("dom", "scale", "ticks", "text", "rows", "outline", "chart", "pointing")
_NOT_IN_A_SCRIPT = str.maketrans({"<": "\\u003c", ">": "\\u003e", "&": "\\u0026"})


def shell(styles: Sequence[str], scripts: Sequence[str], connect: str = "'none'") -> tuple[str, str]:
    """What stands before and after the data. The scripts share one scope, in this order."""
    style = "\n".join(_asset(f"{name}.css") for name in (*_SHARED_STYLES, *styles))
    script = '"use strict";\n' + "\n".join(_asset(f"{name}.js") for name in (*_SHARED_SCRIPTS, *scripts))
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        f"connect-src {connect}; base-uri 'none'; form-action 'none'"
    )
    head = (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>clintime</title>\n<link rel="icon" href="data:,">\n<style>{style}</style>\n</head>\n'
        '<body>\n<div id="app"></div>\n<noscript>This page needs JavaScript to draw its timelines.</noscript>\n'
    )
    return head, f"<script>{script}</script>\n</body>\n</html>\n"


def data_block(content: object) -> str:
    """ASCII JSON with no markup in it, so that no text can close the element or fail to encode."""
    escaped = json.dumps(content, separators=(",", ":")).translate(_NOT_IN_A_SCRIPT)
    return f'<script type="application/json">{escaped}</script>\n'


def _asset(name: str) -> str:
    return files("clintime.web").joinpath("static", name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
