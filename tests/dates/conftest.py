from dataclasses import replace

import numpy as np
import pytest

import clintime
from clintime.dates.find import Rules
from clintime.dates.resolver.ranker.model import Resolver


@pytest.fixture(scope="module", params=["rules", "resolver"])
def pipeline(request):
    return clintime.load(request.param)


@pytest.fixture(scope="session")
def shipped():
    return Resolver.load(clintime.load("resolver").folders["resolver"])


@pytest.fixture(params=["rules", "resolver"])
def anchorer(request, shipped):
    return Rules() if request.param == "rules" else shipped


@pytest.fixture(scope="session", params=["rules", "resolver", 1, 2])
def any_model(request, shipped):
    """For what must hold whatever a resolver has learned: a number is the seed of one with random leaves."""
    if isinstance(request.param, str):
        return Rules() if request.param == "rules" else shipped
    leaves = np.random.default_rng(request.param).normal(0, 0.1, shipped.forest.value.shape)
    return replace(shipped, forest=replace(shipped.forest, value=leaves))
