# Your i2b2 2012 release, joined to the public timeline labels. Every output is restricted.
run:
  profile: paper
  remote: restricted
  fetch: [timeline-annotations]
  render: []
  parse:
    i2b2: data/raw/i2b2
  filter: [i2b2]
  labels:
    timeline-annotations: data/raw/timeline-annotations/data/tsv
  timelines:
    i2b2: data/raw/timeline-annotations/data/tsv
  glove: [i2b2]
  contextual: [i2b2]
  atlm_glove: [atlm-cnn-glove, atlm-lstm-glove, atlm-cnn-glove-paper-scaling]
  dlstm: [i2b2]
  tl2atl: [i2b2]
  joint: [i2b2]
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
  anchoring: [i2b2]
  svm: [i2b2]
  dates: [i2b2]
  report: [i2b2, timeline-annotations]

resolver:
  corpora: [i2b2]

pairs:
  keep_negatives: 0.5

bert_pair:
  conventions: [standard, published]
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
  learning_rate: 2.0e-5
  schedule: constant
  max_gradient_norm: null
  evaluate_every: null
  curve_pairs: null
  mixed_precision: false

tl2atl:
  conventions: [standard, published]
  size: 100
  epochs: 30
  learning_rate: 2.0e-3
  patience: 5

glove:
  size: 300
  epochs: 50

contextual:
  encoder: emilyalsentzer/Bio_ClinicalBERT
  revision: null
  lower_case: false
  layers: null

# Under the paper's own scaling one step moves a start by a week, so only the model named for it uses that.
atlm:
  conventions: [standard, published]
  scaling: log
  filters: 75
  lstm_size: 75
  duration_window: 1
  max_context: null
  activation: relu
  dropout: 0.25
  max_steps: null
  anchor_steps: null
  start_steps: null
  batch_size: 1
  events_per_note: 32
  sort_by_length: false
  learning_rate: 1.0e-4
  schedule: constant
  weight_decay: 0.0
  evaluate_every: null
  patience: 25
  cnn_validation_notes: 25
  cnn_patience: 50

dlstm:
  conventions: [standard, published]
  scaling: log
  lstm_size: 200
  learned_size: 100
  max_context: null
  activation: relu
  dropout: 0.25
  max_steps: null
  batch_size: 1
  events_per_note: 32
  sort_by_length: false
  learning_rate: 1.0e-4
  schedule: constant
  weight_decay: 0.0
  evaluate_every: null
  patience: 25

joint:
  conventions: [standard, published]
  encoder: emilyalsentzer/Bio_ClinicalBERT
  revision: null
  lower_case: false
  layers: null
  fine_tune: true
  epochs: 20
