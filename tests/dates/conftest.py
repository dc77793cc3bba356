import pytest

import clintime


@pytest.fixture(scope="module", params=["rules", "resolver"])
def pipeline(request):
    return clintime.load(request.param)
