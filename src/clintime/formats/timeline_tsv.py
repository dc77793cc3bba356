"""The timeline paper's label files: an event id, then start, duration and end, each as mode, lower, upper."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from clintime.formats.date_cells import Order, proven_order, read_cell
from clintime.formats.files import parse_csv, read_text
from clintime.problems import InputError, Repairs
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, format_minutes, to_minutes
from clintime.time.timing import BoundedPeriod, Period, TimeLabel

Labels = dict[str, TimeLabel]
"""One annotator's labels for one note, by event id."""

_PERIOD = re.compile(r"(\d{1,3})Y(\d{1,4})M(\d{1,5})D(\d{1,6})H(\d{1,8})m")
_DOTTED = re.compile(r"\d\d?\.\d\d?\.")
_CELLS = 9
_ADVICE = "format the cells as yyyy-mm-dd hh:mm"


def read_timeline_tsv(path: Path, repairs: Repairs) -> Labels:
    labels: Labels = {}
    rows = _rows(read_text(path, repairs), path, repairs)
    # One program saved the file, so one cell such as 4/25/2013 settles the order in all. Dots come day first.
    orders = {proven_order(cell) for _, cells in rows for cell in cells} - {None}
    if not orders and any(_DOTTED.match(cell) for _, cells in rows for cell in cells):
        orders = {"dmy"}
    order = orders.pop() if len(orders) == 1 else None
    for number, (event_id, *cells) in rows:
        if not re.search(r"\w", event_id) or any(cells[_CELLS:]) or re.search(r"[\s,;]", event_id):
            raise InputError(path, "expected an event id and nine cells, separated by tabs", number)
        if event_id in labels:
            repairs["duplicate id, later one dropped"] += 1
            continue
        try:
            labels[event_id] = parse_label([*cells, *[""] * _CELLS][:_CELLS], repairs, order)
        except ValueError as error:
            raise InputError(path, f"{event_id}: {error}", number) from None
    return labels


def _rows(text: str, path: Path, repairs: Repairs) -> list[tuple[int, list[str]]]:
    """With their line numbers. A spreadsheet may have quoted the cells, changed the delimiter or added headings."""
    delimiter = max("\t;,", key=text.count)
    rows = enumerate(parse_csv(text, path, delimiter), 1)
    filled = [(number, [cell.strip() for cell in cells]) for number, cells in rows if "".join(cells).strip()]
    first = next((at for at, (_, cells) in enumerate(filled) if not _is_a_heading(cells)), 0)
    if not filled:
        repairs["empty file"] += 1
    if first:
        repairs["title or header row, skipped"] += first
    return filled[first:]


def _is_a_heading(cells: list[str]) -> bool:
    """It has neither an id such as `E3` nor a time."""
    is_an_id = re.fullmatch(r"[A-Za-z_]*\d+", cells[0])
    return not is_an_id and not any(cell[:1].isdecimal() for cell in cells[1:])


def parse_label(cells: Sequence[str], repairs: Repairs, order: Order | None = None) -> TimeLabel:
    """Nine cells in file order. Incomplete and faulty labels are kept, and counted."""
    start, duration, end = cells[:3], cells[3:6], cells[6:]
    for component in (start, duration, end):
        if any(component) and not all(component):
            repairs["component with a missing value, ignored"] += 1
    label = TimeLabel(
        Bounded(*(_parse_point(cell, "start", order) for cell in start)) if all(start) else None,
        BoundedPeriod(*map(_parse_period, duration)) if all(duration) else None,
        Bounded(*(_parse_point(cell, "end", order) for cell in end)) if all(end) else None,
    )
    if not label.is_complete:
        repairs["row with under two components, not scored"] += 1
    elif label.fault:
        repairs[f"row with its {label.fault}, not scored"] += 1
    else:
        try:
            label.timing()
        except (ValueError, OverflowError):
            raise ValueError("the duration runs off the calendar") from None
    return label


def _parse_point(cell: str, component: str, order: Order | None) -> int:
    try:
        time = read_cell(cell, order)
    except ValueError as error:
        raise ValueError(f"the {component} {error}; {_ADVICE}") from None
    # A bound may lie centuries back, so a label's century cannot be assumed.
    if not time.has_century or not time.has_time:
        fault = "has no time of day" if time.has_century else "leaves out the century"
        raise ValueError(f"the {component} {fault}; {_ADVICE}")
    return to_minutes(time.value)


def _parse_period(cell: str) -> Period:
    if not (match := _PERIOD.fullmatch(cell)):
        raise ValueError("the duration is not written like 0Y0M3D0H0m")
    years, months, days, hours, minutes = map(int, match.groups())
    return Period(years, months, days * DAY + hours * HOUR + minutes)


def format_timeline_tsv(labels: Mapping[str, TimeLabel]) -> str:
    """Every line ends with a tab, as the authors' do."""
    return "".join("\t".join([event_id, *label_cells(label)]) + "\t\n" for event_id, label in labels.items())


def label_cells(label: TimeLabel) -> list[str]:
    """What `parse_label` reads."""
    return [*_point_cells(label.start), *_period_cells(label.duration), *_point_cells(label.end)]


def _point_cells(value: Bounded | None) -> list[str]:
    return [format_minutes(point, " ") for point in (value.mode, value.lower, value.upper)] if value else [""] * 3


def _period_cells(value: BoundedPeriod | None) -> list[str]:
    if not value:
        return [""] * 3
    return [
        f"{each.years}Y{each.months}M{each.minutes // DAY}D{each.minutes % DAY // HOUR}H{each.minutes % HOUR}m"
        for each in (value.mode, value.lower, value.upper)
    ]
