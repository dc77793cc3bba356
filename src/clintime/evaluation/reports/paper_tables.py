"""Every number in the two papers' tables, as printed, with where ours is found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from clintime.evaluation.measures.timelines import COLUMNS

TIMELINE_LABELS = "the public timeline labels (the `open` profile)"
I2B2 = "i2b2 text (the `paper` profile)"
RI_2020 = "i2b2 text and the 2020 RI-timex labels"
RI_2015 = "i2b2 text and the 2015 RI-timex table"


@dataclass(frozen=True, slots=True)
class Cell:
    name: str
    paper: str
    file: str | None
    """The metrics file's stem; None for a number that the paper itself quotes."""
    path: str
    """The dotted key under a convention."""
    needs: str
    is_count: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    cells: Sequence[Cell]
    remark: str = ""


def _grid(
    file: str | None,
    needs: str,
    path: str,
    columns: Mapping[str, str],
    rows: Mapping[tuple[str, str], str],
    is_count: bool = False,
) -> Iterator[Cell]:
    """Rows are (label, key) with their printed values; a dash is an empty cell."""
    for (row, row_key), values in rows.items():
        for (column, column_key), value in zip(columns.items(), values.split(), strict=True):
            if value != "-":
                yield Cell(
                    f"{row}, {column}", value, file, path.format(row=row_key, column=column_key), needs, is_count
                )


_MEASURES = {name: key for name, key in COLUMNS.items() if key != "tlinks"}
_PARTS = {
    f"{component} {symbol}": f"{component}.{part}"
    for component in ("start", "end", "duration")
    for symbol, part in (("μ", "mode"), ("σl", "left"), ("σr", "right"))
}
_TABLE_II = {
    "hours": "0 67 0 0 66 0 63 66 43",
    "days": "0 16 70 0 16 68 17 19 36",
    "weeks": "0 6 13 0 6 14 7 3 7",
    "months": "0 6 6 0 6 6 7 6 5",
    "years": "0 3 6 0 3 5 4 3 4",
    "decades": "100 3 5 100 4 6 3 3 5",
}
# Each row, then the same for the events that TimeML already bounds.
_RAW = ("42 39 32 65 63 60 82 74 77", "46 42 36 70 65 71 87 80 81")
_COARSE = ("60 54 59 88 86 87 82 74 77", "61 56 65 84 83 88 87 80 81")
_TABLE_IV = {
    ("TL2ATL", "tl2atl"): ("- - - 13 15 30 52 49 68", "- - - 9 11 40 53 55 67"),
    ("D-LSTM", "dlstm"): ("- - 11 - - 97 - - -", "- - 13 - - 97 - - -"),
    ("ATLM-CNN-GloVe", "atlm-cnn-glove"): ("36 35 13 67 65 97 62 59 55", "42 38 14 62 62 97 61 61 59"),
    ("ATLM-CNN-ELMo", "atlm-cnn-contextual"): ("48 39 30 83 72 91 56 62 59", "56 45 36 81 73 93 66 67 63"),
    ("ATLM-LSTM-GloVe", "atlm-lstm-glove"): ("44 42 9 79 75 96 57 62 56", "53 47 11 79 74 94 67 64 59"),
    ("ATLM-LSTM-ELMo", "atlm-lstm-contextual"): ("37 29 47 44 75 78 67 65 60", "37 30 51 32 75 76 71 65 62"),
}
_NOT_IN_THE_PAPER = ("constant", "nearest-date", "joint")


def _agreement_row(label: str, key: str, values: tuple[str, str]) -> Iterator[Cell]:
    *text_free, links = values[0].split()
    yield from _grid("agreement", TIMELINE_LABELS, "{row}.{column}", _MEASURES, {(label, key): " ".join(text_free)})
    yield Cell(f"{label}, P^tl", links, "agreement-with-text", f"{key}.tlinks", I2B2)
    yield from _grid(
        "agreement-with-text", I2B2, "{row}.bounded.{column}", COLUMNS, {(f"{label} (bounded)", key): values[1]}
    )


def _table_iv() -> Iterator[Cell]:
    yield from _agreement_row("IAA", "coarse", _COARSE)
    for (label, model), (everything, bounded) in _TABLE_IV.items():
        yield from _grid(model, I2B2, "test.{column}", COLUMNS, {(label, ""): everything})
        yield from _grid(model, I2B2, "test.bounded.{column}", COLUMNS, {(f"{label} (bounded)", ""): bounded})
    for model in _NOT_IN_THE_PAPER:
        for label, path in ((f"`{model}`", "test"), (f"`{model}` (bounded)", "test.bounded")):
            yield from (Cell(f"{label}, {name}", "", model, f"{path}.{key}", I2B2) for name, key in COLUMNS.items())


