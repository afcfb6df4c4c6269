"""Matrix products in bfloat16. Neither way of asking for them covers the optimiser's step, as
rounding would swamp SOAP's small eigenvalues."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch


@contextmanager
def cpu_products(in_bfloat16: bool) -> Iterator[None]:
    """Unlike autocast, this costs nothing on a processor without the instructions."""
    matmul: Any = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before = matmul.fp32_precision
    matmul.fp32_precision = "bf16" if in_bfloat16 else before
    try:
        yield
    finally:
        matmul.fp32_precision = before


def autocast(device: torch.device, in_bfloat16: bool) -> AbstractContextManager[Any]:
    """For any other device, where a lower matmul precision would mean TF32."""
    wanted = in_bfloat16 and device.type != "cpu"
    return torch.autocast(device.type, torch.bfloat16) if wanted else nullcontext()
