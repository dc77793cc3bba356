"""Walk through a note, asking a chooser for each anchor and working out the dates that follow."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from clintime.anchoring.arithmetic import ImpossibleDateError, Setting, absolute_value, full_year, relative_value
from clintime.anchoring.document import Anchor, Document
from clintime.anchoring.operations import Operation
from clintime.anchoring.tense import Tense
from clintime.expressions.forms import When
from clintime.notes.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN
from clintime.time.amount import SAME_DAY, Amount
from clintime.time.moment import Moment

_PLANS_REACH_YEARS = 5
_HISTORY_TO_STAY_YEARS = 80
_LONGEST_WAIT = 4
_LONGEST_CYCLE = 200
_LATEST_BIRTH_YEAR = 2030


@dataclass(frozen=True, slots=True)
class Choice:
    anchor: Anchor
    setting: Setting = field(default_factory=Setting)
    shift: Amount = SAME_DAY
    """For an operation: how far it lies from its anchor."""
    confidence: float | None = None


Chooser = Callable[["Resolution", int | Operation], Choice | None]


class Resolution:
    """A chooser sees what is settled so far: absolute dates, the note's dates, and what came earlier."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.choices: dict[int | Operation, Choice] = {}
        self.impossible: set[int | Operation] = set()
        self._moments: dict[int | Operation, Moment] = {}
        self._resolve_absolute_dates()
        self._resolve_yearless_note_dates()

    def moment(self, node: Anchor | None) -> Moment | None:
        if isinstance(node, str):
            return self.document.given.get(node) or self.moment(self.document.roles.get(node))
        return None if node is None else self._moments.get(node)

    def run(self, choose: Chooser) -> "Resolution":
        document = self.document
        relative = [
            index for index, when in document.points.items() if not when.is_absolute and index not in self.choices
        ]
        # An operation takes its date from its sentence, so it comes after that sentence's dates.
        order: list[tuple[int, int | Operation]] = [(document.span(index)[0], index) for index in relative]
        order += [(document.layout.sentence(operation.span[0])[1] - 1, operation) for operation in document.operations]
        waiting = set(relative)
        for _, node in sorted(order, key=lambda entry: entry[0]):
            choice = None if node in self.choices else choose(self, node)
            ahead = choice.anchor if choice else None
            if isinstance(ahead, int) and ahead in waiting and ahead not in self.choices and ahead != node:
                # "5 a.m. on POD 2": the anchor stands later, and what follows needs both dates.
                self._accept(ahead, choose(self, ahead))
            self._accept(node, choice)
        for _ in range(_LONGEST_WAIT):
            # Some wait for a date that comes later in the text, such as "discharged on POD 5".
            for node, choice in self.choices.items():
                if node not in self._moments:
                    self.settle(node, choice)
        return self

    def _accept(self, node: int | Operation, choice: Choice | None) -> None:
        if choice and not self.depends_on(choice.anchor, node):
            self.settle(node, choice)

    def settle(self, node: int | Operation, choice: Choice) -> None:
        self.choices[node] = choice
        try:
            moment = self._value(node, choice)
        except ImpossibleDateError:
            self.impossible.add(node)
            return
        if moment:
            self._moments[node] = moment

    def trial(self, node: int | Operation, choice: Choice) -> Moment | None:
        """The value that a choice would give."""
        try:
            return self._value(node, choice)
        except ImpossibleDateError:
            return None

    def _value(self, node: int | Operation, choice: Choice) -> Moment | None:
        anchor = self.moment(choice.anchor)
        if anchor is None:
            return None
        if isinstance(node, Operation):
            return (
                relative_value(When(offset=choice.shift), anchor, self.document.params, Setting())
                if choice.shift.number
                else anchor
            )
        return relative_value(self.document.points[node], anchor, self.document.params, choice.setting)

    def depends_on(self, anchor: Anchor | None, node: int | Operation) -> bool:
        """Whether anchoring the node there would close a cycle."""
        for _ in range(_LONGEST_CYCLE):
            if isinstance(anchor, str):
                anchor = None if anchor in self.document.given else self.document.roles.get(anchor)
            if anchor is None or anchor == node:
                return anchor is not None
            anchor = self.choices[anchor].anchor if anchor in self.choices else None
        return False

    def _resolve_absolute_dates(self) -> None:
        document = self.document
        stay_year = self._stay_year()
        for index, when in document.points.items():
            latest = stay_year
            if stay_year and when.year is not None and when.year < 100 and index != document.roles.get(BIRTH):
                latest = stay_year + (_PLANS_REACH_YEARS if document.tense(index) is not Tense.PAST else 1)
            elif not stay_year and index == document.roles.get(BIRTH):
                latest = _LATEST_BIRTH_YEAR
            try:
                if moment := absolute_value(when, latest):
                    self._moments[index] = moment
                elif when.month and when.day is not None:
                    absolute_value(replace(when, year=2000), None)  # A leap year: only the truly impossible fail.
            except ImpossibleDateError:
                self.impossible.add(index)

    def _stay_year(self) -> int | None:
        """The year of the note, from which two-digit years take their century."""
        document = self.document
        if document.given:
            return max(moment.datetime.year for moment in document.given.values())
        stated = [document.points[document.roles[role]].year for role in NOTE_DATES if role in document.roles]
        written_out = max(
            (when.year for when in document.points.values() if when.year and when.year >= 100), default=None
        )
        latest = written_out and written_out + _HISTORY_TO_STAY_YEARS
        if any(year and year >= 100 for year in stated):
            return max(year for year in stated if year)
        return max((full_year(year, latest) for year in stated if year is not None), default=None)

    def _resolve_yearless_note_dates(self) -> None:
        """ "Admitted 12/28, discharged 1/3/20": one of the note's dates completes another."""
        sources = {ADMISSION: (DISCHARGE, WRITTEN), DISCHARGE: (ADMISSION, WRITTEN), WRITTEN: (DISCHARGE, ADMISSION)}
        for role, others in sources.items():
            index = self.document.roles.get(role)
            if index is None or self.document.points[index].is_absolute or self.document.points[index].month is None:
                continue
            source = next((other for other in (role, *others) if self.moment(other)), None)
            if source:
                later = NOTE_DATES.index(role) > NOTE_DATES.index(source)
                self.settle(index, Choice(source, Setting(Tense.FUTURE if later else Tense.PAST)))