_CLASSES = {"A": "admission", "D": "discharge", "PT": "previous", "PAT": "previous_absolute"}
_RELATIONS = {"Before": "before", "Equal": "equal", "After": "after"}
_SVM_COLUMNS = {
    f"{label} {phase}": f"{key}.{split}"
    for label, key in (_CLASSES | _RELATIONS).items()
    for phase, split in (("CV", "cv"), ("test", "test"))
}
_SVM_ROWS = (("Precision", "precision"), ("Recall", "recall"), ("F", "f1"), ("Accuracy", "accuracy"))
_TABLE_7A = (
    "76.7 80.4 82.2 63.6 71.5 75.0 69.5 74.3 90.5 100 78.1 82.8 85.5 86.5",
    "82.6 86.0 60.6 50.0 70.8 55.3 70.5 78.8 66.7 50 72.6 87.7 83.7 88.9",
    "79.4 83.1 68.8 56.0 70.8 63.6 69.4 76.5 76.0 66.7 74.3 84.2 84.1 87.7",
    "- 79.5 - 84.9 - 67.1 - 78.1 - 94.5 - 87.7 - 87.7",
)
_TABLE_7B = (
    "77.7 81.1 75.3 81.6 93.8 84.2 82.7 77.2 87.9 86.0 82.4 74.7 84.3 84.7",
    "73.7 79.2 64.8 44.4 80.0 82.5 76.6 83.6 63.6 56.5 78.4 80.4 84.1 78.4",
    "74.5 80.1 68.2 57.5 86.2 83.3 78.7 80.3 72.3 69.2 80.0 77.4 84.0 81.4",
    "- 80.4 - 88.4 - 90.0 - 85.3 - 92.1 - 81.8 - 84.1",
)
_PAIR_LABELS = {"Is anchor": "anchor"} | _RELATIONS
_BERT = {
    ("Validation", "validation"): ("85.2 85.0 86.5 83.0 85.5", "88.2 94.4 81.0 86.1 86.7", "86.7 89.4 83.7 84.5 85.8"),
    ("Test", "test"): ("34.0 35.4 29.4 29.4 32.2", "76.2 60.5 57.2 72.1 70.3", "47.0 44.6 39.2 41.8 44.1"),
    ("Oversampled test", "oversampled_test"): (
        "70.6 70.0 62.1 62.3 67.0",
        "73.0 49.1 56.8 71.5 67.5",
        "71.7 57.7 59.4 66.6 67.2",
    ),
}
_TABLE_5 = {
    "A": "admission",
    "D": "discharge",
    "PAT": "previous_absolute",
    "PT": "previous",
    "Other": "other",
    "None": "none",
    "Sum": "sum",
}
_TABLE_5_SHARES = "45.0 16.4 24.2 15.2 7.1 1.5 -"
_TABLE_6 = _RELATIONS | {"None": "none", "Total": "sum"}
_TABLE_6_SHARES = "13.7 40.8 43.8 1.5 100"

ANCHOR_SHARES = {
    key: float(value) / 100 for key, value in zip(_TABLE_5.values(), _TABLE_5_SHARES.split()[:-1], strict=False)
}
RELATION_SHARES = {
    key: float(value) / 100 for key, value in zip(_TABLE_6.values(), _TABLE_6_SHARES.split()[:-1], strict=False)
}


def _by_split(*values: str) -> dict[tuple[str, str], str]:
    return dict(zip((("Training", "train"), ("Test", "test"), ("Total", "total")), values, strict=True))


def _pair_counts(*values: str) -> list[Cell]:
    rows = dict(zip((("Training", "train"), *_BERT), values, strict=False))
    return list(_grid("pairs", RI_2020, "{row}.{column}", _PAIR_LABELS | {"Total": "total"}, rows, is_count=True))


def _bert(splits: int) -> list[Cell]:
    return [
        cell
        for (label, split), lines in list(_BERT.items())[:splits]
        for (measure, key), line in zip(_SVM_ROWS, lines, strict=False)
        for cell in _grid(
            "bert-pair",
            RI_2020,
            f"{split}.{{column}}.{key}",
            _PAIR_LABELS | {"Avg": "micro"},
            {(f"{label} {measure}", ""): line},
        )
    ]


