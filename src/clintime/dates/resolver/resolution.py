"""Walk through a note, asking a chooser for each anchor and working out the dates that follow."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from clintime.dates.context import Anchor, DateContext, Node
from clintime.dates.grammar.forms import When
from clintime.dates.operations import Operation
from clintime.dates.resolver.arithmetic import (
    CALENDAR,
    ImpossibleDateError,
    Setting,
    absolute_value,
    full_year,
    offset_of,
    relative_value,
)
from clintime.dates.tense import Tense, is_a_plan
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN
from clintime.time.amount import SAME_DAY, Amount
from clintime.time.minutes import DAY
from clintime.time.moment import Moment

_YEARS_AHEAD = {Tense.PAST: 1, Tense.NEUTRAL: 5, Tense.FUTURE: 15}
"""A two-digit year lies at most so far after the note's, and else in the century before."""
_HISTORY_TO_STAY_YEARS = 80
"""A two-digit year of the note itself lies at most so far after the latest year that is written in full."""
_LATEST_BIRTH_YEAR = 2030
_LONGEST_LIFE, _SHORTEST_WINDOW, _LATEST_LIKELY_YEAR = 105, 60, 2039
_EXTRA_PASSES = 4
_LONGEST_LOOK_AHEAD = 3
"""How many anchors in a row may each stand later in the text than what counts from them."""
_FOLLOW_UP_WITHIN, _SAME_EPISODE_WITHIN = 200 * DAY, 60 * DAY
_PLAIN_SETTING = Setting()


@dataclass(frozen=True, slots=True)
class Choice:
    anchor: Anchor
    setting: Setting = _PLAIN_SETTING
    shift: Amount = SAME_DAY
    """For an operation: how far it lies from its anchor."""


Chooser = Callable[["Resolution", Node], Choice | None]


