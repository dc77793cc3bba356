import pytest

from tests.cli.conftest import cli

__all__ = ["cli"]

pytest.register_assert_rewrite("tests.released.support")
