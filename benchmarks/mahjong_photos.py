"""The reader on labelled photographs: `python -m benchmarks.mahjong_photos FOLDER SOURCE`.

It is a fair test only of a source that was held out of training, and never looked at to mend the reader.
"""

import sys
from collections import Counter

import cv2
import numpy as np

from course_lib import mahjong
from course_lib.learning import estimate_rate, progress
from course_lib.mahjong.notation import HAND_SIZES
from course_lib.mahjong.vision.faces import distances
from course_lib.mahjong.vision.naming import STRANGE, find_tiles
from course_lib.mahjong.vision.training.photos import Photo, load_photos


def count_tiles(photo: Photo) -> Counter[str]:
    """What became of each labelled tile. It is found if a face's centre lies in its box."""
    found = find_tiles(photo.image)
    centres = np.array([each.face.centre for each in found], complex)
    counts: Counter[str] = Counter()
    for face, tile in zip(photo.faces, photo.tiles, strict=True):
        if tile == STRANGE:
            continue
        counts["tiles"] += 1
        far = distances(centres, face)
        if far.min(initial=1) < 0.5:
            named = found[far.argmin()]
            counts["found"] += 1
            counts["named rightly"] += named.tile == tile
            counts["sure and right"] += named.sure and named.tile == tile
            counts["sure and wrong"] += named.sure and named.tile != tile
    return counts


def count_hand(photo: Photo) -> Counter[str]:
    """Whether `read_hand` gives all the labelled tiles from left to right. They may be no legal hand."""
    labelled = sorted(zip(photo.faces, photo.tiles, strict=True), key=lambda pair: pair[0].centre.real)
    counts = Counter(pictures=1, hands=int(len(labelled) in HAND_SIZES))
    try:
        reading = mahjong.read_hand(photo.image)
    except mahjong.NoHandFound:
        return counts
    exact = reading.tiles == [tile for _, tile in labelled]
    counts["exact"] += exact
    counts["silently wrong"] += reading.sure and not exact
    return counts


def main() -> None:
    cv2.setNumThreads(1)
    folder, source = sys.argv[1:]
    counts: Counter[str] = Counter()
    for photo in progress([photo for photo in load_photos(folder) if photo.source == source], "Reading"):
        counts += count_tiles(photo) + count_hand(photo)
    if not counts:
        sys.exit(f"No photograph has the source {source!r}.")
    outcomes = dict.fromkeys(["found", "named rightly", "sure and right", "sure and wrong"], "tiles")
    for name, among in (outcomes | dict.fromkeys(["hands", "exact", "silently wrong"], "pictures")).items():
        share = estimate_rate(counts[name], counts[among])
        print(f"{name:16}{counts[name]:5} of {counts[among]} {among}: {share:.1%}")


if __name__ == "__main__":
    main()
