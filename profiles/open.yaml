# `sample` and the public corpora, each with the models that its labels can train.
run:
  profile: open
  fetch: [timeline-annotations, mtsamples-timex, e3c, t2s2, aci-bench, primock57]
  parse:
    sample: data/raw/sample
    mtsamples: data/raw/mtsamples-timex
    e3c: data/raw/e3c
    t2s2: data/raw/t2s2
    t2s2-full: data/raw/t2s2
    sepsis-100: data/raw/t2s2
  labels:
    sample: data/raw/sample/timelines
    timeline-annotations: data/raw/timeline-annotations/data/tsv
  joint_tagger: [e3c]
  tlinks: [e3c]
  transfer: [t2s2, e3c]
  transfer_models:
    - constant
    - nearest-date
    - tl2atl
    - atlm-cnn-glove-paper-scaling
    - atlm-cnn-glove
    - atlm-lstm-glove
    - atlm-cnn-contextual
    - atlm-lstm-contextual
    - joint
  join: [real]
  real_text:
    real: data/joined/real
    t2s2: data/parsed/t2s2
    t2s2-full: data/parsed/t2s2-full
    sepsis-100: data/parsed/sepsis-100
  svm: [sample, mtsamples]
  dates: [sample, mtsamples, e3c]
  cross_validate: [mtsamples]
  report: [sample, timeline-annotations, mtsamples, e3c, t2s2, t2s2-full, sepsis-100, real]

resolver:
  corpora: [sample, mtsamples]

# This run makes the shipped model, so it trains for longer.
joint:
  epochs: 12
