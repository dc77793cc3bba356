import sys
from pathlib import Path

from clintime.formats.records import read_records
from clintime.neural.device import choose_device
from clintime.timelines.joint.encoder import Encoder
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.vectors import store_vectors

corpus, params = sys.argv[1], JointParams.load()
encoder = Encoder.pretrained(params)
encoder.module.to(choose_device(params.device))
texts = [] if params.fine_tune else [note.text for note in read_records(Path("data/parsed", corpus, "notes.jsonl"))]
store_vectors(Path("data/datasets", corpus, "joint.safetensors"), encoder, texts)
