import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.formats.records import read_records
from clintime.papers.leeuwenberg.embeddings.params import GloveParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings

corpus = sys.argv[1]
notes = of_split(read_records(Path("data/datasets", corpus, "timelines/standard.jsonl")), "train")
Embeddings.glove(Path("data/models", corpus, "glove"), [note.text for note in notes], GloveParams.load())
