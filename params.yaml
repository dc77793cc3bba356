# The default profile. `dvc exp run -S` rewrites this file, so it has no YAML anchors.
version: 1

# Which stages exist. docs/pipeline.md explains each list.
run:
  profile: default
  remote: ""
  fetch: []
  render: [sample]
  parse:
    sample: data/raw/sample
  filter: [sample]
  labels:
    sample: data/raw/sample/timelines
  timelines:
    sample: data/raw/sample/timelines
  timeline_models: [constant, nearest-date]
  transfer: []
  transfer_models: []
  anchoring: [sample]
  svm: [sample]
  dates: [sample]
  cross_validate: []
  tagger: [sample]
  report: [sample]

dates:
  first_hospital_day: 1
  first_day_of_life: 1

svm:
  window: 8
  folds: 10
  grid_search: false

pairs:
  oversample: true
  keep_negatives: 0.1
  validation_share: 0.2
  seed: 42

bert_pair:
  conventions: [standard]
  encoder: sentence-transformers/all-MiniLM-L6-v2
  revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  lower_case: null
  layers: 2
  freeze_embeddings: true
  mention_window: 2
  candidate_window: 0
  max_length: 64
  position_marker: true
  pooling: mean
  dropout: 0.0
  epochs: 3
  max_steps: 600
  batch_size: 32
  sort_by_length: true
  learning_rate: 3.0e-4
  schedule: linear
  weight_decay: 0.0
  max_gradient_norm: 1.0
  evaluate_every: 100
  curve_pairs: 500
  patience: null
  device: auto
  mixed_precision: true
  seed: 0

resolver:
  corpora: [sample]
  trees: 300
  depth: 8
  learning_rate: 0.06
  anchor_weight: 0.5
  min_confidence: 0.5
  seed: 0

tagger:
  epochs: 10
  min_count: 2
  seed: 0

constant:
  duration_quantile: 0.5

nearest_date:
  max_sentences: 6
  duration_by_type: true
