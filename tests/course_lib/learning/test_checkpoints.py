import pickle
from pathlib import Path

import numpy as np
import pytest

from course_lib.learning.checkpoints import load_checkpoint, save_checkpoint

SAMPLE = Path(__file__).with_name("samples") / "checkpoint_v1.safetensors"
BYTES = SAMPLE.read_bytes()


def test_the_stored_sample_opens():
    kind, arrays, info = load_checkpoint(SAMPLE, "sample")
    assert (kind, arrays["weights"].tolist(), info) == (
        "sample",
        [[0, 1, 2], [3, 4, 5]],
        {"steps": 12, "name": "Peña"},
    )


def test_a_transposed_array_is_saved_as_it_reads(tmp_path):
    weights = np.arange(6.0).reshape(2, 3).T
    save_checkpoint(tmp_path / "new" / "agent", "sample", {"weights": weights}, {})
    assert np.array_equal(load_checkpoint(tmp_path / "new" / "agent", "sample").arrays["weights"], weights)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "truncated"),
        (BYTES[:40], "truncated"),
        (BYTES[:-4], "truncated"),
        (BYTES[:-1] + b"\x07", "damaged"),
        (pickle.dumps({"weights": 1}), "not a checkpoint"),
        (BYTES.replace(rb"version\": 1", rb"version\": 9"), "newer"),
        (BYTES.replace(b"sample", b"dealer"), "holds a 'dealer'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_reason(tmp_path, content, reason):
    (tmp_path / "agent").write_bytes(content)
    with pytest.raises(ValueError, match=reason):
        load_checkpoint(tmp_path / "agent", "sample")
