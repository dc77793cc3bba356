import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from clintime.corpora.splits import of_split
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.neural.vector_cache import write_vectors
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.tl2atl.classifier import LinkClassifier
from clintime.papers.leeuwenberg.tl2atl.evaluation import score_classifier
from clintime.papers.leeuwenberg.tl2atl.params import Tl2atlParams

corpus, params = sys.argv[1], Tl2atlParams.load()
notes = list(read_records(Path("data/parsed", corpus, "notes.jsonl")))
encoder = Path("data/models/sample/contextual")  # Frozen, so it is the same for every corpus.
with TemporaryDirectory() as scratch:
    cache = Path(scratch, "vectors.safetensors")
    write_vectors(cache, (note.text for note in notes), Embeddings(encoder, device=params.device).encode)
    embeddings = Embeddings(encoder, cache, params.device)
classifier = LinkClassifier.fit(of_split(notes, "train"), of_split(notes, "dev"), params, embeddings)
write_metrics(Path("metrics", corpus, "tlinks.json"), score_classifier(classifier, notes))
