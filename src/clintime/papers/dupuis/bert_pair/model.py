"""The anchoring paper's relation classifier: a transformer on two windows, with four sigmoid outputs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray

from clintime.document.note import ADMISSION, Note
from clintime.evaluation.anchors.classes import relative_mentions
from clintime.formats.model_files import read_description, save_model
from clintime.neural.batching import padded, sorted_batches
from clintime.neural.checkpoints import checkpoint_path, read_tensors, write_tensors
from clintime.neural.device import Batch, autocast, choose_device, half_precision, moved
from clintime.neural.progress import CurvePoint, progress_bar
from clintime.neural.seeding import generator, seed_torch
from clintime.neural.training import Objective, Trainer
from clintime.neural.transformer import Transformer
from clintime.papers.dupuis.bert_pair.pair_text import PairText, Segments
from clintime.papers.dupuis.bert_pair.params import BertPairParams
from clintime.papers.dupuis.choices import RELATION_NAMES, AnchorChoice, anchor_name, with_choices
from clintime.papers.dupuis.pairs.dataset import PAIR_LABELS, Pair, candidates
from clintime.params.training import DeviceName
from clintime.problems import InputError

WEIGHTS, ENCODER = "weights.safetensors", "encoder"


class Encoded(NamedTuple):
    tokens: Sequence[int]
    segments: Sequence[int]
    labels: Sequence[bool] = ()


class PairNetwork(torch.nn.Module):
    def __init__(self, transformer: Transformer, params: BertPairParams) -> None:
        super().__init__()
        self.encoder, self.pooling = transformer.network, params.pooling
        if self.pooling == "pooler" and getattr(self.encoder, "pooler", None) is None:
            raise InputError(params.encoder, "this encoder has no pooler; set bert_pair.pooling to `mean`")
        self.dropout = torch.nn.Dropout(params.dropout)
        self.head = torch.nn.Linear(transformer.width, len(PAIR_LABELS))
        for module in self.encoder.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = params.dropout

    def forward(self, batch: Batch) -> torch.Tensor:
        mask = batch["mask"]
        has_segments = getattr(self.encoder.config, "type_vocab_size", 0) > 1
        segments = {"token_type_ids": batch["segments"]} if has_segments else {}
        output = self.encoder(input_ids=batch["tokens"], attention_mask=mask, **segments)
        if self.pooling == "pooler":
            pooled = output.pooler_output
        else:
            pooled = (output.last_hidden_state * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        logits: torch.Tensor = self.head(self.dropout(pooled))
        return logits

    def loss(self, batch: Batch) -> torch.Tensor:
        return torch.nn.functional.binary_cross_entropy_with_logits(self(batch), batch["labels"])


class BertPair:
    name = "bert-pair"

    def __init__(self, transformer: Transformer, params: BertPairParams) -> None:
        if params.max_length > transformer.max_length:
            raise InputError(
                params.encoder, f"reads {transformer.max_length} tokens; bert_pair.max_length is {params.max_length}"
            )
        self.transformer, self.params = transformer, params
        self.network = PairNetwork(transformer, params)
        self.curve: list[CurvePoint] = []
        # Logits are kept, because scoring the pairs and choosing an anchor both need those of the same pairs.
        self._known: dict[Segments, NDArray[np.float32]] = {}

    @classmethod
    def untrained(cls, params: BertPairParams) -> Self:
        seed_torch(params.seed, "weights")
        transformer = Transformer.pretrained(params)
        # A branch can move, so the model and its metrics name the commit that it was trained from.
        return cls(transformer, params.model_copy(update={"revision": transformer.commit}))

    @classmethod
    def fit(
        cls,
        notes: Sequence[Note],
        train: Sequence[Pair],
        validation: Sequence[Pair],
        params: BertPairParams,
        checkpoints: Path | None = None,
    ) -> Self:
        model = cls.untrained(params)
        if params.curve_pairs and len(validation) > params.curve_pairs:
            validation = generator(params.seed, "curve").sample(validation, params.curve_pairs)
        examples, held_out = model.examples(notes, train), model.examples(notes, validation)
        settings = params.model_dump(exclude={"conventions"})
        checkpoint = checkpoints and checkpoint_path(
            checkpoints, model.network, [Path(__file__)], settings, examples, held_out
        )
        model.curve = Trainer(model.objective, params).fit(examples, held_out, checkpoint)
        return model

    @property
    def objective(self) -> Objective[Encoded]:
        return Objective(self.network, self._collate, self.network.loss, lambda example: len(example.tokens))

    def examples(self, notes: Sequence[Note], pairs: Sequence[Pair]) -> list[Encoded]:
        encoded = self._encode(self._segments(notes, pairs))
        return [example._replace(labels=pair.labels) for example, pair in zip(encoded, pairs, strict=True)]

    def classify(self, notes: Sequence[Note], pairs: Sequence[Pair]) -> NDArray[np.bool_]:
        """As in the paper, each label is on where its sigmoid exceeds a half, whatever the others say."""
        return self._logits(self._segments(notes, pairs)) > 0

    def predict(self, note: Note) -> Note:
        """The candidate with the highest is-anchor score, and that pair's likeliest relation."""
        text = PairText(note, self.params)
        choices: dict[str, AnchorChoice] = {}
        for mention in relative_mentions(note):
            # With no other date in the note, only the relation is the model's.
            names = list(candidates(note, mention, "standard"))
            logits = self._logits([text.segments(mention.id, name) for name in names or [anchor_name(mention)]])
            best = int(logits[:, 0].argmax())
            choices[mention.id] = names[best] if names else ADMISSION, RELATION_NAMES[logits[best, 1:].argmax()]
        return with_choices(note, self.name, choices)

    def save(self, folder: Path) -> None:
        self.transformer.save_layout(folder / ENCODER)
        write_tensors(folder / WEIGHTS, self.network.state_dict())
        save_model(folder, self.name, {"params": self.params.model_dump(mode="json")})

    @classmethod
    def load(cls, folder: Path, device: DeviceName = "auto") -> Self:
        params = BertPairParams.model_validate(read_description(folder, cls.name)["params"] | {"device": device})
        model = cls(Transformer.from_layout(folder / ENCODER), params)
        model.network.load_state_dict(read_tensors(folder / WEIGHTS)[0])
        return model

    def _segments(self, notes: Iterable[Note], pairs: Iterable[Pair]) -> list[Segments]:
        texts = {note.id: PairText(note, self.params) for note in notes}
        return [texts[pair.note].segments(pair.mention, pair.candidate) for pair in pairs]

    def _encode(self, segments: Sequence[Segments]) -> list[Encoded]:
        if not segments:
            return []
        first, second = map(list, zip(*segments, strict=True))
        encoded = self.transformer.tokenizer(
            first, second, truncation="longest_first", max_length=self.params.max_length, return_token_type_ids=True
        )
        return list(map(Encoded, encoded["input_ids"], encoded["token_type_ids"]))

    def _collate(self, examples: Sequence[Encoded]) -> Batch:
        return {
            "tokens": padded([example.tokens for example in examples], self.transformer.tokenizer.pad_token_id or 0),
            "segments": padded([example.segments for example in examples]),
            "mask": padded([[1] * len(example.tokens) for example in examples]),
            "labels": torch.tensor([example.labels for example in examples], dtype=torch.float32),
        }

    def _logits(self, segments: Sequence[Segments]) -> NDArray[np.float32]:
        if new := [pair for pair in dict.fromkeys(segments) if pair not in self._known]:
            examples, device = self._encode(new), choose_device(self.params.device)
            self.network.to(device).eval()
            batches = sorted_batches([len(example.tokens) for example in examples], self.params.batch_size)
            half = half_precision(device, self.params.mixed_precision)
            with torch.no_grad(), autocast(half), progress_bar() as progress:
                for batch in progress.track(batches, description="scoring pairs"):
                    logits = self.network(moved(self._collate([examples[place] for place in batch]), device))
                    self._known.update(zip((new[place] for place in batch), logits.float().cpu().numpy(), strict=True))
        return np.array([self._known[pair] for pair in segments], np.float32).reshape(-1, len(PAIR_LABELS))
