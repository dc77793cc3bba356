"""Copy the `open` run's models into the package, with where each came from."""

import shutil
from pathlib import Path

from clintime.formats.atomic import write_json
from clintime.formats.model_files import fingerprint
from clintime.params.section import read_yaml
from clintime.weights import SHIPPED

WORKSPACE = Path("workspaces/open")
# name: (stage, folder under data/models, corpora trained on)
MODELS = {
    "constant": ("constant@sample", "sample/constant/standard", ["sample"]),
    "joint": ("joint@sample", "sample/joint/standard", ["sample"]),
    "nearest-date": ("nearest-date@sample", "sample/nearest-date/standard", ["sample"]),
    "resolver": ("resolver", "resolver", ["sample", "mtsamples"]),
    "tagger": ("tagger@sample", "sample/tagger", ["sample"]),
}

if __name__ == "__main__":
    if not (WORKSPACE / "dvc.lock").is_file():
        raise SystemExit("Run `make repro PROFILE=open` first.")
    stages = read_yaml(WORKSPACE / "dvc.lock")["stages"]
    provenance = {}
    for name, (stage, folder, corpora) in MODELS.items():
        shutil.copytree(WORKSPACE / "data/models" / folder, SHIPPED / name, dirs_exist_ok=True)
        params = stages[stage]["params"]["params.yaml"]
        provenance[name] = {
            "fingerprint": fingerprint(SHIPPED / name),
            "stage": stage,
            "trained_on": corpora,
            "params": params,
        }
    write_json(SHIPPED / "provenance.json", {"format": 1, "profile": "open", "models": provenance})
