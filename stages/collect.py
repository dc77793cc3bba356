import sys
from pathlib import Path

from clintime.formats.atomic import write_json
from clintime.formats.files import read_json
from clintime.params.run import RunParams

corpus = sys.argv[1]
files = {name: read_json(Path("metrics", corpus, f"{name}.json")) for name in RunParams.load().metrics_of(corpus)}
write_json(Path("data/reports", f"{corpus}.json"), files)
