"""Training in 16 bits, where the processor can multiply those itself. It changes only the rounding."""

import torch
from torch import Tensor, nn

# Such a processor multiplies about four times as fast in 16 bits. Any other imitates them, and is slower.
HAS_16_BITS = torch.cpu._is_avx512_bf16_supported()  # Torch 2.10 has no public way to ask.


class Quick(nn.Module):
    """`network`, multiplied in bfloat16. Its weights keep 32 bits, so the smallest steps still add up.

    Torch compiles anew for each size of batch. So that there are few sizes, a batch is filled out with
    zeros to a multiple of `rows`.
    """

    def __init__(self, network: nn.Module, rows: int = 1) -> None:
        super().__init__()
        self.network = network
        self.rows = rows

    def forward(self, batch: Tensor) -> Tensor:
        """The network's outputs."""
        if not HAS_16_BITS:
            return self.network(batch)
        filled = batch.bfloat16()
        if spare := -len(batch) % self.rows:
            filled = torch.cat([filled, filled.new_zeros(spare, *batch.shape[1:])])
        with torch.autocast("cpu", torch.bfloat16):
            return self.network(filled)[: len(batch)].float()
