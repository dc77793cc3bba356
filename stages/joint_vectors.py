import sys
from pathlib import Path

from clintime.formats.records import read_records
from clintime.neural.device import choose_device
from clintime.timelines.joint.layers.encoder import JointEncoder
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.vectors import store_vectors

corpus, params = sys.argv[1], JointParams.load()
encoder = JointEncoder.pretrained(params)
encoder.module.to(choose_device(params.device))
notes = [] if params.fine_tune else list(read_records(Path("data/parsed", corpus, "notes.jsonl")))
store_vectors(Path("data/datasets", corpus, "joint.safetensors"), encoder, notes)
