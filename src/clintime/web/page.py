"""The timeline page: one file that loads nothing. See docs/first-timeline.md."""

import io
from collections.abc import Iterable
from html import escape
from typing import IO

from clintime.document.note import Note
from clintime.web.page_view import page_view
from clintime.web.shell import data_block, shell
from clintime.web.view import View
from clintime.web.wording import ESTIMATED

_SCRIPTS = ("curves", "detail", "search", "filters", "viewer", "index", "routes", "page")
_NOTEBOOK_HEIGHT = 680


def write_page(notes: Iterable[Note], stream: IO[str]) -> None:
    """Notes are written as they come. Several get an index, which lists the failed ones too."""
    head, tail = shell(["page", "detail", "index", "small", "print"], _SCRIPTS)
    stream.write(head)
    for note in notes:
        stream.write(data_block(page_view(note)))
    stream.write(tail)


def notebook_html(note: Note) -> str:
    """The page in a sandbox, and a plain table for the notebook viewers that drop frames."""
    page = io.StringIO()
    write_page([note], page)
    view = page_view(note)
    rows = [(timex["text"], _mark(timex) + (timex["value"] or "unknown"), "") for timex in view["timexes"]]
    for event in sorted(view["events"], key=lambda event: event["span"]):
        start, duration = (event["words"][component] or [""] for component in ("start", "duration"))
        remark = event["setAside"] or event["stop"]
        rows.append((event["text"] + (f" ({remark})" if remark else ""), _mark(event) + start[0], duration[0]))
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows)
    html = (
        f'<iframe title="Timeline" sandbox="allow-scripts" srcdoc="{escape(page.getvalue())}" '
        f'style="width:100%;height:{_NOTEBOOK_HEIGHT}px;border:1px solid #d5dae0;border-radius:6px"></iframe>'
        f"<details><summary>As a table</summary><table><tr><th>text</th><th>when</th><th>lasts</th></tr>{body}"
        "</table></details>"
    )
    return html.encode("utf-8", "replace").decode()  # A notebook cannot store a lone surrogate.


def _mark(mention: View) -> str:
    return ESTIMATED if mention["stated"] is False else ""
