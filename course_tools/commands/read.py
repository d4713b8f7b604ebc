"""Read the mahjong hand, its melds and the other face-up tiles in a screenshot or a photograph.

The exit status is 0 when the reading is sure, 1 when it is in doubt or there is no hand, and 2 for a file
that cannot be read.
"""

import argparse
import json
import sys
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("screenshot", type=Path, help="a PNG, JPEG, WebP or HEIC file")
    parser.add_argument(
        "--tiles", metavar="FOLDER", help="pictures of the game's own tiles, to help the reader"
    )
    parser.add_argument(
        "--json", action="store_true", help="print tiles, boxes, confidences and doubts as JSON"
    )
    parser.add_argument("--annotate", type=Path, metavar="FILE", help="save a copy with each tile named")


def run(arguments: argparse.Namespace) -> int:
    from course_lib import mahjong
    from course_lib.files import check_output
    from course_lib.mahjong.vision.images import save_image

    copy, original = arguments.annotate, arguments.screenshot.expanduser()
    if copy:
        check_output(copy, original, arguments.tiles)
    try:
        reading = mahjong.read_hand(original, arguments.tiles)
    except mahjong.NoHandFound as reason:
        if arguments.json:
            print(json.dumps(mahjong.Reading([], None, [], [], [str(reason)], []).to_dict()))
        print(f"course: {reason}", file=sys.stderr)
        return 1
    if copy:
        save_image(copy, reading.annotated())
    print(json.dumps(reading.to_dict()) if arguments.json else reading.describe())
    return 0 if reading.sure else 1
