# The notes that you labelled with `clintime annotate data/raw/own`. Every output is restricted.
run:
  profile: own
  remote: restricted
  parse:
    sample: data/raw/sample
    own: data/raw/own
  filter: []
  labels: {}
  timelines:
    own: data/raw/own
  glove: []
  contextual: []
  dlstm: []
  tl2atl: []
  joint: [own]
  timeline_models: [constant, nearest-date, joint]
  anchoring: []
  svm: []
  dates: [own]
  report: [own]

resolver:
  corpora: [sample, own]

joint:
  also_train_on: [sample]
  epochs: 12
