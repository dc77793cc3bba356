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
  anchoring: [i2b2]
  svm: [i2b2]
  dates: [i2b2]
  tagger: [i2b2]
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
