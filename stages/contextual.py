import sys
from pathlib import Path

from clintime.formats.records import read_records
from clintime.neural.progress import progress_bar
from clintime.neural.vector_cache import write_vectors
from clintime.papers.leeuwenberg.embeddings.params import ContextualParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings

corpus = sys.argv[1]
texts = [note.text for note in read_records(Path("data/datasets", corpus, "timelines/standard.jsonl"))]
embeddings = Embeddings.contextual(Path("data/models", corpus, "contextual"), ContextualParams.load())
with progress_bar() as progress:
    encoding = progress.track(texts, description="encoding notes")
    write_vectors(Path("data/datasets", corpus, "contextual.safetensors"), encoding, embeddings.encode)