def _distribution(kind: str, columns: Mapping[str, str], counts: str, shares: str) -> list[Cell]:
    path = f"2020.{kind}.{{row}}.{{column}}"
    return [
        *_grid("anchors", RI_2020, path, columns, {("n", "count"): counts}, is_count=True),
        *_grid("anchors", RI_2020, path, columns, {("%", "share"): shares}),
    ]


TIMELINE_TABLES = [
    Table(
        "Table I: size of the corpus",
        list(
            _grid(
                "labels",
                TIMELINE_LABELS,
                "counts.{row}.{column}",
                {"all": "all", "multiply annotated": "shared"},
                {("Documents", "documents"): "169 37", ("Events", "events"): "12882 2451"},
                is_count=True,
            )
        ),
    ),
    Table(
        "Table II: orders of magnitude (%)",
        list(
            _grid(
                "labels",
                TIMELINE_LABELS,
                "magnitudes.{column}.{row}",
                _PARTS,
                {(name, name): line for name, line in _TABLE_II.items()},
            )
        ),
    ),
    Table(
        "Table III: agreement (%)",
        [*_agreement_row("I", "raw", _RAW), *_agreement_row("II", "coarse", _COARSE)],
        "Row I is raw, and row II coarsened.",
    ),
    Table(
        "Table IV: systems (%)",
        list(_table_iv()),
        "The last three models are not in the paper; on its own labels a constant matches its best duration scores. "
        "The ELMo rows use whichever contextual encoder the model's metrics name. "
        "timelines.md has this table as a grid, with its t-tests.",
    ),
]
ANCHORING_TABLES = [
    Table(
        "Table 1: anchors, 2015",
        list(
            _grid(
                "anchors",
                RI_2015,
                "2015.{row}.anchors.{column}",
                _CLASSES | {"Other": "other", "Sum": "sum"},
                _by_split("246 81 143 118 6 594", "43 14 27 21 1 106", "289 95 170 139 7 700"),
                is_count=True,
            )
        ),
    ),
    Table(
        "Table 2: relations, 2015",
        list(
            _grid(
                "anchors",
                RI_2015,
                "2015.{row}.relations.{column}",
                _RELATIONS | {"None": "none", "Sum": "sum"},
                _by_split("51 169 185 6 411", "8 28 36 1 73", "59 197 221 7 484"),
                is_count=True,
            )
        ),
    ),
    Table(
        "Table 3: labels of the pairs",
        _pair_counts("1086 138 459 452 4222", "255 36 111 108 1094", "501 76 199 226 8474"),
        "The printed 1086 should be 1049, as in Table 11.",
    ),
    Table(
        "Table 4: agreement on anchors (%)",
        list(
            _grid(
                "anchors",
                "two annotators' MAE files",
                "agreement.{column}.{row}",
                {batch: batch for batch in ("B1", "B2", "B3", "B4")},
                {("Strict", "strict"): "78 83 43 60", ("Relaxed", "relaxed"): "80 100 49 76"},
            )
        ),
    ),
    Table("Table 5: anchors, 2020", _distribution("anchors", _TABLE_5, "523 191 281 177 83 18 1273", _TABLE_5_SHARES)),
    Table("Table 6: relations, 2020", _distribution("relations", _TABLE_6, "161 476 512 18 1167", _TABLE_6_SHARES)),
    Table(
        "Table 7a: SVM, 2015 (%)",
        list(_grid("svm", RI_2015, "2015.{column}.{row}", _SVM_COLUMNS, dict(zip(_SVM_ROWS, _TABLE_7A, strict=True)))),
        "The PT and PAT columns rest on a label bug, which `published` repeats. Equal's test recall should be 85.7.",
    ),
    Table(
        "Table 7b: SVM, 2020 (%)",
        list(_grid("svm", RI_2020, "2020.{column}.{row}", _SVM_COLUMNS, dict(zip(_SVM_ROWS, _TABLE_7B, strict=True)))),
        "The same bug applies. Before's test F should be 68.2.",
    ),
    Table(
        "Table 8: accuracy in Sun et al. 2015 (%)",
        list(_grid(None, "", "", _CLASSES | _RELATIONS, {("Accuracy", ""): "77.56 92.47 68.91 75.16 93.4 81.4 92.1"})),
    ),
    Table(
        "Table 9: BERT (%)",
        _bert(2),
        "Avg is a micro average. Equal's test precision should be 29.8, and the validation Avg precision 85.0.",
    ),
    Table("Table 10: BERT, with the oversampled test set (%)", _bert(3)),
    Table(
        "Table 11: labels of the pairs",
        _pair_counts("1049 138 459 452 4222", "255 36 111 108 1094", "501 76 199 226 8474", "1086 185 419 482 8474"),
    ),
]
