import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

# Set before numpy loads: on small matrices, more threads only fight over the cores.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_variable, "1")
# onnxruntime would otherwise report its use to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# A shell's background jobs ignore Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def short_collections():
    """A run collects garbage when it saves, and would search all that earlier tests imported."""
    gc.collect()
    gc.freeze()
