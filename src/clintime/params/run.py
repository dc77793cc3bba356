"""Which corpora and models the pipeline runs. `dvc.yaml` makes its stages from these lists."""

from typing import Literal

from pydantic import Field

from clintime.params.section import Section

Corpus = Literal["sample", "mtsamples", "e3c", "t2s2", "i2b2"]
Release = Literal["sample", "i2b2"]
Source = Literal["timeline-annotations", "mtsamples-timex", "e3c", "t2s2"]
TimelineModelName = Literal["constant", "nearest-date"]


class RunParams(Section):
    key = "run"

    profile: Literal["default", "open", "paper"]
    remote: str
    fetch: list[Source]
    render: list[Literal["sample"]]
    parse: dict[Corpus, str]
    filter: list[Release]
    labels: dict[str, str]
    timelines: dict[Release, str]
    timeline_models: list[TimelineModelName]
    transfer: list[Literal["t2s2", "e3c"]] = Field(default_factory=list)
    transfer_models: list[TimelineModelName] = Field(default_factory=list)
    anchoring: list[Release]
    svm: list[Corpus]
    dates: list[Corpus]
    cross_validate: list[Literal["mtsamples"]]
    tagger: list[Release]
    report: list[str]

    def metrics_of(self, corpus: str) -> list[str]:
        """The metrics files that these stages write for a corpus. A dropped stage leaves a stale one behind."""
        stages: list[tuple[list[str], bool]] = [
            (["render", "card"], corpus in self.render),
            (["parse"], corpus in self.parse),
            (["filter"], corpus in self.filter),
            (["labels", "agreement"], corpus in self.labels),
            (["convert", "agreement-with-text", *self.timeline_models, "significance"], corpus in self.timelines),
            ([*self.transfer_models], corpus in self.transfer),
            (["anchors", "pairs", "bert-pair", "anchoring"], corpus in self.anchoring),
            (["svm"], corpus in self.svm),
            (["rules", "resolver"], corpus in self.dates),
            (["resolver-cv"], corpus in self.cross_validate),
            (["tagger"], corpus in self.tagger),
        ]
        return [name for names, runs in stages if runs for name in names]
