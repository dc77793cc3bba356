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
