import sys
from pathlib import Path

from clintime.neural.embeddings import Embeddings
from clintime.params.dlstm import DlstmParams
from clintime.timelines.atlm.experiment import run
from clintime.timelines.dlstm import Dlstm

corpus, params = sys.argv[1], DlstmParams.load()
embeddings = Embeddings(Path("data/models", corpus, "glove"))
run(
    lambda notes, development, checkpoints: Dlstm.fit(notes, params, embeddings, development, checkpoints),
    corpus,
    Dlstm.name,
    params.conventions,
)
