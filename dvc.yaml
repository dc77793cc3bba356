# docs/pipeline.md describes the stages. DVC does not follow imports, so the `deps` of each list its data, its script,
# the code that is particular to it, and last, by the short names below, the code that most stages share.
# A stage that trains names single files wherever a folder also holds other models, readers or measures.
# tests/pipeline/test_deps.py says what to add when a stage imports something that its deps do not cover.
vars:
  - shared_code:
      - &lock requirements.lock
      - &runner stages/__init__.py
      - &problems src/clintime/problems.py
      - &params src/clintime/params/section.py
      - &time src/clintime/time
      - &document src/clintime/document
      - &files src/clintime/formats/files.py
      - &atomic src/clintime/formats/atomic.py
      - &records src/clintime/formats/records.py
      - &models src/clintime/formats/model_files.py
      - &metrics src/clintime/formats/metrics.py
      - &splits src/clintime/corpora/splits.py

stages:
  fetch:
    foreach: ${run.fetch}
    do:
      desc: Download a public corpus at its pinned commit
      cmd: python -m stages.fetch ${item}
      deps: [
        stages/fetch.py,
        src/clintime/corpora/checksums, src/clintime/corpora/fetch.py,
        *lock, *runner, *problems]
      outs:
        - data/raw/${item}: {remote: "${run.remote}"}

  render:
    foreach: ${run.render}
    do:
      desc: Render the sample corpus into the layout of the i2b2 release
      cmd: python -m stages.render
      deps: [
        data/sample,
        stages/render.py,
        src/clintime/papers/dupuis/absolute_filter.py, src/clintime/papers/sample_release.py,
        src/clintime/evaluation/anchors, src/clintime/evaluation/measures,
        src/clintime/corpora, src/clintime/formats,
        *lock, *runner, *problems, *time, *document]
      outs:
        - data/raw/sample: {remote: "${run.remote}"}
      metrics:
        - metrics/sample/render.json: {cache: false}

  card:
    foreach: ${run.render}
    do:
      desc: Measure the sample corpus for its data card
      cmd: python -m stages.card
      deps: [
        data/raw/sample,
        stages/card.py,
        src/clintime/evaluation/anchors, src/clintime/evaluation/labels, src/clintime/evaluation/measures,
        src/clintime/evaluation/reports,
        src/clintime/corpora, src/clintime/formats,
        *lock, *runner, *problems, *time, *document]
      metrics:
        - metrics/sample/card.json: {cache: false}

  parse:
    foreach: ${run.parse}
    do:
      desc: Read a corpus into notes, counting every repair
      cmd: python -m stages.parse ${key} ${item}
      deps: [
        "${item}",
        stages/parse.py,
        src/clintime/corpora, src/clintime/formats, src/clintime/params/remotes.py,
        *lock, *runner, *problems, *params, *time, *document]
      outs:
        - data/parsed/${key}: {remote: "${run.remote}"}
      metrics:
        - metrics/${key}/parse.json: {cache: false}

  join:
    foreach: ${run.join}
    do:
      desc: Put our stand-off labels on the fetched text, and measure the corpus for its data card
      cmd: python -m stages.join ${item}
      deps: [
        "data/${item}", data/raw/e3c, data/raw/mtsamples-timex, data/raw/aci-bench, data/raw/primock57,
        stages/join.py,
        src/clintime/timelines/positions.py,
        src/clintime/evaluation/anchors, src/clintime/evaluation/labels, src/clintime/evaluation/measures,
        src/clintime/evaluation/real_text/card.py, src/clintime/evaluation/real_text/scores.py,
        src/clintime/evaluation/real_text/verdicts.py, src/clintime/evaluation/reports,
        src/clintime/corpora, src/clintime/formats,
        *lock, *runner, *problems, *time, *document]
      outs:
        - data/parsed/${item}: {remote: "${run.remote}"}
      metrics:
        - metrics/${item}/card.json: {cache: false}

  filter:
    foreach: ${run.filter}
    do:
      desc: Guess which dates are absolute, and write MAE files for annotators
      cmd: python -m stages.filter ${item}
      deps: [
        "data/parsed/${item}",
        stages/filter.py,
        src/clintime/papers/dupuis/absolute_filter.py,
        src/clintime/evaluation/measures,
        src/clintime/formats,
        *lock, *runner, *problems, *time, *document]
      outs:
        - data/datasets/${item}/filtered: {remote: "${run.remote}"}
      metrics:
        - metrics/${item}/filter.json: {cache: false}

  labels:
    foreach: ${run.labels}
    do:
      desc: Count timeline labels and their sizes (Tables I and II)
      cmd: python -m stages.labels ${key} ${item}
      deps: [
        "${item}",
        stages/labels.py,
        src/clintime/evaluation/labels, src/clintime/evaluation/measures,
        src/clintime/corpora, src/clintime/formats,
        *lock, *runner, *problems, *time, *document]
      metrics:
        - metrics/${key}/labels.json: {cache: false}

  agreement:
    foreach: ${run.labels}
    do:
      desc: Agreement between annotators (Table III)
      cmd: python -m stages.agreement ${key} ${item}
      deps: [
        "${item}",
        stages/agreement.py,
        src/clintime/evaluation/labels, src/clintime/evaluation/measures,
        src/clintime/corpora, src/clintime/formats,
        *lock, *runner, *problems, *time, *document]
      metrics:
        - metrics/${key}/agreement.json: {cache: false}

  agreement-with-text:
    foreach: ${run.timelines}
    do:
      desc: The cells of Table III that need the notes' TLINKs
      cmd: python -m stages.agreement_with_text ${key} ${item}
      deps: [
        "data/parsed/${key}", "${item}",
        stages/agreement_with_text.py,
        src/clintime/evaluation/labels, src/clintime/evaluation/measures,
        src/clintime/corpora, src/clintime/formats,
        *lock, *runner, *problems, *time, *document]
      metrics:
        - metrics/${key}/agreement-with-text.json: {cache: false}

  convert:
    foreach: ${run.timelines}
    do:
      desc: Join timeline labels to notes, as minutes with coarse bounds
      cmd: python -m stages.convert ${key} ${item}
      deps: [
        "data/parsed/${key}", "${item}",
        stages/convert.py,
        src/clintime/corpora, src/clintime/formats,
        *lock, *runner, *problems, *time, *document]
      outs:
        - data/datasets/${key}/timelines: {remote: "${run.remote}"}
      metrics:
        - metrics/${key}/convert.json: {cache: false}

  constant:
    foreach: ${run.timelines}
    do:
      desc: Train the constant baseline and predict with it
      cmd: python -m stages.constant ${key}
      deps: [
        "data/datasets/${key}/timelines",
        stages/constant.py,
        src/clintime/timelines/baselines/constant.py, src/clintime/timelines/baselines/params.py,
        src/clintime/timelines/baselines/typical.py, src/clintime/timelines/events.py,
        src/clintime/timelines/positions.py, src/clintime/timelines/protocol.py, src/clintime/timelines/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
      params: [constant]
      outs:
        - data/models/${key}/constant: {remote: "${run.remote}"}
        - data/predictions/${key}/constant: {remote: "${run.remote}"}

  nearest-date:
    foreach: ${run.timelines}
    do:
      desc: Train the nearest-date baseline and predict with it
      cmd: python -m stages.nearest_date ${key}
      deps: [
        "data/datasets/${key}/timelines",
        stages/nearest_date.py,
        src/clintime/timelines/baselines/nearest_date.py, src/clintime/timelines/baselines/params.py,
        src/clintime/timelines/baselines/typical.py, src/clintime/timelines/events.py,
        src/clintime/timelines/positions.py, src/clintime/timelines/protocol.py, src/clintime/timelines/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
      params: [nearest_date]
      outs:
        - data/models/${key}/nearest-date: {remote: "${run.remote}"}
        - data/predictions/${key}/nearest-date: {remote: "${run.remote}"}

  narrative:
    foreach: ${run.timelines}
    do:
      desc: Train the baseline that follows the order of the text
      cmd: python -m stages.narrative ${key}
      deps: [
        "data/datasets/${key}/timelines",
        stages/narrative.py,
        src/clintime/timelines/baselines/narrative.py, src/clintime/timelines/baselines/typical.py,
        src/clintime/timelines/events.py, src/clintime/timelines/joint/features, src/clintime/timelines/positions.py,
        *lock, *runner, *problems, *time, *document, *files, *atomic, *records, *models, *splits]
      outs:
        - data/models/${key}/narrative: {remote: "${run.remote}"}

  glove:
    foreach: ${run.glove}
    do:
      desc: Read GloVe vectors from a file, or fit them on the training notes
      cmd: python -m stages.glove ${item}
      deps: [
        "data/datasets/${item}/timelines", "${glove.file}",
        stages/glove.py,
        src/clintime/papers/leeuwenberg/embeddings,
        src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
      params: [glove]
      outs:
        - data/models/${item}/glove: {remote: "${run.remote}"}

  contextual:
    foreach: ${run.contextual}
    do:
      desc: Encode every note once, with ELMo or a frozen transformer
      cmd: python -m stages.contextual ${item}
      deps: [
        "data/datasets/${item}/timelines", "${contextual.elmo_options}", "${contextual.elmo_weights}",
        stages/contextual.py,
        src/clintime/papers/leeuwenberg/embeddings,
        src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models]
      params: [contextual]
      outs:
        - data/models/${item}/contextual: {remote: "${run.remote}"}
        - data/datasets/${item}/contextual.safetensors: {remote: "${run.remote}"}

  dlstm:
    foreach: ${run.dlstm}
    do:
      desc: Train the duration baseline and predict with it
      cmd: python -m stages.dlstm ${item}
      deps: [
        "data/datasets/${item}/timelines", "data/models/${item}/glove",
        stages/dlstm.py,
        src/clintime/papers/leeuwenberg/dlstm, src/clintime/papers/leeuwenberg/embeddings,
        src/clintime/papers/leeuwenberg/regression,
        src/clintime/timelines/events.py, src/clintime/timelines/protocol.py, src/clintime/timelines/training.py,
        src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
      params: [dlstm]
      outs:
        - data/models/${item}/dlstm: {remote: "${run.remote}"}
        - data/predictions/${item}/dlstm: {remote: "${run.remote}"}
      plots:
        - metrics/plots/${item}/dlstm.csv: {cache: false, x: step, y: validation_loss}

  tl2atl:
    foreach: ${run.tl2atl}
    do:
      desc: Train and score the TLINK classifier, and make timelines from its links
      cmd: python -m stages.tl2atl ${item}
      deps: [
        "data/datasets/${item}/timelines", "data/datasets/${item}/contextual.safetensors",
        "data/models/${item}/contextual",
        stages/tl2atl.py,
        src/clintime/papers/leeuwenberg/embeddings, src/clintime/papers/leeuwenberg/tl2atl,
        src/clintime/timelines/events.py, src/clintime/timelines/positions.py, src/clintime/timelines/protocol.py,
        src/clintime/timelines/training.py,
        src/clintime/evaluation/measures/closure.py, src/clintime/evaluation/measures/matching.py,
        src/clintime/evaluation/measures/shares.py, src/clintime/evaluation/measures/spans.py,
        src/clintime/evaluation/measures/timelines.py,
        src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [tl2atl]
      outs:
        - data/models/${item}/tl2atl: {remote: "${run.remote}"}
        - data/predictions/${item}/tl2atl: {remote: "${run.remote}"}
      metrics:
        - metrics/${item}/tlinks.json: {cache: false}
      plots:
        - metrics/plots/${item}/tl2atl.csv: {cache: false, x: step, y: validation_loss}

  tlinks:
    foreach: ${run.tlinks}
    do:
      desc: Train and score the TLINK classifier on a corpus that has links and no timelines
      cmd: python -m stages.tlinks ${item}
      deps: [
        "data/parsed/${item}", data/models/sample/contextual,
        stages/tlinks.py,
        src/clintime/papers/leeuwenberg/embeddings, src/clintime/papers/leeuwenberg/tl2atl,
        src/clintime/timelines/events.py, src/clintime/timelines/protocol.py, src/clintime/timelines/training.py,
        src/clintime/evaluation/measures/closure.py, src/clintime/evaluation/measures/matching.py,
        src/clintime/evaluation/measures/shares.py, src/clintime/evaluation/measures/spans.py,
        src/clintime/evaluation/measures/timelines.py,
        src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [tl2atl]
      metrics:
        - metrics/${item}/tlinks.json: {cache: false}

  atlm-glove:
    matrix:
      corpus: ${run.glove}
      model: ${run.atlm_glove}
    desc: Train an ATLM over GloVe vectors and predict with it
    cmd: python -m stages.atlm ${item.corpus} ${item.model}
    deps: [
      "data/datasets/${item.corpus}/timelines", "data/models/${item.corpus}/glove",
      stages/atlm.py,
      src/clintime/papers/leeuwenberg/atlm, src/clintime/papers/leeuwenberg/embeddings,
      src/clintime/papers/leeuwenberg/regression,
      src/clintime/timelines/events.py, src/clintime/timelines/positions.py, src/clintime/timelines/protocol.py,
      src/clintime/timelines/training.py,
      src/clintime/neural, src/clintime/params/training.py,
      *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
    params: [atlm]
    outs:
      - data/models/${item.corpus}/${item.model}: {remote: "${run.remote}"}
      - data/predictions/${item.corpus}/${item.model}: {remote: "${run.remote}"}
    plots:
      - metrics/plots/${item.corpus}/${item.model}.csv: {cache: false, x: step, y: validation_loss}

  atlm-contextual:
    matrix:
      corpus: ${run.contextual}
      model: ${run.atlm_contextual}
    desc: Train an ATLM over contextual vectors and predict with it
    cmd: python -m stages.atlm ${item.corpus} ${item.model}
    deps: [
      "data/datasets/${item.corpus}/timelines", "data/models/${item.corpus}/contextual",
      "data/datasets/${item.corpus}/contextual.safetensors",
      stages/atlm.py,
      src/clintime/papers/leeuwenberg/atlm, src/clintime/papers/leeuwenberg/embeddings,
      src/clintime/papers/leeuwenberg/regression,
      src/clintime/timelines/events.py, src/clintime/timelines/positions.py, src/clintime/timelines/protocol.py,
      src/clintime/timelines/training.py,
      src/clintime/neural, src/clintime/params/training.py,
      *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
    params: [atlm]
    outs:
      - data/models/${item.corpus}/${item.model}: {remote: "${run.remote}"}
      - data/predictions/${item.corpus}/${item.model}: {remote: "${run.remote}"}
    plots:
      - metrics/plots/${item.corpus}/${item.model}.csv: {cache: false, x: step, y: validation_loss}

  joint-vectors:
    foreach: ${run.joint}
    do:
      desc: Encode every note once with joint's encoder, unless that is to be fine-tuned
      cmd: python -m stages.joint_vectors ${item}
      deps: [
        "data/parsed/${item}",
        stages/joint_vectors.py,
        src/clintime/timelines/joint/features/words.py, src/clintime/timelines/joint/layers/encoder.py,
        src/clintime/timelines/joint/params.py, src/clintime/timelines/joint/parts.py,
        src/clintime/timelines/joint/training/vectors.py,
        src/clintime/timelines/events.py, src/clintime/timelines/protocol.py, src/clintime/timelines/training.py,
        src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *splits]
      params: [joint.encoder, joint.revision, joint.lower_case, joint.layers, joint.fine_tune]
      outs:
        - data/datasets/${item}/joint.safetensors: {remote: "${run.remote}"}

  joint-train:
    foreach: ${run.joint}
    do:
      desc: Train joint. A run that was stopped goes on from its last epoch
      cmd: python -m stages.joint_train ${item}
      deps: [
        data/parsed, "data/datasets/${item}/timelines", "data/datasets/${item}/joint.safetensors", data/models/resolver,
        stages/joint_train.py,
        src/clintime/timelines/joint/features, src/clintime/timelines/joint/layers,
        src/clintime/timelines/joint/params.py, src/clintime/timelines/joint/parts.py,
        src/clintime/timelines/joint/training,
        src/clintime/timelines/assertions, src/clintime/timelines/events.py, src/clintime/timelines/positions.py,
        src/clintime/timelines/protocol.py, src/clintime/timelines/training.py,
        src/clintime/corpora/labelled.py, src/clintime/dates, src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
      params: [joint, dates]
      outs:
        - data/models/${item}/joint-trained: {remote: "${run.remote}"}
      plots:
        - metrics/plots/${item}/joint.csv: {cache: false, x: step, y: validation_loss}

  joint-export:
    foreach: ${run.joint}
    do:
      desc: Prune and quantise joint, export it to ONNX, and calibrate its bounds
      cmd: python -m stages.joint_export ${item}
      deps: [
        data/parsed, "data/datasets/${item}/timelines", "data/models/${item}/joint-trained", data/models/resolver,
        stages/joint_export.py,
        src/clintime/timelines/joint,
        src/clintime/timelines/assertions, src/clintime/timelines/events.py, src/clintime/timelines/positions.py,
        src/clintime/timelines/protocol.py, src/clintime/timelines/training.py,
        src/clintime/corpora/labelled.py, src/clintime/dates, src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
      params: [joint.also_train_on, joint.conventions, joint.coverage, joint_export, dates]
      outs:
        - data/models/${item}/joint: {remote: "${run.remote}"}

  joint:
    foreach: ${run.joint}
    do:
      desc: Predict with the exported joint, and score it from raw text
      cmd: python -m stages.joint ${item}
      deps: [
        "data/parsed/${item}", "data/datasets/${item}/timelines", "data/models/${item}/joint", data/models/resolver,
        stages/joint.py,
        src/clintime/timelines/joint, src/clintime/timelines/placer.py,
        src/clintime/timelines/assertions, src/clintime/timelines/events.py, src/clintime/timelines/positions.py,
        src/clintime/timelines/protocol.py, src/clintime/timelines/training.py,
        src/clintime/evaluation/anchors, src/clintime/evaluation/joint.py, src/clintime/evaluation/measures,
        src/clintime/corpora/labelled.py, src/clintime/dates, src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [joint.conventions, dates]
      outs:
        - data/predictions/${item}/joint: {remote: "${run.remote}"}
      metrics:
        - metrics/${item}/joint-with-resolver.json: {cache: false}
      plots:
        - metrics/plots/${item}/joint-calibration.csv:
            cache: false
            template: stages/calibration-plot.json
            x: asked
            y: held
            x_label: coverage asked for, on development notes
            y_label: coverage on test notes

  joint-tagger:
    foreach: ${run.joint_tagger}
    do:
      desc: Train and score joint's tagger alone, on a corpus whose events have no times
      cmd: python -m stages.joint_tagger ${item}
      deps: [
        "data/parsed/${item}", data/models/resolver,
        stages/joint_tagger.py,
        src/clintime/timelines/assertions, src/clintime/timelines/events.py, src/clintime/timelines/joint,
        src/clintime/timelines/placer.py, src/clintime/timelines/positions.py, src/clintime/timelines/protocol.py,
        src/clintime/timelines/training.py,
        src/clintime/evaluation/anchors/agreed.py, src/clintime/evaluation/joint.py,
        src/clintime/evaluation/measures/calibration.py, src/clintime/evaluation/measures/closure.py,
        src/clintime/evaluation/measures/matching.py, src/clintime/evaluation/measures/mentions.py,
        src/clintime/evaluation/measures/model_scores.py, src/clintime/evaluation/measures/shares.py,
        src/clintime/evaluation/measures/spans.py, src/clintime/evaluation/measures/timelines.py,
        src/clintime/dates, src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [joint_tagger, dates]
      metrics:
        - metrics/${item}/joint-tagger.json: {cache: false}

  score:
    matrix:
      corpus: ${run.timelines}
      model: ${run.timeline_models}
    desc: Score a timeline model (Table IV)
    cmd: python -m stages.score ${item.corpus} ${item.model}
    deps: [
      "data/datasets/${item.corpus}/timelines", "data/models/${item.corpus}/${item.model}",
      "data/predictions/${item.corpus}/${item.model}",
      stages/score.py,
      src/clintime/evaluation/measures,
      *lock, *runner, *problems, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
    outs:
      - data/scores/${item.corpus}/${item.model}.json: {remote: "${run.remote}"}
    metrics:
      - metrics/${item.corpus}/${item.model}.json: {cache: false}
    plots:
      - metrics/plots/${item.corpus}/${item.model}-starts.csv:
          cache: false
          x: days
          y: share
          x_label: days from the gold start
          y_label: share of development events within

  significance:
    foreach: ${run.timelines}
    do:
      desc: Paired t-tests between the timeline models, over test notes
      cmd: python -m stages.significance ${key}
      deps: [
        "data/scores/${key}",
        stages/significance.py,
        src/clintime/evaluation/measures,
        src/clintime/params/run.py,
        *lock, *runner, *problems, *params, *time, *files, *atomic, *metrics]
      params: [run.timeline_models]
      metrics:
        - metrics/${key}/significance.json: {cache: false}

  resolve:
    foreach: ${run.transfer}
    do:
      desc: Find and resolve a corpus's dates once, for every model that `transfer` scores
      cmd: python -m stages.resolve ${item}
      deps: [
        "data/parsed/${item}", data/models/resolver,
        stages/resolve.py,
        src/clintime/dates,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
      params: [dates]
      outs:
        - data/datasets/${item}/resolved.jsonl: {remote: "${run.remote}"}

  transfer:
    matrix:
      corpus: ${run.transfer}
      model: ${run.transfer_models}
    desc: Score a model that was trained on sample against labels that people gave
    cmd: python -m stages.transfer ${item.corpus} ${item.model}
    deps: [
      "data/parsed/${item.corpus}", "data/datasets/${item.corpus}/resolved.jsonl", "data/models/sample/${item.model}",
      stages/transfer.py,
      src/clintime/papers/leeuwenberg,
      src/clintime/timelines,
      src/clintime/evaluation/measures, src/clintime/evaluation/transfer.py,
      src/clintime/model_store/registry.py, src/clintime/neural, src/clintime/params/training.py,
      *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
    metrics:
      - metrics/${item.corpus}/${item.model}.json: {cache: false}

  real-text:
    foreach: ${run.real_text}
    do:
      desc: Score joint and the baselines on real text, as the timeline command runs them
      cmd: python -m stages.real_text ${key} ${item}
      deps: [
        "${item}", data/models/resolver, data/models/sample/constant, data/models/sample/nearest-date,
        data/models/sample/narrative, data/models/sample/joint,
        stages/real_text.py,
        src/clintime/timelines/assertions, src/clintime/timelines/baselines, src/clintime/timelines/events.py,
        src/clintime/timelines/joint, src/clintime/timelines/placer.py, src/clintime/timelines/positions.py,
        src/clintime/timelines/protocol.py,
        src/clintime/evaluation/measures, src/clintime/evaluation/real_text/scores.py,
        src/clintime/evaluation/real_text/systems.py, src/clintime/evaluation/real_text/verdicts.py,
        src/clintime/dates, src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [dates]
      outs:
        - data/predictions/${key}/real-text: {remote: "${run.remote}"}
      metrics:
        - metrics/${key}/real-text.json: {cache: false}

  patients:
    foreach: ${run.patients}
    do:
      desc: Ask questions of fictional patients, merged and note by note
      cmd: python -m stages.patients
      deps: [
        data/fictional-patients, data/models/resolver, data/models/sample/joint,
        stages/patients.py,
        src/clintime/corpora/patients.py, src/clintime/evaluation/measures, src/clintime/evaluation/patients,
        src/clintime/patients, src/clintime/queries, src/clintime/pipeline.py, src/clintime/result.py,
        src/clintime/exports, src/clintime/inputs, src/clintime/model_store, src/clintime/timelines,
        src/clintime/git.py, src/clintime/threads.py, src/clintime/web,
        src/clintime/papers/leeuwenberg, src/clintime/weights/__init__.py,
        src/clintime/dates, src/clintime/formats, src/clintime/neural, src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *splits]
      metrics:
        - metrics/${item}/questions.json: {cache: false}

  anchors:
    foreach: ${run.anchoring}
    do:
      desc: Distributions of anchors, and agreement on them (Tables 1, 2 and 4-6)
      cmd: python -m stages.anchors ${item}
      deps: [
        "data/parsed/${item}",
        stages/anchors.py,
        src/clintime/papers/dupuis/choices.py, src/clintime/papers/dupuis/label_sets.py,
        src/clintime/papers/dupuis/label_tables.py,
        src/clintime/evaluation/anchors, src/clintime/evaluation/measures,
        src/clintime/formats,
        *lock, *runner, *problems, *time, *document, *splits]
      metrics:
        - metrics/${item}/anchors.json: {cache: false}

  svm:
    foreach: ${run.svm}
    do:
      desc: Train and score the seven SVMs (Table 7)
      cmd: python -m stages.svm ${item}
      deps: [
        "data/parsed/${item}",
        stages/svm.py,
        src/clintime/papers/dupuis/choices.py, src/clintime/papers/dupuis/label_sets.py, src/clintime/papers/dupuis/svm,
        src/clintime/papers/dupuis/token_windows.py,
        src/clintime/evaluation/anchors/classes.py, src/clintime/evaluation/anchors/classifiers.py,
        src/clintime/evaluation/anchors/single_choice.py, src/clintime/evaluation/measures/shares.py,
        src/clintime/formats/csv_table.py, src/clintime/formats/ri2015.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [svm]
      outs:
        - data/models/${item}/svm: {remote: "${run.remote}"}
        - data/predictions/${item}/svm: {remote: "${run.remote}"}
      metrics:
        - metrics/${item}/svm.json: {cache: false}

  pairs:
    foreach: ${run.anchoring}
    do:
      desc: Pair each mention with its candidate anchors (Tables 3 and 11)
      cmd: python -m stages.pairs ${item}
      deps: [
        "data/parsed/${item}",
        stages/pairs.py,
        src/clintime/papers/dupuis/choices.py, src/clintime/papers/dupuis/pairs,
        src/clintime/evaluation/anchors,
        src/clintime/formats,
        *lock, *runner, *problems, *params, *time, *document, *splits]
      params: [pairs]
      outs:
        - data/datasets/${item}/pairs: {remote: "${run.remote}"}
      metrics:
        - metrics/${item}/pairs.json: {cache: false}

  bert-pair:
    foreach: ${run.anchoring}
    do:
      desc: Fine-tune and score the pair classifier (Tables 9 and 10)
      cmd: python -m stages.bert_pair ${item}
      deps: [
        "data/parsed/${item}", "data/datasets/${item}/pairs",
        stages/bert_pair.py,
        src/clintime/papers/dupuis/bert_pair, src/clintime/papers/dupuis/choices.py, src/clintime/papers/dupuis/pairs,
        src/clintime/papers/dupuis/token_windows.py,
        src/clintime/evaluation/anchors/classes.py, src/clintime/evaluation/anchors/classifiers.py,
        src/clintime/evaluation/anchors/single_choice.py, src/clintime/evaluation/measures/shares.py,
        src/clintime/formats/i2b2_xml.py, src/clintime/formats/tagged_xml.py, src/clintime/neural,
        src/clintime/params/training.py,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [bert_pair]
      outs:
        - data/models/${item}/bert-pair: {remote: "${run.remote}"}
        - data/predictions/${item}/bert-pair: {remote: "${run.remote}"}
      metrics:
        - metrics/${item}/bert-pair.json: {cache: false}
      plots:
        - metrics/plots/${item}/bert-pair.csv: {cache: false, x: step, y: validation_loss}

  resolver:
    desc: Train the anchor ranker and calibrate its confidence
    cmd: python -m stages.resolver
    deps: [
      data/parsed,
      stages/resolver.py,
      src/clintime/corpora/labelled.py, src/clintime/dates,
      *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *splits]
    params: [resolver, dates]
    outs:
      - data/models/resolver: {remote: "${run.remote}"}

  dates:
    foreach: ${run.dates}
    do:
      desc: Run and score `clintime dates` on raw text, by rule and with the resolver
      cmd: python -m stages.dates ${item}
      deps: [
        "data/parsed/${item}", data/models/resolver,
        stages/dates.py,
        src/clintime/evaluation/anchors, src/clintime/evaluation/measures,
        src/clintime/dates,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [dates]
      outs:
        - data/predictions/${item}/dates: {remote: "${run.remote}"}
      metrics:
        - metrics/${item}/rules.json: {cache: false}
        - metrics/${item}/resolver.json: {cache: false}

  cross-validate:
    foreach: ${run.cross_validate}
    do:
      desc: Score the resolver on every note of a corpus, five folds by note
      cmd: python -m stages.cross_validate ${item}
      deps: [
        data/parsed,
        stages/cross_validate.py,
        src/clintime/evaluation/anchors/agreed.py, src/clintime/evaluation/measures/matching.py,
        src/clintime/evaluation/measures/shares.py,
        src/clintime/dates,
        *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *records, *models, *metrics, *splits]
      params: [resolver, dates]
      metrics:
        - metrics/${item}/resolver-cv.json: {cache: false}

  compare:
    foreach: ${run.anchoring}
    do:
      desc: Every anchoring system on the same test mentions
      cmd: python -m stages.compare ${item}
      deps: [
        "data/parsed/${item}", "data/predictions/${item}/svm", "data/predictions/${item}/bert-pair",
        "data/predictions/${item}/dates",
        stages/compare.py,
        src/clintime/papers/dupuis/comparison.py,
        src/clintime/evaluation/anchors, src/clintime/evaluation/measures,
        src/clintime/dates, src/clintime/formats,
        *lock, *runner, *problems, *params, *time, *document, *splits]
      params: [dates]
      metrics:
        - metrics/${item}/anchoring.json: {cache: false}

  collect:
    foreach: ${run.report}
    do:
      desc: Gather a corpus's metrics, since a stage cannot depend on a list
      cmd: python -m stages.collect ${item}
      deps: [
        "metrics/${item}",
        stages/collect.py,
        src/clintime/params/run.py,
        *lock, *runner, *problems, *params, *files, *atomic]
      params: [run]
      outs:
        - data/reports/${item}.json: {remote: "${run.remote}"}

  report:
    desc: Write the summary, and our numbers beside the papers'
    cmd: python -m stages.report
    deps: [
      data/reports,
      stages/report.py,
      src/clintime/evaluation/measures, src/clintime/evaluation/reports,
      src/clintime/params/run.py,
      *lock, *runner, *problems, *params, *time, *document, *files, *atomic, *metrics]
    params: [run.profile, run.report, run.timeline_models]
    outs:
      - metrics/paper.md: {cache: false}
      - metrics/anchoring.md: {cache: false}
      - metrics/timelines.md: {cache: false}
      - metrics/real-text.md: {cache: false}
    metrics:
      - metrics/summary.json: {cache: false}
