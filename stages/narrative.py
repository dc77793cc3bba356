import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.formats.records import read_records
from clintime.timelines.baselines.narrative import Narrative

corpus = sys.argv[1]
notes = of_split(read_records(Path("data/datasets", corpus, "timelines/standard.jsonl")), "train")
Narrative.fit(notes).save(Path("data/models", corpus, Narrative.name))
