import re
from typing import Literal, NamedTuple, Self, cast

from pydantic import Field, PositiveInt, field_validator

from clintime.papers.leeuwenberg.regression.params import RegressionParams, ScalingName
from clintime.problems import InputError

Loss = Literal["start", "duration", "end"]
_NAME = re.compile(r"atlm-(cnn|lstm)-(glove|contextual)(?:-(paper|log)-scaling)?")


class AtlmVariant(NamedTuple):
    """What a name such as `atlm-cnn-glove` says."""

    name: str
    encoder: str
    embeddings: str
    scaling: ScalingName | None

    @classmethod
    def named(cls, name: str) -> Self:
        if not (match := _NAME.fullmatch(name)):
            raise InputError(name, "expected atlm-{cnn,lstm}-{glove,contextual}, perhaps with -{paper,log}-scaling")
        return cls(name, match[1], match[2], cast(ScalingName | None, match[3]))


class AtlmParams(RegressionParams):
    key = "atlm"

    filters: int = Field(75, ge=1)
    """For each width."""
    widths: tuple[PositiveInt, ...] = Field((2, 4, 6), min_length=1)
    lstm_size: int = Field(75, ge=1)
    duration_window: int = Field(1, ge=0)
    """Words on each side of the event that the duration module reads."""
    tune_glove: bool = False
    """Each of the three encoders fine-tunes its own GloVe vectors. Contextual ones are always frozen."""
    phases: tuple[tuple[Loss, ...], ...] = (("start", "duration", "end"),)
    """After the anchor classifier, each phase minimises the sum of its losses, with its own early stopping."""
    anchor_steps: int | None = Field(None, ge=1)
    start_steps: int | None = Field(None, ge=1)
    """In place of `max_steps`, for the anchor classifier and for a phase with the start loss alone."""
    cnn_patience: int | None = Field(None, ge=1)
    cnn_validation_notes: int | None = Field(None, ge=0)
    """In place of `patience` and `validation_notes`, since the authors stop their CNNs differently."""

    @field_validator("phases")
    @classmethod
    def _train_every_module(cls, phases: tuple[tuple[Loss, ...], ...]) -> tuple[tuple[Loss, ...], ...]:
        if not all(phases) or not {"start", "duration"} <= {loss for phase in phases for loss in phase}:
            raise ValueError("no phase may be empty, and both `start` and `duration` must be in one")
        return phases

    def in_phase(self, name: str) -> Self:
        steps = {"anchor": self.anchor_steps, "start": self.start_steps}.get(name)
        return self.model_copy(update={"max_steps": steps or self.max_steps})

    def of(self, variant: AtlmVariant) -> Self:
        """With the variant's own settings in place of the shared ones."""
        own: dict[str, object] = {"scaling": variant.scaling}
        if variant.encoder == "cnn":
            own |= {"patience": self.cnn_patience, "validation_notes": self.cnn_validation_notes}
        return self.model_copy(update={name: value for name, value in own.items() if value is not None})
