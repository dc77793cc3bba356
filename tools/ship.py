"""Copy the `open` run's models into the package, with where each came from."""

import shutil
from pathlib import Path

from clintime.corpora.real import SOURCES
from clintime.formats.atomic import write_json
from clintime.formats.model_files import fingerprint
from clintime.params.section import read_yaml
from clintime.weights import SHIPPED

WORKSPACE = Path("workspaces/open")
# name: (stage, folder under data/models, corpora trained on)
MODELS = {
    "constant": ("constant@sample", "sample/constant/standard", ["sample"]),
    "joint": ("joint-export@sample", "sample/joint/standard", ["sample", "real", "supplement"]),
    "narrative": ("narrative@sample", "sample/narrative", ["sample"]),
    "nearest-date": ("nearest-date@sample", "sample/nearest-date/standard", ["sample"]),
    "resolver": ("resolver", "resolver", ["sample", "mtsamples", "real"]),
}
CREDITS = {
    "encoder": "sentence-transformers/all-MiniLM-L6-v2 (Reimers and others; Apache-2.0), fine-tuned",
    "real": {name: {"text": source.credit, "licence": source.licence} for name, source in SOURCES.items()},
    "mtsamples": "time expressions labelled by Viani et al. 2019 (BSD-3)",
}

if __name__ == "__main__":
    if not (WORKSPACE / "dvc.lock").is_file():
        raise SystemExit("Run `make repro PROFILE=open` first.")
    stages = read_yaml(WORKSPACE / "dvc.lock")["stages"]
    provenance = {}
    for name, (stage, folder, corpora) in MODELS.items():
        shutil.rmtree(SHIPPED / name, ignore_errors=True)
        shutil.copytree(WORKSPACE / "data/models" / folder, SHIPPED / name)
        # An exported model's params are those of its training too.
        own = (stages[key].get("params", {}) for key in (stage, stage.replace("export", "train")))
        params = {key: value for part in own for key, value in part.get("params.yaml", {}).items()}
        provenance[name] = {
            "fingerprint": fingerprint(SHIPPED / name),
            "stage": stage,
            "trained_on": corpora,
            "params": params,
        }
    write_json(SHIPPED / "provenance.json", {"format": 1, "profile": "open", "models": provenance, "credits": CREDITS})
