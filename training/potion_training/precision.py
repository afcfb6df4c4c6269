"""Matrix products in bfloat16, which processors that have it do about twice as fast."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.optim import Optimizer

_FLOAT32, _BFLOAT16 = "highest", "medium"


@contextmanager
def products(optimiser: Optimizer, in_bfloat16: bool) -> Iterator[None]:
    """The optimiser keeps to float32, as rounding would swamp SOAP's small eigenvalues."""
    before, set_precision = torch.get_float32_matmul_precision(), torch.set_float32_matmul_precision
    wanted = _BFLOAT16 if in_bfloat16 else _FLOAT32
    with (
        optimiser.register_step_pre_hook(lambda *_: set_precision(_FLOAT32)),
        optimiser.register_step_post_hook(lambda *_: set_precision(wanted)),
    ):
        set_precision(wanted)
        try:
            yield
        finally:
            set_precision(before)
