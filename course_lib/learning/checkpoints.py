"""Agents on disk: named arrays and a JSON description in a safetensors file, which cannot hold code."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from course_lib.files import PathLike, read_bytes, write_atomically

FORMAT = "learning-at-the-table checkpoint"
VERSION = 1
SIZE_LIMIT = 500_000_000


class Checkpoint(NamedTuple):
    """What a file holds. `kind` says whose it is, such as "truco policy"."""

    kind: str
    arrays: dict[str, np.ndarray]
    info: dict[str, Any]


def save_checkpoint(path: PathLike, kind: str, arrays: Mapping[str, Any], info: Mapping[str, Any]) -> None:
    """Write arrays (or a torch `state_dict`) and anything JSON can hold, atomically."""
    plain = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    about = {"format": FORMAT, "version": VERSION, "kind": kind, "sha256": _digest(plain), "info": dict(info)}
    write_atomically(path, safetensors.numpy.save(plain, metadata={"course": json.dumps(about)}))


def load_checkpoint(path: PathLike, *kinds: str) -> Checkpoint:
    """Read a checkpoint of one of these kinds. A truncated, damaged, foreign or newer file is refused."""
    name = Path(path).name
    content = read_bytes(path, SIZE_LIMIT)
    header_end = 8 + int.from_bytes(content[:8], "little")
    cut_short = ValueError(f"{name} is truncated or damaged. Copy or train it again.")
    if not content or (content[8:10] == b'{"' and header_end > len(content)):
        raise cut_short
    try:
        about = json.loads(json.loads(content[8:header_end])["__metadata__"]["course"])
        if about["format"] != FORMAT:
            raise ValueError
        newer = about["version"] > VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{name} is not a checkpoint saved by this course.") from None
    if newer:
        raise ValueError(
            f"{name} has format version {about['version']}, newer than this course's {VERSION}. "
            "Update the course to open it."
        )
    if about.get("kind") not in kinds:
        raise ValueError(
            f"{name} holds a {about.get('kind')!r}, but a {' or '.join(map(repr, kinds))} is needed."
        )
    try:
        arrays = safetensors.numpy.load(content)
    except (safetensors.SafetensorError, KeyError, TypeError):
        raise cut_short from None
    if about.get("sha256") != _digest(arrays) or not isinstance(about.get("info"), dict):
        raise cut_short
    return Checkpoint(about["kind"], arrays, about["info"])


def _digest(arrays: Mapping[str, np.ndarray]) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
