import sys
from pathlib import Path

from clintime.papers.leeuwenberg.dlstm.model import Dlstm
from clintime.papers.leeuwenberg.dlstm.params import DlstmParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.regression.experiment import run

corpus, params = sys.argv[1], DlstmParams.load()
embeddings = Embeddings(Path("data/models", corpus, "glove"))
run(
    lambda notes, development, checkpoints: Dlstm.fit(notes, params, embeddings, development, checkpoints),
    corpus,
    Dlstm.name,
    params.conventions,
)
