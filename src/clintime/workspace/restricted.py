"""Settings that keep a workspace's notes, and all that is made from them, out of git and off other remotes."""

import configparser
import os
import re
import shlex
import sys
from pathlib import Path

from clintime.formats.atomic import write_text
from clintime.git import git_lines
from clintime.params.remotes import RESTRICTED, check_restricted_outputs
from clintime.params.run import RunParams
from clintime.problems import InputError
from clintime.workspace.template import SHIPPED_CORPORA

PUBLIC_CORPORA = frozenset({"sample", "mtsamples", "e3c", "t2s2", "t2s2-full", "sepsis-100", "real", "supplement"})
_TRACKED_BY_GIT = (
    ".dvc .dvcignore .gitattributes .github .gitignore .gitlab-ci.yml README.md "
    "data dvc.lock dvc.yaml metrics params.yaml requirements.lock src stages"
).split()
_IGNORE_THE_REST = "# Notes may be saved anywhere here, and `dvc exp` commits untracked files. List what git may see.\n"
_OUR_HOOK = "#!/bin/sh\n# Written by clintime, which rewrites it.\n"


def is_restricted(run: RunParams) -> bool:
    return run.remote == RESTRICTED or run.profile in ("paper", "own") or "i2b2" in run.parse


def private_corpora(run: RunParams) -> dict[str, str]:
    return {name: folder for name, folder in run.parse.items() if name not in PUBLIC_CORPORA}


def install_guards(root: Path) -> list[str]:
    """Put in place whichever guards are missing, and say what was done. A clone has no hooks, for one."""
    return [change for change in (_bind_outputs(root), _ignore_the_rest(root), *_install_hooks(root)) if change]


def bound(pipeline: str) -> str:
    """The text of a dvc.yaml with every output tied to the restricted remote, however the param was quoted."""
    return re.sub(r"""remote: (["']?)\$\{run\.remote}\1""", f"remote: {RESTRICTED}", pipeline)


def unbound(pipeline: str) -> str:
    """The reverse of `bound`, for comparing a workspace's stages with the shipped ones."""
    return re.sub(rf"remote: {RESTRICTED}(?![\w-])", 'remote: "${run.remote}"', pipeline)


def _bind_outputs(root: Path) -> str | None:
    pipeline = (root / "dvc.yaml").read_text(encoding="utf-8")
    if bound(pipeline) == pipeline:
        return None
    write_text(root / "dvc.yaml", bound(pipeline))
    return f"dvc.yaml now ties every output to the remote {RESTRICTED!r}"


def _ignore_the_rest(root: Path) -> str | None:
    path = root / ".gitignore"
    rules = path.read_text(encoding="utf-8") if path.is_file() else ""
    if "/*" in rules.splitlines():
        return None
    tracked = {name.partition("/")[0] for name in git_lines(root, "ls-files", "-z")}
    allowed = "".join(f"!/{name}\n" for name in sorted({*_TRACKED_BY_GIT, *tracked}))
    write_text(path, f"{_IGNORE_THE_REST}/*\n{allowed}\n{rules}")
    return ".gitignore now ignores whatever it does not list"


def _install_hooks(root: Path) -> list[str]:
    git_folder, hooks = (
        root / path for path in git_lines(root, "rev-parse", "--git-common-dir", "--git-path", "hooks")
    )
    changes = []
    for name in ("pre-commit", "pre-push"):
        hook = hooks / name
        script = f"{_OUR_HOOK}exec {shlex.quote(sys.executable)} -P -m clintime audit --hook {name}\n"
        present = hook.read_text(encoding="utf-8", errors="replace") if hook.is_file() else _OUR_HOOK
        # A folder that `core.hooksPath` names may serve other repositories too, so nothing is written there.
        if not present.startswith(_OUR_HOOK) or hooks.resolve() != (git_folder / "hooks").resolve():
            if "clintime audit" not in present:
                changes.append(f"{hook} is yours and was left alone; have it run `clintime audit`")
        elif present != script:
            write_text(hook, script)
            hook.chmod(0o755)
            changes.append(f"git's {name} hook now looks for note text")
    return changes


def check_params(root: Path, run: RunParams) -> None:
    if run.remote != RESTRICTED:
        raise InputError(root / "params.yaml", f"run.remote must be {RESTRICTED!r} in a workspace with private notes")


def check_settings(root: Path, run: RunParams) -> None:
    """Refuse what would let `git add`, `dvc exp` or `dvc push` send notes elsewhere."""
    _check_remotes(root)
    check_restricted_outputs(root / "dvc.yaml")
    notes = [Path(os.path.normpath(root / folder)) for folder in private_corpora(run).values()]
    inside = [str(folder) for folder in notes if folder.is_relative_to(root)]
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if seen := git_lines(root, *listing, "--", "data", *inside, *(f":!{corpus}" for corpus in SHIPPED_CORPORA)):
        advice = "keep notes and outputs under data/, ignored by .gitignore and out of the index (`git rm --cached`)"
        raise InputError(root / seen[0], f"git can see this file; {advice}")


def _absolute_url(root: Path, url: str) -> str:
    """DVC takes a local remote's path from the folder of its config file."""
    return url.rstrip("/") if "://" in url else (root / ".dvc" / url).resolve().as_posix()


def _check_remotes(root: Path) -> None:
    config = configparser.ConfigParser(interpolation=None)
    try:
        config.read([root / ".dvc/config", root / ".dvc/config.local"], encoding="utf-8")
    except (configparser.Error, UnicodeDecodeError) as error:
        raise InputError(root / ".dvc/config", f"cannot be read: {error}") from None
    if config.get("core", "remote", fallback=RESTRICTED) != RESTRICTED:
        cause = "a workspace with private notes has no default remote; run `dvc remote default --unset`"
        raise InputError(root / ".dvc/config", cause)
    urls = {
        name.split('"')[1]: _absolute_url(root, config[name]["url"])
        for name in config
        if '"' in name and "url" in config[name]
    }
    restricted = urls.pop(RESTRICTED, "")
    for name, url in urls.items():
        if f"{restricted}/".startswith(f"{url}/"):
            cause = f"the remote {RESTRICTED!r} lies within the remote {name!r}; give it a place of its own"
            raise InputError(root / ".dvc/config", cause)
