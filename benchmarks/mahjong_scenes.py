"""How often the reader is right, over seeded scenes: `python -m benchmarks.mahjong_scenes [SCENES]`."""

import sys
from collections import Counter

import cv2

from course_lib import mahjong
from course_lib.learning import estimate_rate, progress
from course_lib.mahjong.vision.scenes import Scene, random_scene

FIRST_SEED = 6_000_000  # The reader was tuned on lower seeds, and trained on seeds from a billion up.


def seen_rightly(reading: mahjong.Reading, scene: Scene) -> int:
    """How many of the scene's other tiles are in `seen`, with the right name in the right place."""
    found = [(tile, face.box) for tile, face in reading.outlines["seen"]]
    return sum(
        any(name == tile and box.overlap(true) > 0.5 for name, box in found) for true, tile in scene.others
    )


def study(scenes: int, first_seed: int = FIRST_SEED) -> Counter[str]:
    """Count the outcomes over scenes with a hand, and over a tenth as many without one."""
    counts: Counter[str] = Counter()
    for index in progress(range(scenes + scenes // 10), "Reading"):
        scene = random_scene(first_seed + index, hand=index < scenes)
        counts["others"] += len(scene.others) if scene.tiles else 0
        try:
            reading = mahjong.read_hand(scene.image)
        except mahjong.NoHandFound:
            continue
        exact = (reading.tiles, reading.drawn) == (scene.tiles, scene.drawn)
        if scene.tiles:
            counts["exact"] += exact
            counts["sure"] += reading.sure
            counts["silently wrong"] += reading.sure and not exact
            counts["melds right"] += reading.melds == scene.melds
            counts["seen"] += len(reading.seen)
            counts["seen rightly"] += seen_rightly(reading, scene)
        else:
            counts["found where there is none"] += 1
    return counts


def main() -> None:
    cv2.setNumThreads(1)
    scenes = int(sys.argv[1]) if sys.argv[1:] else 1000
    counts = study(scenes)
    for name in ("exact", "sure", "silently wrong", "melds right"):
        print(f"{name:16}{counts[name]:6} of {scenes}: {estimate_rate(counts[name], scenes):.1%}")
    right = counts["seen rightly"]
    print(f"{right} of {counts['others']} other tiles are in `seen`: {right / counts['others']:.1%}")
    print(
        f"{counts['seen'] - right} of {counts['seen']} in `seen` are wrong: {1 - right / counts['seen']:.2%}"
    )
    print(f"A hand was found in {counts['found where there is none']} of {scenes // 10} scenes without one.")


if __name__ == "__main__":
    main()
