"""Read one section of params.yaml into its typed form."""

from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from clintime.problems import InputError

PARAMS_VERSION = 1
PARAMS_FILE = Path("params.yaml")


def read_yaml(path: Path) -> dict[str, Any]:
    import yaml  # `clintime dates` uses the typed settings and no file.

    try:
        content = yaml.safe_load(path.read_text(encoding="utf-8"))
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise InputError(path, f"not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise InputError(path, "expected `key: value` lines")
    return content


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    key: ClassVar[str]

    @classmethod
    def load(cls, path: Path = PARAMS_FILE) -> Self:
        params = read_yaml(path)
        if params.get("version") != PARAMS_VERSION:
            raise InputError(
                path, f"version: this release reads version {PARAMS_VERSION}, not {params.get('version')!r}"
            )
        try:
            return cls.model_validate(params.get(cls.key) or {})
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, (cls.key, *fault['loc'])))}: {fault['msg']}" for fault in error.errors())
            raise InputError(path, "; ".join(faults)) from None
