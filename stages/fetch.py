import sys
from pathlib import Path

from clintime.corpora.fetch import fetch

source = sys.argv[1]
fetch(source, Path("data/raw", source))
