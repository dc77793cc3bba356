"""Settings of `joint`."""

from typing import ClassVar, Literal

from pydantic import Field

from clintime.params.section import Section
from clintime.params.training import TrainingParams, TransformerParams
from clintime.timelines.joint.parts import Part


class JointParams(TrainingParams, TransformerParams):
    key: ClassVar[str] = "joint"

    also_train_on: list[str] = Field(default_factory=list)
    """Corpora whose training notes join those of the corpus being modelled."""
    conventions: list[Literal["standard", "published"]] = Field(["standard"], min_length=1)
    """One model is trained, and scored under each."""
    fine_tune: bool = False
    frozen_epochs: int = Field(0, ge=0)
    """Before fine-tuning, the network alone learns for so many epochs, which are far cheaper."""
    encoder_rate_share: float = Field(0.02, gt=0, le=1)
    """The encoder's share of `learning_rate`, when it is fine-tuned."""
    width: int = Field(128, ge=4)
    dropout: float = Field(0.3, ge=0, lt=1)
    without: list[Part] = Field(default_factory=list)
    coverage: float = Field(0.87, gt=0, lt=1)
    """The share of the development notes' gold modes that the bounds are made to hold."""

    layers: int | None = Field(4, ge=1)
    epochs: int = Field(12, ge=1)
    batch_size: int = Field(1, ge=1)
    """In notes, where short ones are put together and count as one."""
    sort_by_length: bool = False
    learning_rate: float = Field(2e-3, gt=0)
    weight_decay: float = Field(0.05, ge=0)


class JointExportParams(Section):
    key: ClassVar[str] = "joint_export"

    quantise: bool = True
    """Export the encoder, and the layers that read each word, in int8."""
    heads_kept: float = Field(1.0, gt=0, le=1)
    """The share of the encoder's attention heads that pruning leaves."""
    neurons_kept: float = Field(1.0, gt=0, le=1)
    """The share of the encoder's feed-forward neurons that pruning leaves."""
    distil_steps: int = Field(0, ge=0)
    """For how many steps a pruned encoder learns from the whole one."""
    calibrate_on: str | None = None
    """The corpus whose development notes set the bounds, if not the one being modelled."""


class JointTaggerParams(JointParams):
    """The same network, on a corpus whose events have no times."""

    key: ClassVar[str] = "joint_tagger"
