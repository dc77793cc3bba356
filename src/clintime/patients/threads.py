"""Sort the claims about one family of concepts into episodes, by going through them in the order of time."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from clintime.patients.boundaries import Boundary, distance, find_boundaries, find_witnesses
from clintime.patients.claims import Claim
from clintime.patients.clauses import Nature
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.courses import Course, course_of
from clintime.patients.kinship import can_be_same
from clintime.time.minutes import DAY, midnight

_LOOK_BACK = 12
"""How many earlier episodes a claim is compared with, which keeps a long history linear."""
_LATE_STOP = 90 * DAY
_STILL_IN_DOUBT = 60 * DAY
"""A diagnosis that is ruled out later than this after it was last heard of is another suspicion."""


@dataclass(slots=True, eq=False)
class Thread:
    """An episode in the making."""

    course: Course
    first: int
    """The first minute at which it is known to have been going on; likewise the last."""
    last: int
    claims: list[Claim] = field(default_factory=list)
    concepts: set[str] = field(default_factory=set)
    starts: list[Boundary] = field(default_factory=list)
    ends: list[Boundary] = field(default_factory=list)
    absence: Claim | None = None
    """The first word that it was over, with no date for the end."""
    planned_end: int | None = None
    previous: "Thread | None" = None
    following: "Thread | None" = None
    is_ruled_out: bool = False
    is_long_term: bool = False

    @property
    def is_closed(self) -> bool:
        return bool(self.ends or self.absence)

    def add(self, claims: list[Claim]) -> None:
        self.claims += claims
        for claim in claims:
            self.concepts.add(claim.concept)
            self.is_long_term |= self.course.may_be_long_term and _shows_long_term_use(claim)
            if claim.planned_end and not claim.is_repeated:
                self.planned_end = claim.planned_end.mode
            elif claim.length and not claim.is_repeated:
                self.planned_end = (claim.time.mode if claim.says == "began" else self.first) + claim.length

    def lasts_until(self, minute: int, claim: Claim) -> bool:
        """Whether it may still be going on then, if nothing has ended it."""
        if self.planned_end is not None and self.planned_end >= self.last:
            return minute <= self.planned_end + max((self.planned_end - self.first) // 2, 3 * DAY)
        is_one_stay = claim.writing.setting.admitted is not None and claim.writing.since <= self.last
        if self.is_long_term or (is_one_stay and self.course.silence >= 7 * DAY):
            return True
        return midnight(minute) - midnight(self.last) <= self.course.silence


def _shows_long_term_use(claim: Claim) -> bool:
    """A drug that is only heard of in hospital may have been given for a day."""
    setting = claim.writing.setting
    in_hospital = (
        setting.admitted is not None and not claim.writing.is_summary and claim.time.mode >= claim.writing.since
    )
    return claim.says in ("began", "present") and (
        claim.is_listed or (claim.is_explicit and not in_hospital) or claim.lag > 30 * DAY
    )


def _was_only_talked_of(thread: Thread) -> bool:
    """As when a drug is discussed at one visit, and a later note says when it was started."""
    is_vouched_for = any(claim.is_explicit or claim.says != "present" for claim in thread.claims[:_LOOK_BACK])
    return thread.course.may_be_long_term and not is_vouched_for


def find_threads(claims: list[Claim], nature: Nature, vocabulary: Vocabulary) -> list[Thread]:
    """`claims` are in the order in which they were written."""
    weaver = _Weaver(nature, vocabulary)
    fresh = [claim for claim in claims if not claim.original]
    for step in sorted(_steps(fresh, vocabulary), key=_order):
        weaver.take(step)
    weaver.attach([claim for claim in fresh if claim.says == "mentioned"])
    for claim in fresh:
        if claim.says == "ruled out":
            weaver.rule_out(claim)
    if len(fresh) < len(claims):
        thread_of = {id(claim): thread for thread in weaver.threads for claim in thread.claims}
        for claim in claims:
            if claim.original and (thread := thread_of.get(id(claim.original))):
                thread.claims.append(claim)
    return [thread for thread in weaver.threads if any(claim.event.is_fact for claim in thread.claims)]


def _steps(claims: list[Claim], vocabulary: Vocabulary) -> Iterator[Boundary]:
    starts, ends = (
        find_boundaries((one for one in claims if one.says == says), vocabulary) for says in ("began", "ended")
    )
    if claims and claims[0].nature != "treatment":
        find_witnesses(starts, claims, vocabulary)
    yield from (*starts, *ends)
    yield from (Boundary([claim]) for claim in claims if claim.says in ("present", "absent"))


def _order(step: Boundary) -> tuple[int, int, int]:
    """By day. On one day a start comes first and an end last, unless the start is a restart."""
    claim = step.claims[0]
    if step.witness:
        return midnight(step.witness.time.mode), 2, 0
    if claim.says == "began":
        is_restart = claim.nature == "treatment" and any(other.is_again for other in step.claims)
        return midnight(claim.time.mode), 3 if is_restart else 0, claim.time.mode
    if claim.says == "ended":
        return midnight(min(claim.time.upper, max(claim.writing.until, claim.time.mode))), 2, claim.time.mode
    return midnight(claim.time.mode), 1 if claim.says == "present" else 2, claim.time.mode


class _Weaver:
    def __init__(self, nature: Nature, vocabulary: Vocabulary) -> None:
        self.threads: list[Thread] = []
        """In the order of their first minutes."""
        self._nature, self._vocabulary = nature, vocabulary

    def take(self, step: Boundary) -> None:
        claim = step.claims[0]
        thread = self._latest(claim, len(self.threads))
        match claim.says:
            case "began":
                self._begin(step, thread)
            case "present":
                self._go_on(claim, thread)
            case "ended":
                self._end(step, thread)
            case _:
                self._be_over(claim, thread)

    def _begin(self, step: Boundary, thread: Thread | None) -> None:
        claim = step.claims[0]
        minute = (step.witness or claim).time.mode
        if step.witness:
            is_the_same = bool(thread and (thread.course.is_single or thread.last >= step.witness.writing.since))
        else:
            is_the_same = bool(thread and self._is_the_same_start(step, thread))
        if not thread or not is_the_same:
            thread = self._open(claim, minute, thread)
        thread.starts.append(step)
        thread.last = max(thread.last, minute)
        thread.add(step.claims)

    def _is_the_same_start(self, step: Boundary, thread: Thread) -> bool:
        claim, minute = step.claims[0], step.time.mode
        if thread.course.is_single:
            return True
        if thread.ends and thread.ends[0].time.mode > minute:
            return True
        is_again = any(other.is_again for other in step.claims)
        if self._nature == "treatment":
            if (
                claim.is_explicit
                and not is_again
                and _was_only_talked_of(thread)
                and minute - thread.last <= _LATE_STOP
            ):
                return True
            if thread.is_closed and not claim.is_explicit and not is_again and thread.lasts_until(minute, claim):
                return not thread.ends or distance(thread.ends[0].time, step.time) == 0
            has_begun_since = is_again and step.time.lower > thread.last - DAY and thread.first < minute - 2 * DAY
            return not thread.is_closed and not has_begun_since and thread.lasts_until(step.time.lower, claim)
        if step.time.width > 2 * DAY and thread.starts:
            return False  # Had it been a retelling of that start, it would have joined it.
        if is_again and minute - thread.first > min(thread.course.silence, 7 * DAY) and not self._was_told(thread):
            return False
        return (
            not thread.ends and thread.lasts_until(step.time.lower, claim) and not self._is_after_a_pause(step, thread)
        )

    @staticmethod
    def _was_told(thread: Thread) -> bool:
        """Whether "recurrent" was already said of it, so that saying it again starts nothing."""
        return any(claim.is_again for claim in thread.claims[:3])

    @staticmethod
    def _is_after_a_pause(step: Boundary, thread: Thread) -> bool:
        return bool(thread.absence and any(claim.is_explicit or claim.is_again for claim in step.claims))

    def _go_on(self, claim: Claim, thread: Thread | None) -> None:
        minute = claim.time.mode
        if thread and (thread.course.is_single or (not thread.is_closed and thread.lasts_until(minute, claim))):
            is_another = claim.is_again and self._nature == "illness" and not thread.course.is_single
            if not (is_another and thread.last < claim.writing.since - 7 * DAY and not self._was_told(thread)):
                if not (claim.is_repeated and thread.planned_end is not None and minute > thread.planned_end):
                    thread.last = max(thread.last, minute)
                thread.absence = None
                thread.add([claim])
                return
        if thread and not self._opens_another(claim, thread):
            if thread.absence and not thread.ends and self._nature == "illness" and thread.lasts_until(minute, claim):
                thread.absence, thread.last = None, minute  # It came and went.
            else:
                claim.says = "mentioned"
            thread.add([claim])
        else:
            self._open(claim, minute, thread).add([claim])

    def _opens_another(self, claim: Claim, thread: Thread) -> bool:
        """Whether an undated mention is of a new episode, and not a memory of the last."""
        if claim.is_repeated:
            return False
        is_near = thread.lasts_until(claim.time.mode, claim)
        told_by = thread.ends[0].claims if thread.ends else [thread.absence] if thread.absence else []
        if self._nature == "treatment":
            if any(other.writing is claim.writing for other in told_by) and not (
                claim.is_listed and claim.writing.is_summary
            ):
                return claim.is_again
            return claim.is_explicit or not (is_near or thread.is_long_term)
        if is_near:
            return claim.is_again and claim.is_new and not any(other.writing is claim.writing for other in told_by)
        start = claim.guessed_start
        in_hospital = claim.writing.setting.admitted is not None
        is_recent = bool(start and start.mode > thread.last and start.mode > claim.writing.since - 21 * DAY)
        return is_recent and (claim.is_new or in_hospital or thread.course.silence < 30 * DAY)

    def _end(self, step: Boundary, thread: Thread | None) -> None:
        claim = step.claims[0]
        if thread and thread.ends:
            # A second word of stopping is of the same stop, unless it names a far later day.
            is_new = claim.is_explicit and claim.lag > 0 and distance(thread.ends[0].time, step.time) > _LATE_STOP
            if not is_new or not claim.event.is_fact or thread.course.is_single:
                thread.ends.append(step)
                thread.add(step.claims)
                return
        elif thread and (thread.lasts_until(step.time.lower - _LATE_STOP, claim) or thread.course.may_be_long_term):
            thread.absence = None
            thread.ends.append(step)
            thread.add(step.claims)
            return
        if any(other.event.is_fact for other in step.claims):
            thread = self._open(claim, step.time.mode, thread)
            thread.ends.append(step)
            thread.add(step.claims)

    def _be_over(self, claim: Claim, thread: Thread | None) -> None:
        is_affirmed = thread and any(other.writing is claim.writing for other in islice(reversed(thread.claims), 8))
        if not thread or (
            claim.event.is_fact
            and not thread.is_closed
            and not thread.is_long_term
            and not thread.lasts_until(claim.time.mode - _LATE_STOP, claim)
            and claim.writing.is_summary
        ):
            if claim.event.is_fact:
                claim.says = "mentioned"
            return
        if not thread.is_closed and (claim.is_explicit or not (is_affirmed or thread.course.is_single)):
            thread.absence = claim
            thread.add([claim])
        elif claim.event.is_fact:
            thread.add([claim])

    def attach(self, claims: list[Claim]) -> None:
        """A mention with no time is of the latest episode, unless it is news of its own stay or day."""
        placed = {id(claim) for thread in self.threads for claim in thread.claims}
        for claim in claims:
            if id(claim) in placed:
                continue
            writing, start = claim.writing, claim.guessed_start
            thread = self._latest(claim, bisect_right(self.threads, writing.until + DAY, key=_first))
            if not thread or self._is_news(claim, thread):
                minute = min(start.mode, writing.until) if start else claim.time.mode
                thread = self._open(claim, minute, thread)
            thread.add([claim])

    def _is_news(self, claim: Claim, thread: Thread) -> bool:
        start, writing = claim.guessed_start, claim.writing
        if thread.course.is_single or claim.is_reference or claim.is_repeated or not start:
            return False
        if start.mode < writing.since - 7 * DAY or thread.last >= writing.since:
            return False
        if self._nature == "test":
            return True
        if self._nature == "procedure":
            return claim.is_new or thread.course.silence == 0
        if self._nature == "treatment":
            return not thread.is_long_term and not thread.lasts_until(writing.since, claim) and writing.is_summary
        is_near = not thread.is_closed and thread.lasts_until(writing.since, claim)
        return writing.is_summary and (claim.is_again or not is_near)

    def rule_out(self, claim: Claim) -> None:
        """Only what was still in doubt is taken back: "MI ruled out" leaves an infarct of years ago."""
        writing = claim.writing
        thread = self._latest(claim, bisect_right(self.threads, writing.until, key=_first))
        if not thread or claim.is_again or thread.ends:
            return
        affirming = [other for other in thread.claims if other.event.is_fact and not other.is_repeated]
        if any(
            other.writing.number >= writing.number and other.says != "ruled out" and other.writing is not writing
            for other in affirming
        ):
            return
        is_in_doubt = thread.first >= writing.since - _STILL_IN_DOUBT and not all(
            other.is_reference for other in affirming
        )
        if thread.course.is_single or is_in_doubt:
            thread.is_ruled_out = True
            thread.claims.append(claim)

    def _latest(self, claim: Claim, count: int) -> Thread | None:
        """The last of the first `count` threads that the claim can be about."""
        for thread in reversed(self.threads[max(count - _LOOK_BACK, 0) : count]):
            if all(can_be_same(self._vocabulary, claim.concept, concept) for concept in thread.concepts):
                return thread
        return None

    def _open(self, claim: Claim, minute: int, previous: Thread | None) -> Thread:
        thread = Thread(course_of(claim, self._nature, self._vocabulary), minute, minute, previous=previous)
        if previous and not previous.following:
            previous.following = thread
        self.threads.insert(bisect_right(self.threads, minute, key=_first), thread)
        return thread


def _first(thread: Thread) -> int:
    return thread.first
