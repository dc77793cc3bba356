"""A most likely value from a model that predicts no bounds."""

from typing import Self

from clintime.time.bounded import Bounded


class ModeOnly(Bounded):
    """In arithmetic it is a point. A record has `null` for its bounds, and no score judges them."""

    __slots__ = ()

    @classmethod
    def at(cls, mode: int) -> Self:
        return cls(mode, mode, mode)

    def shifted(self, minutes: int) -> Self:
        return self.at(self.mode + minutes)
