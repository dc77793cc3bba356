"""What this release puts in a workspace: the pipeline, its source, the shipped corpora and git's settings."""

from pathlib import Path

import yaml

from clintime.params.profiles import profile_params

PACKAGE = Path(__file__).parents[1]
PIPELINE, PARAMS = "dvc.yaml", "params.yaml"
SHIPPED_CORPORA = ("data/sample", "data/real", "data/supplement", "data/fictional-patients")
"""The only folders under data/ that git tracks."""
SETTINGS = {
    ".gitignore": "__pycache__/\n/.venv/\n/dvc_plots/\n\n"
    "# `dvc exp run` commits untracked files that are not ignored, so all data is ignored by default.\n"
    "/data/*\n" + "".join(f"!/{corpus}/\n" for corpus in SHIPPED_CORPORA),
    ".gitattributes": (
        "# DVC hashes bytes, and a CRLF checkout would re-run every stage.\n* text=auto eol=lf\n*.npz binary\n"
    ),
    ".dvcignore": "__pycache__\n.partial-*\n/.venv\n",
}
_IN_THE_WHEEL = PACKAGE / "template"


def template_folder() -> Path:
    """An editable install also gets a copy of the template, but a stale one, so the checkout comes first."""
    checkout = PACKAGE.parents[1]
    return checkout if (checkout / "profiles").is_dir() and (checkout / PIPELINE).is_file() else _IN_THE_WHEEL


def files_under(folder: Path) -> dict[str, Path]:
    """By their paths from `folder`, without Python's caches."""
    files = {file.relative_to(folder): file for file in sorted(folder.rglob("*")) if file.is_file()}
    return {name.as_posix(): file for name, file in files.items() if "__pycache__" not in name.parts}


def shipped_files() -> dict[str, Path]:
    """Everything that is copied as it is, by its path in a workspace."""
    source = template_folder()
    folders = {"src/clintime": PACKAGE} | {name: source / name for name in ("stages", *SHIPPED_CORPORA)}
    return {name: source / name for name in (PIPELINE, "requirements.lock")} | {
        f"{place}/{name}": file
        for place, folder in folders.items()
        for name, file in files_under(folder).items()
        if not (folder == PACKAGE and file.is_relative_to(_IN_THE_WHEEL))
    }


def shipped_params(profile: str) -> str:
    """The text of a new workspace's params.yaml. The default profile needs no merging, and so keeps its comments."""
    if profile == "default":
        return (template_folder() / PARAMS).read_text(encoding="utf-8")
    return yaml.safe_dump(profile_params(template_folder(), profile), sort_keys=False)
