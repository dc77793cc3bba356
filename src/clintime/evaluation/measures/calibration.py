"""What Table IV leaves out: whether the day is right, and whether the predicted bounds hold the truth."""

from statistics import median

from clintime.evaluation.measures.matching import NotePairs
from clintime.evaluation.measures.shares import share_true
from clintime.evaluation.measures.timelines import have_bounds, paired_timings, values_of
from clintime.formats.metrics import Metrics
from clintime.time.comparison import mode_within
from clintime.time.minutes import DAY
from clintime.time.timing import COMPONENTS


def score_days_and_bounds(pairs: NotePairs) -> Metrics:
    """Coverage rises with width, so read the two together."""
    events = [pair for predicted, gold in pairs for pair in paired_timings(predicted, gold)]
    days = [guess.mode // DAY == truth.mode // DAY for guess, truth in values_of(events, "start") if truth.width <= DAY]
    scores: Metrics = {
        "start_day": {"events": len(days), "right": share_true(days)},
        "coverage": {},
        "median_width_minutes": {},
    }
    for component in COMPONENTS:
        values = values_of(events, component)
        judged = values if have_bounds(guess for guess, _ in values) else []
        scores["coverage"][component] = share_true(mode_within(truth, guess) for guess, truth in judged)
        scores["median_width_minutes"][component] = median(guess.width for guess, _ in judged) if judged else None
    return scores
