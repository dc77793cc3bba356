"""P∩, the overlap of two two-piece normals (timeline paper, section V-B), in closed form."""

import numpy as np

from clintime.time.conventions import Convention
from clintime.time.two_piece import Floats, TwoPieceNormal


def overlap(f: TwoPieceNormal, g: TwoPieceNormal, convention: Convention) -> Floats:
    return windowed_dice(f, g) if convention == "published" else intersection_over_union(f, g)


def intersection(f: TwoPieceNormal, g: TwoPieceNormal) -> Floats:
    """The integral of the lower of the two densities."""
    f, g = _centred(f, g)
    return _shared_mass(f, g, _cuts(f, g))


def intersection_over_union(f: TwoPieceNormal, g: TwoPieceNormal) -> Floats:
    shared = intersection(f, g)
    return shared / (2 - shared)


def windowed_dice(f: TwoPieceNormal, g: TwoPieceNormal) -> Floats:
    """What the paper's tables hold: Dice's coefficient between the outermost bounds."""
    f, g = _centred(f, g)
    first = np.minimum(f.mode - f.left, g.mode - g.left)
    last = np.maximum(f.mode + f.right, g.mode + g.right)
    mass = f.cdf(last) - f.cdf(first) + g.cdf(last) - g.cdf(first)
    return 2 * _shared_mass(f, g, np.clip(_cuts(f, g), first, last)) / mass


def _centred(f: TwoPieceNormal, g: TwoPieceNormal) -> tuple[TwoPieceNormal, TwoPieceNormal]:
    """Put f's mode at 0; squares of calendar minutes would swallow the small terms."""
    gap = g.mode - f.mode
    return TwoPieceNormal(np.zeros_like(gap), f.left, f.right), TwoPieceNormal(gap, g.left, g.right)


def _cuts(f: TwoPieceNormal, g: TwoPieceNormal) -> Floats:
    """Sorted points between which one density stays below the other. Extra points do no harm."""
    log_ratio = 2 * np.log((g.left + g.right) / (f.left + f.right))
    cuts = [f.mode, g.mode, np.full_like(f.mode, -np.inf), np.full_like(f.mode, np.inf)]
    for p in (f.left, f.right):
        for q in (g.left, g.right):
            # t²/p² - (t - μ)²/q² = log_ratio, by the formula that neither cancels nor needs a ≠ 0.
            a, half_b, c = 1 / p**2 - 1 / q**2, g.mode / q**2, -((g.mode / q) ** 2) - log_ratio
            with np.errstate(divide="ignore", invalid="ignore"):
                pivot = -half_b - np.copysign(np.sqrt((g.mode / (p * q)) ** 2 + a * log_ratio), half_b)
                cuts += [np.where(np.isfinite(root), root, 0.0) for root in (pivot / a, c / pivot)]
    return np.sort(np.stack(cuts), axis=0)


def _shared_mass(f: TwoPieceNormal, g: TwoPieceNormal, cuts: Floats) -> Floats:
    pieces = np.minimum(np.diff(f.cdf(cuts), axis=0), np.diff(g.cdf(cuts), axis=0))
    shared: Floats = np.clip(pieces.sum(axis=0), 0.0, 1.0)
    return shared
