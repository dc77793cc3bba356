version: 1
run:
  profile: paper
  remote: restricted
  fetch:
  - timeline-annotations
  render: []
  parse:
    i2b2: data/raw/i2b2
  filter:
  - i2b2
  labels:
    timeline-annotations: data/raw/timeline-annotations/data/tsv
  timelines:
    i2b2: data/raw/timeline-annotations/data/tsv
  glove:
  - i2b2
  contextual:
  - i2b2
  atlm_glove:
  - atlm-cnn-glove
  - atlm-lstm-glove
  - atlm-cnn-glove-log-scaling
  atlm_contextual:
  - atlm-cnn-contextual
  - atlm-lstm-contextual
  dlstm:
  - i2b2
  tl2atl:
  - i2b2
  joint:
  - i2b2
  timeline_models:
  - constant
  - nearest-date
  - dlstm
  - tl2atl
  - atlm-cnn-glove-log-scaling
  - atlm-cnn-glove
  - atlm-lstm-glove
  - atlm-cnn-contextual
  - atlm-lstm-contextual
  - joint
  joint_tagger: []
  tlinks: []
  transfer: []
  transfer_models: []
  anchoring:
  - i2b2
  svm:
  - i2b2
  dates:
  - i2b2
  cross_validate: []
  tagger:
  - i2b2
  report:
  - i2b2
  - timeline-annotations
dates:
  first_hospital_day: 1
  first_day_of_life: 1
svm:
  window: 8
  folds: 10
  grid_search: false
pairs:
  oversample: true
  keep_negatives: 0.5
  validation_share: 0.2
  seed: 42
bert_pair:
  conventions:
  - standard
  - published
  encoder: emilyalsentzer/Bio_ClinicalBERT
  revision: null
  lower_case: false
  layers: null
  freeze_embeddings: false
  mention_window: 100
  candidate_window: 100
  max_length: 512
  position_marker: false
  pooling: pooler
  dropout: 0.1
  epochs: 15
  max_steps: null
  batch_size: 5
  sort_by_length: false
  learning_rate: 2.0e-05
  schedule: constant
  weight_decay: 0.0
  max_gradient_norm: null
  evaluate_every: null
  curve_pairs: null
  patience: null
  device: auto
  mixed_precision: false
  seed: 0
resolver:
  corpora:
  - i2b2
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
glove:
  file: stages/no-file
  max_words: 100000
  size: 300
  window: 10
  min_count: 2
  epochs: 50
  seed: 0
contextual:
  elmo_options: stages/no-file
  elmo_weights: stages/no-file
  encoder: emilyalsentzer/Bio_ClinicalBERT
  revision: null
  lower_case: false
  layers: null
  device: auto
dlstm:
  conventions:
  - standard
  - published
  scaling: paper
  lstm_size: 200
  learned_size: 100
  max_context: null
  activation: relu
  dropout: 0.25
  epochs: 200
  max_steps: null
  batch_size: 1
  events_per_note: 32
  learning_rate: 0.0001
  schedule: constant
  weight_decay: 0.0
  max_gradient_norm: 3.0
  evaluate_every: null
  validation_notes: 15
  patience: 25
  device: auto
  seed: 0
  sort_by_length: false
atlm:
  conventions:
  - standard
  - published
  scaling: paper
  filters: 75
  widths:
  - 2
  - 4
  - 6
  lstm_size: 75
  duration_window: 1
  max_context: null
  tune_glove: true
  activation: relu
  dropout: 0.25
  phases:
  - - start
  - - duration
  epochs: 200
  max_steps: null
  anchor_steps: null
  start_steps: null
  batch_size: 1
  events_per_note: 32
  learning_rate: 0.0001
  schedule: constant
  weight_decay: 0.0
  max_gradient_norm: 3.0
  evaluate_every: null
  validation_notes: 15
  patience: 25
  cnn_validation_notes: 25
  cnn_patience: 50
  device: auto
  seed: 0
  sort_by_length: false
tl2atl:
  conventions:
  - standard
  - published
  size: 100
  dropout: 0.3
  max_mentions_apart: 8
  max_sentences_apart: 1
  type_weight: 0.3
  epochs: 30
  batch_size: 2
  learning_rate: 0.002
  patience: 5
  overlap: inside
  margin: 1
  first_duration: 60
  placing_steps: 2000
  device: auto
  seed: 0
joint:
  conventions:
  - standard
  - published
  also_train_on: []
  encoder: emilyalsentzer/Bio_ClinicalBERT
  revision: null
  lower_case: false
  layers: null
  fine_tune: true
  encoder_rate_share: 0.02
  width: 128
  dropout: 0.3
  without: []
  coverage: 0.87
  epochs: 20
  max_steps: null
  batch_size: 1
  learning_rate: 0.002
  schedule: linear
  weight_decay: 0.05
  max_gradient_norm: 1.0
  patience: null
  device: auto
  mixed_precision: true
  seed: 0
joint_tagger:
  layers: 6
  fine_tune: true
  freeze_embeddings: true
  encoder_rate_share: 0.06
  dropout: 0.15
  epochs: 8
