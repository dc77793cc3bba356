"""Dropout that is quick on a CPU, where torch's own takes a tenth of a small model's training time."""

import torch

_LEVELS = 256


class ByteDropout(torch.nn.Dropout):
    """Eight elements share one random draw, so the rate is rounded to a 256th."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        dropped = round(self.p * _LEVELS)
        if not (self.training and dropped):
            return input
        draws = torch.empty(-(-input.numel() // 8), dtype=torch.int64, device=input.device).random_(-(2**63), None)
        is_kept = draws.view(torch.uint8)[: input.numel()].view(input.shape) >= dropped
        return input * (is_kept.to(input.dtype) * (_LEVELS / (_LEVELS - dropped)))


def quicken_dropout(encoder: torch.nn.Module) -> None:
    """Dropout on a BERT's attention weights is switched off, since it rules out the fused kernel."""
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, torch.nn.Dropout):
            encoder.set_submodule(name, ByteDropout(0.0 if name.endswith("attention.self.dropout") else layer.p))
