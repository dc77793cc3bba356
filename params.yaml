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
  anchoring: [sample]
  svm: [sample]
  dates: [sample]
  cross_validate: []
  tagger: [sample]
  report: [sample]

dates:
  first_hospital_day: 1
  first_day_of_life: 1

resolver:
  corpora: [sample]
  trees: 300
  depth: 5
  learning_rate: 0.05
  anchor_weight: 0.3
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
