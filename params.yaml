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
  glove: [sample]
  contextual: [sample]
  atlm_glove: [atlm-cnn-glove, atlm-lstm-glove, atlm-cnn-glove-paper-scaling]
  atlm_contextual: [atlm-cnn-contextual, atlm-lstm-contextual]
  dlstm: [sample]
  tl2atl: [sample]
  joint: [sample]
  timeline_models:
    - constant
    - nearest-date
    - dlstm
    - tl2atl
    - atlm-cnn-glove-paper-scaling
    - atlm-cnn-glove
    - atlm-lstm-glove
    - atlm-cnn-contextual
    - atlm-lstm-contextual
    - joint
  joint_tagger: []
  tlinks: []
  transfer: []
  transfer_models: []
  join: []
  real_text: {}
  anchoring: [sample]
  svm: [sample]
  dates: [sample]
  cross_validate: []
  patients: []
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
  trees: 150
  depth: 7
  learning_rate: 0.12
  anchor_weight: 0.5
  min_confidence: 0.5
  seed: 0

constant:
  duration_quantile: 0.5

nearest_date:
  max_sentences: 6
  duration_by_type: true

# DVC needs a file for every dependency, so `stages/no-file` stands for one that you do not have.
glove:
  file: stages/no-file
  max_words: 100000
  size: 50
  window: 10
  min_count: 2
  epochs: 15
  seed: 0

contextual:
  elmo_options: stages/no-file
  elmo_weights: stages/no-file
  encoder: sentence-transformers/all-MiniLM-L6-v2
  revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  lower_case: null
  layers: 2
  device: auto

dlstm:
  conventions: [standard]
  scaling: log
  lstm_size: 32
  learned_size: 24
  max_context: 20
  activation: leaky_relu
  dropout: 0.2
  epochs: 200
  max_steps: 800
  batch_size: 64
  events_per_note: null
  learning_rate: 1.0e-2
  schedule: linear
  weight_decay: 0.0
  max_gradient_norm: 3.0
  evaluate_every: 200
  validation_notes: 15
  patience: null
  device: auto
  seed: 0

atlm:
  conventions: [standard]
  scaling: log
  filters: 16
  widths: [2, 4, 6]
  lstm_size: 64
  duration_window: 2
  max_context: 20
  tune_glove: true
  activation: leaky_relu
  dropout: 0.2
  phases: [[start], [duration]]
  epochs: 200
  max_steps: 1500
  anchor_steps: 200
  start_steps: 600
  batch_size: 64
  events_per_note: null
  learning_rate: 1.0e-2
  schedule: linear
  weight_decay: 0.0
  max_gradient_norm: 3.0
  evaluate_every: 200
  validation_notes: 15
  patience: null
  cnn_validation_notes: null
  cnn_patience: null
  device: auto
  seed: 0

tl2atl:
  conventions: [standard]
  size: 64
  dropout: 0.3
  max_mentions_apart: 8
  max_sentences_apart: 1
  type_weight: 0.3
  epochs: 10
  batch_size: 2
  learning_rate: 5.0e-3
  patience: 3
  overlap: inside
  margin: 1
  first_duration: 60
  placing_steps: 2000
  device: auto
  seed: 0

joint:
  conventions: [standard]
  also_train_on: []
  encoder: sentence-transformers/all-MiniLM-L6-v2
  revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  lower_case: null
  layers: 3
  fine_tune: false
  frozen_epochs: 0
  encoder_rate_share: 0.02
  width: 128
  dropout: 0.2
  without: []
  coverage: 0.87
  epochs: 7
  max_steps: null
  batch_size: 1
  learning_rate: 2.0e-3
  schedule: linear
  weight_decay: 0.05
  max_gradient_norm: 1.0
  patience: null
  device: auto
  mixed_precision: true
  seed: 0

joint_export:
  quantise: true
  heads_kept: 1.0
  neurons_kept: 1.0
  distil_steps: 0
  calibrate_on: null

joint_tagger:
  layers: 6
  fine_tune: true
  freeze_embeddings: true
  encoder_rate_share: 0.06
  dropout: 0.15
  epochs: 8
