from pathlib import Path

from clintime.corpora.patients import SPLITS, read_patients
from clintime.dates.counting import FirstDays
from clintime.evaluation.patients.scores import score
from clintime.formats.metrics import write_metrics
from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.pipeline import Pipeline
from clintime.queries.cohort import query

models = Path("data/models")
folders = {"resolver": models / "resolver", "timeline": models / "sample/joint/standard"}
pipeline = Pipeline(folders, FirstDays(), None, None, "cpu", None, load_vocabulary())
metrics = {}
for split in SPLITS:
    labelled = read_patients(Path("data/fictional-patients", split))
    # Each patient is a table of its own, since the patients' countries differ in the order of day and month.
    timelines = [result for patient in labelled for result in pipeline.pipe(patient.rows)]
    metrics[split] = score(labelled, timelines, query)
write_metrics(Path("metrics/patients/questions.json"), metrics)
