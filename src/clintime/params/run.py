"""Which corpora and models the pipeline runs. `dvc.yaml` makes its stages from these lists."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from clintime.params.section import Section

Corpus = Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$")]
Release = Literal["sample", "i2b2"]
Source = Literal["timeline-annotations", "mtsamples-timex", "e3c", "t2s2", "aci-bench", "primock57"]
_TEXTS_OF_REAL = ("e3c", "mtsamples-timex", "aci-bench", "primock57")
# The lists whose stages read a parsed corpus, and those whose stages read its timeline dataset.
_NEED_PARSE = "filter timelines joint_tagger tlinks transfer anchoring svm dates cross_validate".split()
_NEED_TIMELINES = "glove contextual dlstm tl2atl joint".split()


class RunParams(Section):
    key = "run"

    profile: Literal["default", "open", "paper", "own"]
    remote: str
    fetch: list[Source]
    render: list[Literal["sample"]]
    parse: dict[Corpus, str]
    filter: list[Release]
    labels: dict[str, str]
    timelines: dict[Corpus, str]
    glove: list[Corpus] = Field(default_factory=list)
    contextual: list[Corpus] = Field(default_factory=list)
    atlm_glove: list[Annotated[str, Field(pattern=r"^atlm-(cnn|lstm)-glove")]] = Field(default_factory=list)
    atlm_contextual: list[Annotated[str, Field(pattern=r"^atlm-(cnn|lstm)-contextual")]] = Field(default_factory=list)
    dlstm: list[Corpus] = Field(default_factory=list)
    tl2atl: list[Corpus] = Field(default_factory=list)
    joint: list[Corpus] = Field(default_factory=list)
    timeline_models: list[str]
    joint_tagger: list[Corpus] = Field(default_factory=list)
    tlinks: list[Literal["e3c"]] = Field(default_factory=list)
    transfer: list[Literal["t2s2", "e3c"]] = Field(default_factory=list)
    transfer_models: list[str] = Field(default_factory=list)
    join: list[Literal["real"]] = Field(default_factory=list)
    real_text: dict[Corpus, str] = Field(default_factory=dict)
    anchoring: list[Release]
    svm: list[Corpus]
    dates: list[Corpus]
    cross_validate: list[Literal["mtsamples"]]
    patients: list[Literal["patients"]] = Field(default_factory=list)
    report: list[str]

    @model_validator(mode="before")
    @classmethod
    def _drop_the_tagger(cls, given: Any) -> Any:
        """A params.yaml of release 0.1.0 lists corpora for the stage `tagger`, whose work `joint` now does."""
        return {key: value for key, value in given.items() if key != "tagger"} if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _check_lists(self) -> Self:
        """DVC would only say that a file is missing, perhaps after an hour of other stages."""
        for key, corpus, needed in self._needs():
            if corpus not in getattr(self, needed):
                raise ValueError(f"run.{key} needs {corpus!r} in run.{needed}")
        return self

    def _needs(self) -> Iterator[tuple[str, str, str]]:
        """(a list, a corpus, another list that must have that corpus)"""
        inputs = [(key, "parse") for key in _NEED_PARSE] + [(key, "timelines") for key in _NEED_TIMELINES]
        for key, needed in [*inputs, ("dlstm", "glove"), ("tl2atl", "contextual")]:
            yield from ((key, corpus, needed) for corpus in getattr(self, key))
        yield from (("join", source, "fetch") for source in _TEXTS_OF_REAL if self.join)
        yield from (("real_text", corpus, "join" if corpus == "real" else "parse") for corpus in self.real_text)
        yield from (("real_text", "sample", needed) for needed in ("timelines", "joint") if self.real_text)
        yield from (("patients", "sample", "joint") for _ in self.patients)
        if self.tlinks:
            yield "tlinks", "sample", "contextual"
        trainers = {"constant": "timelines", "nearest-date": "timelines"}
        trainers |= {name: name for name in ("dlstm", "tl2atl", "joint")}
        trainers |= dict.fromkeys(self.atlm_glove, "glove") | dict.fromkeys(self.atlm_contextual, "contextual")
        scored = {"timeline_models": [*self.timelines], "transfer_models": ["sample"] if self.transfer else []}
        for key, corpora in scored.items():
            for model in getattr(self, key):
                if model not in trainers:
                    raise ValueError(f"run.{key}: no stage trains {model!r}; there are {', '.join(trainers)}")
                yield from ((f"{key}, which has {model!r},", corpus, trainers[model]) for corpus in corpora)

    def metrics_of(self, corpus: str) -> list[str]:
        """The metrics files that these stages write for a corpus. A dropped stage leaves a stale one behind."""
        stages: list[tuple[list[str], bool]] = [
            (["render", "card"], corpus in self.render),
            (["card"], corpus in self.join),
            (["real-text"], corpus in self.real_text),
            (["parse"], corpus in self.parse),
            (["filter"], corpus in self.filter),
            (["labels", "agreement"], corpus in self.labels),
            (["convert", "agreement-with-text", *self.timeline_models, "significance"], corpus in self.timelines),
            (["tlinks"], corpus in self.tl2atl or corpus in self.tlinks),
            (["joint-with-resolver"], corpus in self.joint),
            (["joint-tagger"], corpus in self.joint_tagger),
            (self.transfer_models, corpus in self.transfer),
            (["anchors", "pairs", "bert-pair", "anchoring"], corpus in self.anchoring),
            (["svm"], corpus in self.svm),
            (["rules", "resolver"], corpus in self.dates),
            (["resolver-cv"], corpus in self.cross_validate),
            (["questions"], corpus in self.patients),
        ]
        return [name for names, runs in stages if runs for name in names]
