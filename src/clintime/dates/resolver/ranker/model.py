"""Apply a trained resolver: pick each anchor, and say how sure each date is."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from clintime.dates.context import DateContext, Node
from clintime.dates.output import Confidences
from clintime.dates.resolver.ranker.candidates import Candidate, KnownDates, candidates, is_unused_operation
from clintime.dates.resolver.ranker.features import FeatureExtractor
from clintime.dates.resolver.ranker.forest import Forest
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.choice import choose_by_rule
from clintime.formats.model_files import read_arrays, read_description, save_model
from clintime.time.minutes import DAY
from clintime.time.moment import Precision

_SUREST = 1 - 1e-4


def outcome(option: Candidate) -> object:
    """Candidates that give the same date are one answer. Without a date, each is its own."""
    if (moment := option.moment) and moment.precision is Precision.DAY:
        return moment.point // DAY
    return moment.value if moment else option.choice


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))


@dataclass(frozen=True)
class Resolver:
    name: ClassVar[str] = "resolver"

    forest: Forest
    slope: float = 1.0
    intercept: float = 0.0
    """Platt scaling, from a chain's probability to the chance that its date is right."""
    min_confidence: float = 0.0

    def resolve(self, context: DateContext) -> tuple[Resolution, Confidences]:
        resolution, chains = self.rank(context)
        confidence = {
            node: round(1 / (1 + math.exp(-self.slope * log_odds(chain) - self.intercept)), 3)
            for node, chain in chains.items()
            if isinstance(node, int)
        }
        withheld = frozenset(
            index for index, sure in confidence.items() if sure < self.min_confidence and resolution.moment(index)
        )
        return resolution, Confidences(confidence, withheld)

    def rank(self, context: DateContext) -> tuple[Resolution, dict[Node, float]]:
        """The resolution, and each anchored node's probability times that of the anchors it rests on."""
        by_rules = Resolution(context).run(choose_by_rule)
        if context.genre.counts_from_presentation:
            # With no stay for a date to fit, ranking is right no more often than the rules.
            return by_rules, {}
        own: dict[Node, float] = {}
        extractor = FeatureExtractor(context)

        def choose(resolution: Resolution, node: Node) -> Choice | None:
            if is_unused_operation(resolution, node):
                return by_rules.choices.get(node)
            known = KnownDates(resolution, by_rules)
            options = candidates(known, node)
            if len(options) == 1:
                return options[0].choice
            shared, rows = extractor.extract(known, node, options)
            scores = self.forest.score(rows, shared)
            weights, outcomes = np.exp(scores - scores.max()), list(map(outcome, options))
            mass: dict[object, float] = defaultdict(float)
            for answer, weight in zip(outcomes, (weights / weights.sum()).tolist(), strict=True):
                mass[answer] += weight
            ranks = [(mass[answer], score) for answer, score in zip(outcomes, scores.tolist(), strict=True)]
            best = ranks.index(max(ranks))
            own[node] = ranks[best][0]
            return options[best].choice

        resolution = Resolution(context).run(choose)
        return resolution, _along_chains(resolution, own)

    def save(self, folder: Path) -> None:
        settings = {"slope": self.slope, "intercept": self.intercept, "min_confidence": self.min_confidence}
        save_model(
            folder,
            self.name,
            settings | {"depth": self.forest.depth, "features": self.forest.names},
            self.forest.to_arrays(),
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = read_description(folder, cls.name)
        forest = Forest(names=stored["features"], depth=stored["depth"], **read_arrays(folder))
        return cls(forest, stored["slope"], stored["intercept"], stored["min_confidence"])


def _along_chains(resolution: Resolution, own: dict[Node, float]) -> dict[Node, float]:
    chains: dict[Node, float] = {}
    for node in resolution.choices:
        path: list[Node] = []
        step: Node | None = node
        while step is not None and step in resolution.choices and step not in chains:
            path.append(step)
            step = resolution.mention_of(resolution.choices[step].anchor)
        probability = 1.0 if step is None else chains.get(step, 1.0)
        for link in reversed(path):
            # A date that names its month takes only the year from its anchor, which a doubt about the day leaves alone.
            names_its_month = isinstance(link, int) and resolution.context.points[link].month is not None
            probability = chains[link] = own.get(link, 1.0) * (1.0 if names_its_month else probability)
    return chains
