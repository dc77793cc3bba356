"""The stretch of a sentence that each trigger governs, in the manner of the ConText algorithm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clintime.document.note import Event, Span
from clintime.timelines.assertions.cues import Rule
from clintime.timelines.assertions.phrases import Sentence

_CONJUNCTIONS = ("and", "or", "nor")


@dataclass(frozen=True)
class Cue:
    """A rule's phrase, as word indexes in its sentence."""

    start: int
    end: int
    rule: Rule
    rank: int
    """The rule's place in its topic. Where scopes overlap, the later rule decides."""


@dataclass(frozen=True)
class Scope:
    cue: Cue
    span: Span
    """The words that are governed, the trigger's own included."""
    trigger: Span

    def covers(self, event: Event) -> bool:
        """An event may take in the trigger, as "maternal fever" and "penicillin allergy" do."""
        rule, (start, end) = self.cue.rule, event.span
        if not rule.takes(event):
            return False
        # The word "allergy" is no allergen, and "rule out" is in no doubt; but "died" is the relative's own event.
        is_the_trigger = self.trigger[0] <= start and end <= self.trigger[1]
        if is_the_trigger and rule.sets and "subject" not in rule.sets and rule.reach != "phrase":
            return False
        return start < self.span[1] and self.span[0] < end


def scopes_in(sentence: Sentence, previous: Sentence | None, rules: Sequence[Rule]) -> Iterator[Scope]:
    """In the order in which they apply."""
    cues = _cues(sentence, previous, rules)
    for cue in sorted(cues, key=lambda cue: cue.rank):
        start, end = cue.start, cue.end
        if cue.rule.direction in ("terminate", "pseudo"):
            continue
        if cue.rule.direction != "backward":
            end = _forward_end(sentence, cue, cues)
        if cue.rule.direction != "forward":
            start = _backward_start(sentence, cue, cues)
        trigger = (sentence.offset(cue.start), sentence.spans[cue.end - 1][1])
        yield Scope(cue, (sentence.offset(start), sentence.spans[end - 1][1]), trigger)


def _cues(sentence: Sentence, previous: Sentence | None, rules: Sequence[Rule]) -> list[Cue]:
    """Of phrases that overlap the leftmost wins, then the longest, then that of the later rule."""
    found = [
        Cue(start, end, rule, rank)
        for rank, rule in enumerate(rules)
        if not rule.phrases.telltales.isdisjoint(sentence.vocabulary)
        for start, end in rule.phrases.longest(sentence)
        if _follows(rule, previous)
    ]
    cues: list[Cue] = []
    for cue in sorted(found, key=lambda cue: (cue.start, -cue.end, -cue.rank)):
        if not cues or cue.start >= cues[-1].end:
            cues.append(cue)
    return cues


def _follows(rule: Rule, previous: Sentence | None) -> bool:
    if rule.after and not (previous and rule.after.occur_in(previous)):
        return False
    return not (rule.not_after and previous and rule.not_after.occur_in(previous))


def _forward_end(sentence: Sentence, cue: Cue, cues: Sequence[Cue]) -> int:
    rule, words = cue.rule, sentence.words
    if rule.reach in ("phrase", "adjacent"):
        return min(cue.end + (rule.reach == "adjacent"), len(words))
    stoppers = ("terminate",) if rule.direction == "sentence" else ("terminate", "forward")
    stops = [other.start for other in cues if other.rule.direction in stoppers and not other.rule.only_in_scope]
    stops += [match.start for match in rule.until.find(sentence)] if rule.until else []
    limit = min((stop for stop in stops if stop >= cue.end), default=len(words))
    # A trigger in brackets governs only what is in them: "asthma (mother has eczema) and cough".
    depth = 0
    last_or = max((at for at in range(cue.end, limit) if words[at] == "or"), default=cue.end)
    for at in range(cue.end, limit):
        depth += (words[at] == "(") - (words[at] == ")")
        is_closed = depth < 0 and rule.direction == "forward" and "(" in words[: cue.end]
        if is_closed or (rule.reach == "item" and depth <= 0 and words[at] == "," and at > last_or):
            return at
    return limit


def _backward_start(sentence: Sentence, cue: Cue, cues: Sequence[Cue]) -> int:
    rule, words = cue.rule, sentence.words
    if rule.reach in ("phrase", "adjacent"):
        return max(cue.start - (rule.reach == "adjacent"), 0)
    terminators = [other.end for other in cues if other.rule.direction == "terminate" and other.end <= cue.start]
    if rule.direction == "sentence":
        return max(terminators, default=0)
    stops = [match.end for match in rule.until.find(sentence) if match.end <= cue.start] if rule.until else []
    opened = [at + 1 for at in range(cue.start) if words[at] == "(" and ")" not in words[at : cue.start]]
    start = max([0, *terminators, *stops, *opened])
    commas = [at for at in range(start, cue.start) if words[at] == ","]
    conjunctions = [at for at in range(start, cue.start) if words[at] in _CONJUNCTIONS]
    if rule.reach == "item":
        return max([start - 1, *commas, *conjunctions]) + 1
    # After another clause, "and" opens the trigger's own: "CT shows effusion and pneumonia cannot be excluded".
    if start in terminators and start not in stops and conjunctions and words[conjunctions[-1]] == "and":
        return conjunctions[-1] + 1
    # Commas are crossed only in a list: "abscess, tumour or infarct", but not "basal opacity, pneumonia".
    if commas and not (conjunctions and conjunctions[-1] > commas[-1] + (len(commas) == 1)):
        return commas[-1] + 1
    return start
