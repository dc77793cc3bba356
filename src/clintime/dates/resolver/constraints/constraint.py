from collections.abc import Callable
from dataclasses import dataclass

from clintime.dates.resolver.resolution import Choice
from clintime.time.moment import Moment


@dataclass(frozen=True)
class Constraint:
    """What a mention's wording, and the dates that are known, leave open."""

    choice: Choice | None
    """A choice that is possible, to be taken in place of one that is not."""
    allows: Callable[[Choice, Moment | None], bool] | None = None
    """Whether another choice, with the date that it gives, is possible too. None where no other is."""

    def admits(self, choice: Choice | None, moment: Moment | None) -> bool:
        return choice == self.choice or bool(choice and self.allows and self.allows(choice, moment))
