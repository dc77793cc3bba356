"""Read one section of params.yaml into its typed form."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from clintime.problems import InputError

PARAMS_VERSION = 1
PARAMS_FILE = Path("params.yaml")
_DEEPEST_CHECKED_KEY = 3
_LONGEST_QUOTED_VALUE = 60


def read_yaml(path: Path) -> dict[str, Any]:
    import yaml  # Imported here, since `clintime dates` uses the typed settings but reads no file.

    try:
        data = path.read_bytes()  # YAML reads a byte order mark by itself.
        content = yaml.safe_load(data)
        _refuse_repeated_keys(yaml.compose(data, yaml.SafeLoader), path)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(path, f"not valid YAML: {error.problem}", line) from None
    except yaml.YAMLError as error:
        raise InputError(path, f"not valid YAML: {str(error).splitlines()[0]}; save it as UTF-8") from None
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise InputError(path, "expected `key: value` lines")
    return content


def _refuse_repeated_keys(node: Any, path: Path, above: tuple[str, ...] = ()) -> None:
    """YAML readers keep the last, so an edit to the first would do nothing."""
    if node is None or node.id != "mapping" or len(above) > _DEEPEST_CHECKED_KEY:
        return
    seen = set()
    for key, value in node.value:
        name = str(key.value)
        if name in seen:
            raise InputError(path, f"{'.'.join((*above, name))}: set twice", key.start_mark.line + 1)
        seen.add(name)
        _refuse_repeated_keys(value, path, (*above, name))


class Section(BaseModel):
    """The settings under one top-level `key` of params.yaml. An unknown setting is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    key: ClassVar[str]

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_a_boolean_for_a_number(cls, value: Any, info: ValidationInfo) -> Any:
        """YAML reads `yes` and `off` as booleans, which Python would count as 1 and 0."""
        kind = cls.model_fields[info.field_name or ""].annotation
        kinds = get_args(kind) or (kind,)
        if isinstance(value, bool) and bool not in kinds and (int in kinds or float in kinds):
            raise PydanticCustomError("number_type", "Input should be a number")
        return value

    @classmethod
    def load(cls, path: Path = PARAMS_FILE) -> Self:
        return cls.from_params(read_yaml(path), path)

    @classmethod
    def from_params(cls, params: Mapping[str, Any], path: Path) -> Self:
        """`params` has every section, and `path` is the file that an error names."""
        if params.get("version") != PARAMS_VERSION:
            raise InputError(
                path, f"version: this release reads version {PARAMS_VERSION}, not {params.get('version')!r}"
            )
        if cls.key not in params and (near := get_close_matches(cls.key, [*map(str, params)], 1, cutoff=0.85)):
            raise InputError(path, f"{near[0]}: no such section; did you mean `{cls.key}`?")
        try:
            return cls.model_validate({} if params.get(cls.key) is None else params[cls.key])
        except ValidationError as error:
            raise InputError(path, "; ".join(map(cls._describe_error, error.errors()))) from None

    @classmethod
    def _describe_error(cls, error: Mapping[str, Any]) -> str:
        key = ".".join(map(str, (cls.key, *error["loc"])))
        if error["type"] == "extra_forbidden":
            near = get_close_matches(str(error["loc"][0]), cls.model_fields, 1) if len(error["loc"]) == 1 else []
            return f"{key}: no such param" + (f"; did you mean `{near[0]}`?" if near else "")
        if error["type"] == "model_type":
            return f"{key}: expected `key: value` lines"
        is_one_value = error["type"] != "missing" and not isinstance(error["input"], dict | list)
        given = f", not {repr(error['input'])[:_LONGEST_QUOTED_VALUE]}" if is_one_value else ""
        return f"{key}: {error['msg']}{given}"
