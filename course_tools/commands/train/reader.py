"""Train the two networks that find and name mahjong tiles, on invented art and on any photographs given.

It takes about half an hour on one core. A run that is stopped goes on from its last round when the same
command is given again.
"""

import argparse
import time
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default="reader.safetensors", help="the file to write (default: %(default)s)"
    )
    parser.add_argument(
        "--photos", type=Path, metavar="FOLDER", help="also learn from these photographs and their boxes.csv"
    )
    parser.add_argument(
        "--hold-out", metavar="SOURCE", help="leave out the photographs of this source, to test on"
    )
    parser.add_argument("--rounds", type=int, help="rounds of fresh art (default: as shipped)")
    parser.add_argument("--replace", action="store_true", help="write over the file if it exists")
    parser.add_argument("--seed", type=int, default=0)


def run(arguments: argparse.Namespace) -> None:
    from course_lib.files import check_new, check_output
    from course_lib.mahjong.vision.layers import WEIGHTS
    from course_lib.mahjong.vision.training.photos import load_photos
    from course_lib.mahjong.vision.training.practice import train_reader

    out = arguments.out.expanduser()
    start = time.monotonic()
    check_output(out)
    check_new(out, arguments.replace)
    photos = load_photos(arguments.photos) if arguments.photos else []
    kept = [photo for photo in photos if photo.source != arguments.hold_out]
    if arguments.hold_out is not None and len(kept) in (0, len(photos)):
        sources = ", ".join(sorted({photo.source for photo in photos} - {""})) or "none"
        raise ValueError(f"--hold-out must name one of several sources in --photos. It has {sources}.")
    train_reader(out, arguments.rounds, arguments.seed, kept)
    print(
        f"Saved {out} after {time.monotonic() - start:.0f} s. To read with it, put it in place of {WEIGHTS}."
    )
