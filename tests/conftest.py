import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
os.environ["DVC_NO_ANALYTICS"] = "1"


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def mirror():
    """The real corpora. Without them a test skips, but CI must never pass that way."""
    folder = os.environ.get("CLINTIME_MIRROR")
    if folder and Path(folder).is_dir():
        return Path(folder).resolve()
    if os.environ.get("CI"):
        pytest.fail("CLINTIME_MIRROR must name the folder of real corpora in CI")
    pytest.skip("set CLINTIME_MIRROR to test on the real corpora")
