import sys
from pathlib import Path

from clintime.neural.embeddings import Embeddings
from clintime.params.atlm import AtlmParams, Form
from clintime.timelines.atlm.experiment import run
from clintime.timelines.atlm.model import Atlm

corpus, name = sys.argv[1:]
params, kind = AtlmParams.load(), Form.named(name).embeddings
cache = Path("data/datasets", corpus, "contextual.safetensors") if kind == "contextual" else None
embeddings = Embeddings(Path("data/models", corpus, kind), cache, params.device)
run(
    lambda notes, development, checkpoints: Atlm.fit(notes, params, name, embeddings, development, checkpoints),
    corpus,
    name,
    params.conventions,
)
