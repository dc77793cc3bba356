# `sample` and the public corpora, each with the models that its labels can train.
run:
  profile: open
  fetch: [timeline-annotations, mtsamples-timex, e3c, t2s2, aci-bench, primock57]
  parse:
    sample: data/raw/sample
    supplement: data/supplement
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
    real: data/parsed/real
    t2s2: data/parsed/t2s2
    t2s2-full: data/parsed/t2s2-full
    sepsis-100: data/parsed/sepsis-100
  patients: [patients]
  svm: [sample, mtsamples]
  dates: [sample, mtsamples, e3c]
  cross_validate: [mtsamples]
  report: [sample, timeline-annotations, mtsamples, e3c, t2s2, t2s2-full, sepsis-100, real, patients]

resolver:
  corpora: [sample, mtsamples, real]

# This run makes the shipped model. Its encoder is fine-tuned, which takes about an hour on one core.
joint:
  also_train_on: [real, supplement]
  fine_tune: true
  freeze_embeddings: true
  frozen_epochs: 3
  epochs: 6
  encoder_rate_share: 0.075
  learning_rate: 2.0e-3
  dropout: 0.15

joint_export:
  calibrate_on: real
  heads_kept: 0.34
  neurons_kept: 0.25
  distil_steps: 3000