class Resolution:
    """A chooser sees what is settled so far: absolute dates, the note's dates, and what came earlier."""

    def __init__(self, context: DateContext) -> None:
        self.context = context
        self.choices: dict[Node, Choice] = {}
        self.impossible: set[Node] = set()
        self._moments: dict[Node | None, Moment] = {}
        self._elapsed: dict[Node, int] = {}
        self._asked: set[Node] = set()
        self._anchors: set[Node] = set()
        self._shortcuts: dict[Node, Node | None] = {}
        self._given = context.given | ({BIRTH: context.born} if context.born else {})
        self._clocks: dict[str, int] = {}
        self._resolve_absolute_dates()
        self._resolve_yearless_note_dates()
        self._follow_todays_count()
        self._clocks = self._stated_clocks() | context.given_clocks

    def moment(self, node: Anchor | None) -> Moment | None:
        """Its date so far, to the minute where a clock time is known."""
        if not isinstance(node, str):
            return self._moments.get(node)
        moment = self._given.get(node) or self._moments.get(self.context.roles.get(node))
        return moment.at(self._clocks[node]) if moment and node in self._clocks else moment

    def elapsed(self, node: Anchor) -> int | None:
        """Roughly how many minutes after the admission it lies, with or without a calendar."""
        moment, admitted = self.moment(node), self.moment(ADMISSION) or self.moment(self.context.presentation)
        if moment and admitted:
            return moment.day.point - admitted.day.point if moment.order(admitted) else 0
        return (0 if node != DISCHARGE else DAY) if isinstance(node, str) else self._elapsed.get(node)

    def run(self, choose: Chooser) -> "Resolution":
        context = self.context
        order: list[tuple[int, Node]] = [(context.span(index)[0], index) for index in context.points]
        # An operation takes its date from its sentence, so it comes after that sentence's dates.
        order += [(context.layout.sentence(operation.span[0])[1] - 1, operation) for operation in context.operations]
        for _, node in sorted(order, key=lambda entry: entry[0]):
            self._ask(node, choose, _LONGEST_LOOK_AHEAD)
        for _ in range(_EXTRA_PASSES):
            # Some wait for a date that comes later in the text, such as "discharged on POD 5".
            for node, choice in self.choices.items():
                if node not in self._moments:
                    self._settle(node, choice)
        return self

    def _ask(self, node: Node, choose: Chooser, depth: int) -> None:
        if (
            node in self._asked
            or node in self.choices
            or (isinstance(node, int) and self.context.points[node].is_absolute)
        ):
            return
        self._asked.add(node)
        choice = choose(self, node)
        if choice and not self.depends_on(choice.anchor, node):
            self._settle(node, choice)
            if depth and not isinstance(choice.anchor, str):
                # "5 a.m. on POD 2": the anchor stands later, and what follows needs both dates.
                self._ask(choice.anchor, choose, depth - 1)
                self._settle(node, choice)

    def _settle(self, node: Node, choice: Choice) -> None:
        self.choices[node] = choice
        if (source := self.mention_of(choice.anchor)) is not None:
            self._anchors.add(source)
        if self.context.genre.counts_from_presentation and (base := self.elapsed(choice.anchor)) is not None:
            offset = choice.shift if isinstance(node, Operation) else self.context.points[node].offset
            self._elapsed[node] = base + (offset.minutes if offset and not choice.setting.is_today else 0)
        try:
            moment = self._value(node, choice, self.moment(choice.anchor))
        except ImpossibleDateError:
            self.impossible.add(node)
            return
        if moment:
            self._moments[node] = moment

    def trial(self, node: Node, choice: Choice, anchor: Moment | None) -> Moment | None:
        """The value that a choice would give, if its anchor had this date."""
        try:
            return self._value(node, choice, anchor)
        except ImpossibleDateError:
            return None

    def _value(self, node: Node, choice: Choice, anchor: Moment | None) -> Moment | None:
        if anchor is None:
            return None
        if isinstance(node, Operation) and not choice.shift.number:
            # An operation on the day of admission did not happen at the minute of admission.
            return anchor.day if isinstance(choice.anchor, str) else anchor
        when = When(offset=choice.shift) if isinstance(node, Operation) else self.context.points[node]
        return relative_value(when, anchor, self.context.params, choice.setting, choice.anchor)

    def mention_of(self, anchor: Anchor) -> Node | None:
        """The node that gives an anchor its date; None for a date that the user gave or nobody states."""
        if isinstance(anchor, str):
            return None if anchor in self.context.given or anchor == BIRTH else self.context.roles.get(anchor)
        return anchor

    def is_an_anchor(self, node: Node) -> bool:
        return node in self._anchors

    def depends_on(self, anchor: Anchor, node: Node) -> bool:
        """Whether anchoring the node, which has no anchor yet, there would close a cycle."""
        source = self.mention_of(anchor)
        # Only a node that something already counts from can close a longer one.
        return source == node or (node in self._anchors and self._root(source) == node)

    def _root(self, node: Node | None) -> Node | None:
        """Where its chain of anchors ends so far. Shortcuts are kept, since a chain can be as long as the note."""
        path = []
        while node is not None and node in self.choices:
            path.append(node)
            node = self._shortcuts[node] if node in self._shortcuts else self.mention_of(self.choices[node].anchor)
        self._shortcuts.update(dict.fromkeys(path, node))
        return node

    def _resolve_absolute_dates(self) -> None:
        context = self.context
        stay_year = self._stay_year()
        for index, when in context.points.items():
            if index == context.roles.get(BIRTH):
                latest: int | None = context.born.datetime.year + 1 if context.born else stay_year or _LATEST_BIRTH_YEAR
            else:
                is_short = when.year is not None and when.year < 100
                latest = (
                    stay_year + _YEARS_AHEAD[context.tense(index)]
                    if stay_year and is_short
                    else self._last_year_of_life()
                )
            try:
                if moment := absolute_value(when, latest):
                    self._moments[index] = moment
                elif when.month and when.day is not None and not (1 <= when.month <= 12 and 1 <= when.day <= 28):
                    absolute_value(replace(when, year=2000), None)  # A leap year: only the truly impossible fail.
            except ImpossibleDateError:
                self.impossible.add(index)

    def _stay_year(self) -> int | None:
        """The year of the note, from which two-digit years take their century."""
        context = self.context
        if context.given:
            return max(moment.datetime.year for moment in context.given.values())
        stated = [context.points[context.roles[role]].year for role in NOTE_DATES if role in context.roles]
        if any(year and year >= 100 for year in stated):
            return max(year for year in stated if year)
        written_out = max(
            (when.year for when in context.points.values() if when.year and when.year >= 100), default=None
        )
        latest = written_out + _HISTORY_TO_STAY_YEARS if written_out else self._last_year_of_life()
        return max((full_year(year, latest) for year in stated if year is not None), default=None)

    def _last_year_of_life(self) -> int | None:
        """With only the birth known, "45" is 1945 for a patient born in 1920 and "15" is 2015 for one born in 2020."""
        if not self.context.born:
            return None
        year = self.context.born.datetime.year
        return max(min(year + _LONGEST_LIFE, _LATEST_LIKELY_YEAR), year + _SHORTEST_WINDOW)

    def _follow_todays_count(self) -> None:
        """A progress note's "HD 5" gives the admission from the note's day, or the reverse."""
        context, count = self.context, self.context.todays_count
        if count is None or not (days := offset_of(context.points[count], context.params, Setting(), ADMISSION)):
            return
        written, admitted = self.moment(WRITTEN), self.moment(ADMISSION)
        if written and written.point - days.minutes in CALENDAR:
            self._given.setdefault(ADMISSION, written.shifted(days.times(-1)))
        is_undated = not (context.states(WRITTEN) or context.is_summary or context.starts_at_admission)
        if admitted and is_undated and admitted.point + days.minutes in CALENDAR:
            self._given[WRITTEN] = admitted.shifted(days)

    def _stated_clocks(self) -> dict[str, int]:
        """The text's clock times for the note's dates, unless the user gave another day than the text."""
        context, clocks = self.context, {}
        for role in NOTE_DATES:
            stated, given = self._moments.get(context.roles.get(role)), context.given.get(role)
            if stated and given and stated.order(given):
                continue
            for index in (context.clock_roles.get(role), context.roles.get(role)):
                if index is not None and (clock := context.points[index].clock) is not None:
                    clocks[role] = clock
        return clocks

    def _resolve_yearless_note_dates(self) -> None:
        """ "Admitted 12/28, discharged 1/3/20": one of the note's dates completes another."""
        sources = {ADMISSION: (DISCHARGE, WRITTEN), DISCHARGE: (ADMISSION, WRITTEN), WRITTEN: (DISCHARGE, ADMISSION)}
        for role, others in sources.items():
            index = self.context.roles.get(role)
            if index is None or self.context.points[index].is_absolute or self.context.points[index].month is None:
                continue
            if source := next((other for other in (role, *others) if self.moment(other)), None):
                is_later = NOTE_DATES.index(role) > NOTE_DATES.index(source)
                self._settle(index, Choice(source, Setting(Tense.FUTURE if is_later else Tense.PAST)))
            elif choice := self.by_the_latest_date(index):
                self._settle(index, choice)

    def by_the_latest_date(self, index: int) -> Choice | None:
        """ "Admitted on June 3 ... will follow up on June 24, 2022": the year, where no date of the note has one."""
        context = self.context
        if self._latest_date is None or context.genre.counts_from_presentation:
            return None
        latest, source = self._moments[self._latest_date], self._latest_date
        is_before = is_a_plan(context.layout, context.span(source)) and not is_a_plan(
            context.layout, context.span(index)
        )
        choice = Choice(source, Setting(Tense.PAST, is_strict=True) if is_before else Setting())
        moment, reach = self.trial(index, choice, latest), _FOLLOW_UP_WITHIN if is_before else _SAME_EPISODE_WITHIN
        return choice if moment and abs(moment.point - latest.point) <= reach else None

    @cached_property
    def _latest_date(self) -> int | None:
        """The latest full date outside the history."""
        context = self.context
        dates = {
            index: moment.point
            for index, when in context.points.items()
            if when.year is not None and (moment := self._moments.get(index)) and moment.has_day
            if index != context.roles.get(BIRTH) and context.phase(index) not in (Phase.HISTORY, Phase.BACKGROUND)
        }
        return max(dates, key=dates.__getitem__, default=None)
