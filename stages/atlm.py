import sys
from pathlib import Path

from clintime.papers.leeuwenberg.atlm.model import Atlm
from clintime.papers.leeuwenberg.atlm.params import AtlmParams, AtlmVariant
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.regression.experiment import run

corpus, name = sys.argv[1:]
params, kind = AtlmParams.load(), AtlmVariant.named(name).embeddings
cache = Path("data/datasets", corpus, "contextual.safetensors") if kind == "contextual" else None
embeddings = Embeddings(Path("data/models", corpus, kind), cache, params.device)
run(
    lambda notes, development, checkpoints: Atlm.fit(notes, params, name, embeddings, development, checkpoints),
    corpus,
    name,
    params.conventions,
)
