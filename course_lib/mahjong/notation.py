"""Tiles as text.

A tile is a digit and a suit: `m` characters, `p` circles, `s` bamboo, `z` honours. `0m`, `0p` and `0s` are
the red fives. There are 34 *kinds*, numbered 0 to 33; a red five is of the same kind as a plain one.
"""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from course_lib.arguments import one_of, whole_number

Tiles = str | Iterable[str]

KINDS = tuple(f"{rank}{suit}" for suit in "mpsz" for rank in range(1, 8 if suit == "z" else 10))
RED_FIVES = ("0m", "0p", "0s")
TILES = KINDS + RED_FIVES
# Thirteen tiles, one more after a draw, and three fewer for each meld that was called.
HAND_SIZES = (1, 2, 4, 5, 7, 8, 10, 11, 13, 14)
TEXT_LIMIT = 10_000


def plain_tile(tile: str) -> str:
    """The plain five for a red one, and any other tile as it is."""
    return tile.replace("0", "5")


_KIND = {tile: KINDS.index(plain_tile(tile)) for tile in TILES}
_KANJI = dict(zip(KINDS[27:], "東南西北白発中", strict=True))
_RANKS = ["red five", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_SUITS = {"m": "characters", "p": "circles", "s": "bamboo"}
_HONOURS = ["east", "south", "west", "north", "white dragon", "green dragon", "red dragon"]
# Unicode has its own order of tiles, and no red fives.
_UNICODE_ORDER = ("1z", "2z", "3z", "4z", "7z", "6z", "5z", *KINDS[:9], *KINDS[18:27], *KINDS[9:18])
_UNICODE = {tile: chr(0x1F000 + place) for place, tile in enumerate(_UNICODE_ORDER)}

# Every other way to write a tile, or a part of one, and the same in mpsz.
_WORDS = {
    **{symbol: tile for spelling in (_KANJI, _UNICODE) for tile, symbol in spelling.items()},
    **{"东": "1z", "發": "6z", "发": "6z", "white": "5z", "green": "6z", "red": "7z"},
    **dict(zip(_HONOURS, KINDS[27:], strict=True)),
    **{word: str(rank) for rank, word in enumerate(_RANKS)},
    **{numeral: str(rank) for rank, numeral in enumerate("一二三四五六七八九", 1)},
    **dict.fromkeys(["r5", "赤5", "赤五"], "0"),
    **dict.fromkeys(["characters", "character", "manzu", "man", "萬", "万"], "m"),
    **dict.fromkeys(["circles", "circle", "dots", "dot", "pinzu", "pin", "筒"], "p"),
    **dict.fromkeys(["bamboos", "bamboo", "souzu", "sou", "索"], "s"),
    **dict.fromkeys(["of", "wind"], ""),
}
_WORD = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))


def kind_of(tile: str) -> int:
    """The number, 0 to 33, of a tile's kind.

    >>> kind_of("1m"), kind_of("5p"), kind_of("0p"), kind_of("中")
    (0, 13, 13, 33)
    """
    return _KIND[parse_tile(tile)]


def parse_tile(text: str) -> str:
    """One tile, however it is written, in mpsz."""
    if isinstance(text, str) and text in _KIND:
        return text
    tiles = parse_tiles(text)
    if len(tiles) != 1:
        raise ValueError(f"{text!r} is {len(tiles)} tiles. Give one, such as '3p'.")
    return tiles[0]


def parse_tiles(tiles: Tiles) -> list[str]:
    """Any number of tiles, in the order written, from text or from a list. A fifth copy is refused.

    >>> parse_tiles("120m 東"), parse_tiles("１Ｐ2p, red dragon, two of bamboo 🀇")
    (['1m', '2m', '0m', '1z'], ['1p', '2p', '7z', '2s', '1m'])
    """
    if isinstance(tiles, bytes) or not isinstance(tiles, Iterable):
        raise ValueError(f"Tiles are text such as '123m東東', or a list such as ['1m', '2m'], not {tiles!r}.")
    parsed = _parse_text(tiles) if isinstance(tiles, str) else [parse_tile(tile) for tile in tiles]
    counts = _count(parsed)
    if counts.max() > 4:
        tile = KINDS[counts.argmax()]
        reds = ", red ones included" if tile in ("5m", "5p", "5s") else ""
        raise ValueError(
            f"There are {counts.max()} copies of {tile} ({tile_name(tile)}){reds}. A set has only four."
        )
    return parsed


