"""Merge each patient's notes into one history of episodes. See docs/patients.md.

`clintime.patients` names both this package and the public function, so the package can be called.
"""

import sys
from types import ModuleType
from typing import Any


class _CallablePackage(ModuleType):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        from clintime.patients.cohort import patients  # Not at the top, since every timeline imports `concepts`.

        return patients(*arguments, **options)


sys.modules[__name__].__class__ = _CallablePackage
