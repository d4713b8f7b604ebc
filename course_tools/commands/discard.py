"""Rank the discards from a mahjong hand, typed or in a screenshot, and give the reasons.

In a picture, the melds and other face-up tiles count as seen, and a greyed tile is not offered.
For example: course discard 123m456p789s11223z --seen 9m1p
"""

import argparse
import json
import os
import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from course_lib.mahjong import Reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hand", nargs="+", metavar="HAND", help="the tiles, the drawn one included, or a screenshot"
    )
    parser.add_argument("--seen", default="", metavar="TILES", help="tiles visible outside the hand")
    parser.add_argument("--draws-left", type=int, default=12, metavar="N", help="from 0 to 18 (default: 12)")
    parser.add_argument(
        "--policy", default="search", help="search (default), greedy, network or a network's path"
    )
    parser.add_argument("--tiles", metavar="FOLDER", help="pictures of the tiles in the screenshot's game")
    parser.add_argument("--json", action="store_true", help="print the ranking as JSON")


def run(arguments: argparse.Namespace) -> int:
    from course_lib import mahjong
    from course_lib.mahjong.discard import load_policy, position

    reading = _read(" ".join(arguments.hand), arguments.tiles)
    hand = reading.tiles
    doubts = reading.doubts
    seen = _merged(mahjong.parse_tiles(arguments.seen), reading.gone)
    draws = arguments.draws_left
    for doubt in doubts:
        print(f"Check the hand: {doubt}", file=sys.stderr)
    chances = load_policy("search").chances(position(hand, seen, draws))[0]  # type: ignore[attr-defined]
    facts = {discard.tile: discard for discard in mahjong.rank_discards(hand, seen)}
    ranking = [
        {
            **facts[tile]._asdict(),
            "acceptance": facts[tile].acceptance,
            "wins": chances[mahjong.kind_of(tile)] or None,
        }
        for tile in load_policy(arguments.policy).rank(hand, seen, draws)
        if tile in reading.allowed
    ]
    complete = mahjong.shanten(hand) < 0
    if arguments.json:
        about = {"hand": hand, "seen": seen, "sure": not doubts, "complete": complete}
        print(json.dumps({**about, "discards": ranking}))
        return int(bool(doubts))
    print(f"{mahjong.format_tiles(hand)}, with {draws} draws left")
    if reading.gone:
        print(f"Seen outside the hand: {mahjong.format_tiles(mahjong.sort_tiles(seen))}")
    if reading.greyed:
        print(f"Greyed out, and so left out: {' '.join(hand[place] for place in reading.greyed)}")
    print("This hand is complete: it need not discard at all." if complete else _reason(ranking))
    print("\ndiscard  shanten  accepts   wins  tiles that would help")
    for row in ranking:
        wins = "-" if row["wins"] is None else f"{row['wins']:.1%}"
        helps = mahjong.format_tiles([tile for tile, copies in row["accepts"].items() if copies])
        print(f"{row['tile']:>7}{row['shanten']:9}{row['acceptance']:9}{wins:>7}  {helps}")
    print(
        '\n"wins" is the look-ahead\'s estimate for the solo game, and "-" a discard that it did not search.'
    )
    return int(bool(doubts))


def _read(text: str, tiles: str | None) -> "Reading":
    from course_lib import mahjong

    if not os.path.isfile(text) and not set(text) & set("./\\"):
        return mahjong.Reading(mahjong.parse_hand(text), None, [], [], [], [])
    return mahjong.read_hand(text, tiles)


def _merged(typed: list[str], pictured: list[str]) -> list[str]:
    """A tile that is typed and is also in the picture counts once."""
    from course_lib.mahjong.notation import plain_tile

    only_pictured = Counter(map(plain_tile, pictured)) - Counter(map(plain_tile, typed))
    return typed + list(only_pictured.elements())


def _reason(ranking: list[dict[str, Any]]) -> str:
    from course_lib.mahjong import tile_name

    def shape(row: dict[str, Any]) -> tuple[int, int]:
        return row["shanten"], -row["acceptance"]

    def leaves(row: dict[str, Any]) -> str:
        state = f"at {row['shanten']}-shanten" if row["shanten"] else "in tenpai"
        return f"the hand {state}, with {row['acceptance']} tiles that help"

    best, widest = ranking[0], min(ranking, key=shape)
    reason = f"Discard {best['tile']} ({tile_name(best['tile'])}). That leaves {leaves(best)}."
    if widest is best:
        equals = " or ".join(row["tile"] for row in ranking[1:] if shape(row) == shape(best))
        return f"{reason}\nSo would {equals}." if equals else f"{reason}\nNo other discard does as well."
    pays = (best["wins"] or 0) > (widest["wins"] or 0)
    why = "its later shapes are worse" if pays else "the policy ranks it lower"
    return f"{reason}\n{widest['tile']} would leave {leaves(widest)}, but {why}."
