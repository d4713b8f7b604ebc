"""Photographs of real tiles to train on: a folder of pictures, with a box around each tile in `boxes.csv`."""

import cmath
import csv
import io
import math
import re
import statistics
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from course_lib.files import PathLike, decode, read_bytes, separator_of
from course_lib.mahjong.notation import parse_tile
from course_lib.mahjong.vision.faces import Face
from course_lib.mahjong.vision.images import load_image, resize
from course_lib.mahjong.vision.naming import STRANGE

COLUMNS = ("file", "tile", "x", "y", "width", "height")
SIZE_LIMIT = 100_000_000
LARGEST_FACE = 96  # Pixels. The networks can use no more detail, so a larger photograph is shrunk.
STEEPEST = 30  # Degrees. Beyond this, an upright box says too little of the tile inside it.


class Photo(NamedTuple):
    """A photograph, packed to save memory, and its labelled faces. `source` says where it came from."""

    file: str
    source: str
    jpeg: bytes
    faces: list[Face]
    tiles: list[str]

    @property
    def image(self) -> np.ndarray:
        """The picture, unpacked."""
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


def load_photos(folder: PathLike) -> list[Photo]:
    """Every photograph that the folder's `boxes.csv` names. A line that makes no sense is refused."""
    folder = Path(folder).expanduser()
    text = decode(read_bytes(folder / "boxes.csv", SIZE_LIMIT))
    separator = separator_of(text, lambda cells: sum(cell.strip().lower() in COLUMNS for cell in cells))
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    plain = ([cell.strip().lower() for cell in line] for line in lines)
    header = next((line for line in plain if set(line) & set(COLUMNS)), [])  # A title may come first.
    missing = [column for column in COLUMNS if column not in header]
    if missing:
        raise ValueError(f"boxes.csv has no column {missing[0]!r}. It needs {', '.join(COLUMNS)}.")

    labels = defaultdict(list)
    for line in lines:
        cells = dict.fromkeys(COLUMNS, "") | dict(zip(header, map(str.strip, line), strict=False))
        if any(cells.values()):
            try:
                _refuse_thousands(cells, separator)
                tile = STRANGE if cells["tile"].lower() == "other" else parse_tile(cells["tile"])
                labels[cells["file"]].append((_face(cells), tile, cells.get("source", "")))
            except ValueError as fault:
                raise ValueError(f"Line {lines.line_num} of boxes.csv: {fault}") from None
    if not labels:
        raise ValueError("boxes.csv has no boxes. Give it a line for each tile.")
    return [_photo(folder, file, found) for file, found in sorted(labels.items())]


def _refuse_thousands(cells: dict[str, str], separator: str) -> None:
    """1,234 is a large number or a small one. So is 1.234, in a file with semicolons."""
    marks = ",." if separator == ";" else ","
    for column in COLUMNS[2:]:
        if re.fullmatch(rf"[1-9]\d?[{marks}]\d{{3}}", cells[column]):
            raise ValueError(f"{column} is {cells[column]}, which may mean thousands. Give whole pixels.")


def _number(cells: dict[str, str], column: str) -> float:
    text = cells.get(column, "") or ("" if column in COLUMNS else "0")
    try:
        number = float({"true": "1", "false": "0"}.get(text.lower(), text).replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{column} must be a number, not {text!r:.40}.")
    return number


def _face(cells: dict[str, str]) -> Face:
    """The slanting rectangle that just fits in an upright box."""
    x, y, width, height, degrees, sideways = (
        _number(cells, column) for column in (*COLUMNS[2:], "degrees", "sideways")
    )
    if abs(degrees) > STEEPEST:
        raise ValueError(
            f"degrees must be from -{STEEPEST} to {STEEPEST}, not {degrees:g}. Turn the picture."
        )
    way = cmath.rect(1, math.radians(degrees))
    cos, sin = way.real, abs(way.imag)
    across, down = np.linalg.solve([[cos, sin], [sin, cos]], [width, height]).tolist()
    if min(across, down) < 4:
        raise ValueError(f"A box of {width:g} by {height:g} is too small for a tile. Give sizes in pixels.")
    face = Face(complex(x + width / 2, y + height / 2), across * way, down * way * 1j)
    return face.turned(1) if sideways else face


def _photo(folder: Path, file: str, labels: list[tuple[Face, str, str]]) -> Photo:
    image = load_image(folder / file)
    height, width = image.shape[:2]
    faces, tiles, sources = zip(*labels, strict=True)
    if not all(0 <= face.centre.real <= width and 0 <= face.centre.imag <= height for face in faces):
        raise ValueError(f"boxes.csv has a box outside {file}, which is {width} by {height} pixels.")
    scale = min(LARGEST_FACE / statistics.median(face.size for face in faces), 1)
    image = resize(image, max(round(scale * width), 1), max(round(scale * height), 1))
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 96])[1].tobytes()
    scaled = [Face(scale * face.centre, scale * face.across, scale * face.down) for face in faces]
    return Photo(file, sources[0], jpeg, scaled, list(tiles))