def parse_hand(hand: Tiles) -> list[str]:
    """The concealed tiles of a hand, as `parse_tiles` gives them. An impossible size is refused."""
    tiles = parse_tiles(hand)
    if len(tiles) not in HAND_SIZES:
        raise ValueError(
            f"A hand cannot have {len(tiles)} tiles. It has 13 or 14, and three fewer for each called meld."
        )
    return tiles


def to_counts(tiles: Tiles) -> np.ndarray:
    """How many of each of the 34 kinds there are, as int8.

    >>> to_counts("1150m")[:9]
    array([2, 0, 0, 0, 2, 0, 0, 0, 0], dtype=int8)
    """
    return _count(parse_tiles(tiles)).astype(np.int8)


def from_counts(counts: Iterable[int]) -> list[str]:
    """The tiles that 34 counts stand for, in order."""
    counts = list(counts)
    if len(counts) != len(KINDS):
        raise ValueError(
            f"Give a count for each of the {len(KINDS)} kinds of tile, not {len(counts)} counts."
        )
    tiles = []
    for tile, count in zip(KINDS, counts, strict=True):
        tiles += [tile] * whole_number(f"The count of {tile}", count)
    return tiles


def sort_tiles(tiles: Tiles) -> list[str]:
    """The tiles as a player arranges them. A red five comes before the plain ones."""
    return sorted(parse_tiles(tiles), key=lambda tile: (_KIND[tile], tile))


def tile_name(tile: str) -> str:
    """A tile's name in English.

    >>> tile_name("0p"), tile_name("6z")
    ('red five of circles', 'green dragon')
    """
    tile = parse_tile(tile)
    rank = int(tile[0])
    suit = tile[1]
    return _HONOURS[rank - 1] if suit == "z" else f"{_RANKS[rank]} of {_SUITS[suit]}"


def format_tiles(tiles: Tiles, style: str = "short") -> str:
    """Tiles as text, in the order given: "short", "long", "kanji", "english" or "unicode".

    >>> [format_tiles("12m7z", style) for style in ("short", "long", "kanji", "english")]
    ['12m7z', '1m2m7z', '1m2m中', 'one of characters, two of characters, red dragon']
    """
    parsed = parse_tiles(tiles)
    match one_of("style", style, ("short", "long", "kanji", "english", "unicode")):
        case "short":
            return re.sub(r"([mpsz])(?=\d\1)", "", "".join(parsed))
        case "long":
            return "".join(parsed)
        case "kanji":
            return "".join(_KANJI.get(tile, tile) for tile in parsed)
        case "english":
            return ", ".join(map(tile_name, parsed))
        case _:
            return "".join(_UNICODE[KINDS[_KIND[tile]]] for tile in parsed)


def _count(tiles: list[str]) -> np.ndarray:
    return np.bincount(np.array([_KIND[tile] for tile in tiles], int), minlength=34)


def _in_mpsz(word: re.Match[str]) -> str:
    """A bar makes a whole tile start afresh: in "12東" the 1 and the 2 have no suit, and are not honours."""
    spelling = _WORDS[word[0]]
    return "|" + spelling if spelling in TILES else spelling


def _parse_text(text: str) -> list[str]:
    if len(text) > TEXT_LIMIT:
        raise ValueError(f"That is {len(text):,} characters of tiles. The limit is {TEXT_LIMIT:,}.")
    # NFKC turns full-width digits and letters into plain ones. Pasted text brings invisible marks along.
    plain = re.sub("[\ufe0e\ufe0f\ufeff\u200b]", "", unicodedata.normalize("NFKC", text)).lower()
    plain = re.sub(r"red 5(?= of)", "0", " ".join(plain.split()))
    plain = re.sub(r"5([mps])r(?![a-z]|5(?!5*[mps]r))", r"0\1", plain)  # As game records write a red five.
    tiles = []
    ranks = ""
    spelt = _WORD.sub(_in_mpsz, plain)
    for symbol in re.sub(r"[\s,;、]", "", spelt) + "|":
        if symbol in "0123456789":
            ranks += symbol
        elif symbol in "mpsz" and ranks:
            tiles += [rank + symbol for rank in ranks]
            ranks = ""
        elif symbol != "|":
            raise ValueError(
                f"Cannot read {symbol!r} in {text[:60]!r}. Write digits, then their suit, as in 123m456p11z."
            )
        elif ranks:
            raise ValueError(f"{ranks[:20]!r} in {text[:60]!r} has no suit. Put m, p, s or z after it.")
    for tile in tiles:
        if tile not in _KIND:
            raise ValueError(f"There is no tile {tile}. The honours are 1z to 7z.")
    return tiles
