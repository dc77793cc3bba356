import sys
from pathlib import Path

import torch

from clintime.corpora.labelled import labelled_notes
from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.neural.progress import write_curves
from clintime.timelines.joint.layers.encoder import JointEncoder
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.fitting import fit_joint
from clintime.timelines.joint.training.labelled import date_finder
from clintime.timelines.joint.training.vectors import with_stored_vectors

corpus, params, data = sys.argv[1], JointParams.load(), Path("data")
corpora = list(dict.fromkeys([corpus, *params.also_train_on]))
notes = [note for name in corpora for note in labelled_notes(data, name)]
dates = date_finder(DatesParams.load(), Resolver.load(data / "models/resolver"))
encoder = JointEncoder.pretrained(params, params.fine_tune)
if not params.fine_tune:
    # A second thread gains nothing on one note's small matrices, and would make the weights depend on the machine.
    torch.set_num_threads(1)
    encoder = with_stored_vectors(encoder, data / "datasets" / corpus / "joint.safetensors")
training, checkpoints = of_split(notes, "train"), data / "checkpoints" / corpus / "joint"
trained, curve = fit_joint(training, of_split(notes, "dev"), dates, encoder, params, checkpoints)

source = {"name": Path(params.encoder).name, "revision": encoder.source.revision, "layers": params.layers}
facts = {
    "encoder": source | {"fine_tuned": params.fine_tune},
    "corpora": ", ".join(corpora),
    "training_notes": len(training),
}
trained.save(data / "models" / corpus / "joint-trained", facts)
write_curves(Path("metrics/plots", corpus, "joint.csv"), {"standard": curve})
