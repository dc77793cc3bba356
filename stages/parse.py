import sys
from pathlib import Path

from clintime.corpora.parsing import parse_corpus
from clintime.formats.metrics import write_metrics
from clintime.params.remotes import check_restricted_outputs

corpus, raw = sys.argv[1:]
if corpus in ("i2b2", "own"):
    check_restricted_outputs()
metrics = parse_corpus(corpus, Path(raw), Path("data/parsed", corpus))
write_metrics(Path("metrics", corpus, "parse.json"), metrics)
for kind, count in metrics["repairs"].items():
    print(f"{corpus}: {kind}: {count}", file=sys.stderr)
