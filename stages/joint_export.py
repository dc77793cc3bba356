import sys
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from clintime.corpora.labelled import labelled_notes
from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.timelines.joint.export.calibration import Calibration
from clintime.timelines.joint.export.distillation import distil
from clintime.timelines.joint.export.exported import Exported
from clintime.timelines.joint.export.pruning import prune
from clintime.timelines.joint.layers.trained import Trained
from clintime.timelines.joint.params import JointExportParams, JointParams
from clintime.timelines.joint.stored import description_of
from clintime.timelines.joint.training.labelled import LabelledDocument, date_finder

corpus, params, data = sys.argv[1], JointParams.load(), Path("data")
models, settings = data / "models" / corpus, JointExportParams.load()
notes, stored = labelled_notes(data, settings.calibrate_on or corpus), description_of(models / "joint-trained")
trained = Trained.load(stored, models / "joint-trained", device="cpu")
if settings.heads_kept < 1 or settings.neurons_kept < 1:
    corpora = dict.fromkeys([corpus, *params.also_train_on])
    training = [note for name in corpora for note in of_split(labelled_notes(data, name), "train")]
    encoder, whole = trained.encoder.module, deepcopy(trained.encoder.module)
    prune(encoder, settings.heads_kept, settings.neurons_kept, training)
    if settings.distil_steps:
        distil(encoder, whole, trained.network.vectors, training, settings.distil_steps)
exported = Exported.of(trained, settings.quantise)
model = exported.model(stored["facts"])

# The bounds are calibrated on the model that users run.
dates = date_finder(DatesParams.load(), Resolver.load(data / "models/resolver"))
if calibration := Calibration(model, (LabelledDocument.of(note, dates) for note in of_split(notes, "dev"))):
    model = replace(model, penalty=calibration.penalty(params.coverage))
for convention in params.conventions:
    exported.save(models / "joint" / convention, replace(model, facts=model.facts | {"calibrated": bool(calibration)}))
