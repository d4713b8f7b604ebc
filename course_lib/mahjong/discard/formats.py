"""The formats of game records. Each reader yields decisions, and tells `skip` of whatever it leaves out."""

import contextlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from course_lib.mahjong.discard.positions import DRAWS
from course_lib.mahjong.notation import KINDS, TILES, parse_tile, parse_tiles, plain_tile

Skip = Callable[[str, str], None]  # A reason, and where in the file.
FORCED = "discards that were no choice (in riichi, or disconnected)"
LINE_LIMIT = 100_000
FIELDS = ("type", "actor", "pai", "consumed", "tehais", "dora_marker")  # Those of mjai that are read.

_FIVES = {f"5{suit}r": f"0{suit}" for suit in "mps"}
_MJAI = {tile: tile for tile in TILES} | dict(zip("ESWNPFC", KINDS[27:], strict=True)) | _FIVES | {"?": "?"}
_TEXT = {tile: tile for tile in TILES} | dict(zip("東南西北白発中", KINDS[27:], strict=True))
_PLAIN = {tile: plain_tile(tile) for tile in TILES}
_TEXT_TILE = re.compile("[0-9][mps]|[1-7]z|[東南西北白発中]")
_TEXT_LINE = re.compile(f"(?:{_TEXT_TILE.pattern}){{14}} (?:{_TEXT_TILE.pattern})")
_FAULTS = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    ElementTree.ParseError,
)


class Decision(NamedTuple):
    """One discard. `game` counts the games of its file."""

    game: int
    hand: list[str]
    discard: str
    seen: list[str]
    draws_left: int


def read_any(text: str, skip: Skip) -> Iterator[Decision]:
    """Tell the format from the content, and read it."""
    start = text.lstrip()[:2000]
    if start.startswith("<"):
        return _in_turn(read_mjlog, re.split(r"(?=<mjloggm)", text)[1:] or [text], skip)
    if re.search(r"https?://\S*[#?&]json=", start):  # A viewer's link, with the game inside it.
        text = start = "\n".join(map(unquote, re.findall(r"[#?&]json=(.*)", text)))
    elif re.search(r"https?://\S*[?&]log=", start):
        skip("links that only name a game on Tenhou (download its log, and give that)", "")
        return iter(())
    if "{" in start and re.search(r'"log"\s*:', text) and not re.search(r'"type"\s*:\s*"start_', text):
        return _in_turn(read_tenhou_json, _tenhou_games(text), skip)
    if start.startswith("["):
        with contextlib.suppress(*_FAULTS):
            if isinstance(whole := json.loads(text), list):
                return read_mjai(((f"event {number}", event) for number, event in enumerate(whole, 1)), skip)
    if re.search(r'"type"\s*:', start):
        return read_mjai(_json_lines(text), skip)
    return read_text(text, skip)


def _in_turn(read: Callable[[Any, Skip], Iterator[Decision]], games: list, skip: Skip) -> Iterator[Decision]:
    """Read each of a file's games, and number them."""

    def skip_here(reason: str, where: str) -> None:
        skip(reason, f"game {number + 1}, {where}".rstrip(", ") if len(games) > 1 else where)

    for number, game in enumerate(games):
        yield from (decision._replace(game=number) for decision in read(game, skip_here))


def _tenhou_games(text: str) -> list[Any]:
    """The JSON objects in a text, whether they are in a list or laid end to end. A damaged one is None."""
    games = []
    at = text.find("{")
    decoder = json.JSONDecoder()
    while at >= 0:
        try:
            game, end = decoder.raw_decode(text, at)
        except _FAULTS:  # The next game starts a line.
            game = None
            end = text.find("\n{", at) % (len(text) + 1)
        wrapped = game and "log" not in game and next((v for v in game.values() if isinstance(v, list)), None)
        games += wrapped or [game]
        at = text.find("{", end)
    return games


def _lines(text: str) -> Iterator[tuple[str, str]]:
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    return ((f"line {number}", line) for number, line in lines if line)


def _json_lines(text: str) -> Iterator[tuple[str, Any]]:
    for where, line in _lines(text):
        try:
            yield where, json.loads(line.lstrip("\ufeff")) if len(line) < LINE_LIMIT else None
        except _FAULTS:
            yield where, None


def read_text(text: str, skip: Skip) -> Iterator[Decision]:
    """A line for each decision: 14 tiles, a space and the discard.

    There are no game numbers, so a game is a run of lines in which each hand follows from the one before.
    """
    game = -1
    kept = Counter[str]()
    river = list[str]()
    for where, line in _lines(text):
        try:
            *hand, discard = (
                [_TEXT[t] for t in _TEXT_TILE.findall(line)] if _TEXT_LINE.fullmatch(line) else _loose(line)
            )
        except ValueError:
            skip("lines that are not a hand and a discard", where)
            continue
        if len(hand) != 14:
            skip(f"lines with too {'few' if len(hand) < 14 else 'many'} tiles", where)
        elif discard not in hand:
            skip("lines that discard a tile that is not held", where)
        elif _too_many(hand):
            skip("lines with a fifth copy of a tile", where)
        else:
            held = Counter(hand)
            if not kept or not kept <= held or _too_many(hand + river):
                game = game + 1
                river = []
            yield Decision(game, hand, discard, river, max(DRAWS - 1 - len(river), 0))
            held[discard] -= 1
            kept = held
            river = [*river, discard]


def _loose(line: str) -> list[str]:
    """A line in any other spelling or spacing."""
    plain = unicodedata.normalize("NFKC", line[:500]).replace('"', "").strip(",; ")
    *hand, discard = re.split(r"[\s,;]+", plain)
    return [*parse_tiles(" ".join(hand)), parse_tile(discard)]


def _too_many(tiles: list[str]) -> bool:
    plain = sorted(map(_PLAIN.__getitem__, tiles))
    return any(map(str.__eq__, plain, plain[4:]))


class _Round:
    """Follows the events of one round, to know every hand and what lies open on the table."""

    def __init__(self, start: dict) -> None:
        self.hands = [[_MJAI[tile] for tile in hand] for hand in start["tehais"]]
        self.seen = (
            [_MJAI[start["dora_marker"]]] if start.get("dora_marker") else []
        )  # Older programs omit it.
        self.wall = 70
        self.declaring: set[int] = set()
        self.in_riichi: set[int] = set()

    def follow(self, event: dict, game: int) -> Decision | str | None:
        """Apply an event. For a discard, give the decision, or the reason why it is none."""
        kind = event["type"]
        if kind == "tsumo":
            self.hands[event["actor"]].append(_MJAI[event["pai"]])
            self.wall -= 1
        elif kind == "dora":
            self.seen.append(_MJAI[event["dora_marker"]])
        elif kind == "reach":
            self.declaring.add(event["actor"])
        elif kind in ("chi", "pon", "daiminkan", "ankan", "kakan"):
            for tile in [event["pai"]] if kind == "kakan" else event["consumed"]:
                self._lay_down(event["actor"], _MJAI[tile])
        elif kind == "dahai":
            seat = event["actor"]
            tile = _MJAI[event["pai"]]
            decision = Decision(game, list(self.hands[seat]), tile, list(self.seen), max(self.wall, 0) // 4)
            forced = seat in self.in_riichi or event.get("disconnected")
            self.in_riichi |= self.declaring
            self._lay_down(seat, tile)
            if "?" in decision.hand:
                return "discards from hands that the record hides"
            if len(decision.hand) not in (2, 5, 8, 11, 14) or _too_many(decision.hand + decision.seen):
                raise ValueError
            return FORCED if forced else decision
        return None

    def _lay_down(self, seat: int, tile: str) -> None:
        self.hands[seat].remove("?" if "?" in self.hands[seat] else tile)
        self.seen.append(tile)


def _is_for_three(start: dict) -> bool:
    """Three seats, or a fourth that only pads the round: no points, and no tile in sight."""
    if sum(map(bool, start["tehais"])) != 4:
        return True
    scores = start.get("scores") or []
    # Four players share 100,000 or 120,000 points. Three share 105,000, and have no 2 to 8 of characters.
    middles = any(re.match("[02-8]m", tile) for hand in start["tehais"] for tile in hand)
    no_points = len(scores) == 3 or (
        scores[3:] == [0] and sum(scores) + 1000 * start.get("kyotaku", 0) != 100_000
    )
    return no_points and not middles and set(start["tehais"][3]) == {"?"}


def read_mjai(events: Iterable[tuple[str, Any]], skip: Skip) -> Iterator[Decision]:
    """mjai events, each with its place in the file. After a bad one, reading resumes at the next round."""
    game = 0
    playing = None
    refused = -1
    for where, event in events:
        try:
            if event["type"] == "start_game":
                game = game + 1
                playing = None
            elif event["type"] == "start_kyoku":
                playing = None
                if not _is_for_three(event):
                    playing = _Round(event)
                elif refused != game:
                    skip("three-player games", where)
                    refused = game
            elif event["type"] == "end_kyoku":
                playing = None
            elif playing is None:
                if event["type"] == "dahai" and refused != game:
                    skip("discards in rounds that could not be followed", where)
            elif isinstance(outcome := playing.follow(event, game), Decision):
                yield outcome
            elif outcome:
                skip(outcome, where)
        except _FAULTS as fault:
            missing = isinstance(fault, KeyError) and fault.args[0] in FIELDS
            skip(
                f"events that lack the field {fault}" if missing else "events that are damaged or impossible",
                where,
            )
            playing = None


def _through_mjai(parse: Callable[[Any], Any], source: Any, where: str, skip: Skip) -> list[dict]:
    """One round of a Tenhou game, which jansou reads, as mjai events."""
    from jansou.io.mjai import dump_mjai

    try:
        events = [json.loads(line) for line in dump_mjai(parse(source)).splitlines()[1:-1]]
    except _FAULTS:
        events = []
    if not events:
        skip("Tenhou rounds that are unfinished or damaged", where)
    return events


def read_tenhou_json(game: Any, skip: Skip) -> Iterator[Decision]:
    """Tenhou's JSON form. It is read a round at a time, so that one odd round does not cost the game."""
    from jansou.io.tenhou_json import parse_tenhou_json

    if not isinstance(game, dict) or not isinstance(game.get("log"), list):
        skip("Tenhou files that are cut short or damaged", "")
        return
    for number, entry in enumerate(game["log"], 1):
        where = f"round {number}"
        if isinstance(entry, list) and len(entry) > 4 and (len(entry) == 14 or entry[13:14] == [[]]):
            skip("three-player games", where)
            return
        events = _through_mjai(parse_tenhou_json, {"name": [""] * 4, "log": [entry]}, where, skip)
        yield from read_mjai(((where, event) for event in events), skip)


def read_mjlog(text: str, skip: Skip) -> Iterator[Decision]:
    """Tenhou's XML. The server discards for a player who has gone, and those discards are left out."""
    from jansou.io.mjlog import parse_mjlog

    # The format is a flat list of tags, so those of a file that was cut short can still be used.
    tags = re.findall(r"<[A-Z][^<>]*/>", text) if "<mjloggm" in text[:2000] else []
    rules = next((tag for tag in tags if tag.startswith("<GO ")), "")
    game_type = re.search(r"type=[\"'](\d{1,9})", rules)
    if not game_type or int(game_type[1]) & 16:
        skip("three-player games" if game_type else "files in no known format", "")
        return
    rounds: list[tuple[list[str], list[bool]]] = [([], [])]
    away: set[str] = set()
    for tag in tags:
        if tag.startswith("<INIT"):
            rounds.append(([], []))
        elif tag.startswith("<BYE"):
            away |= set(re.findall(r"who=[\"'](\d)", tag))
        elif tag.startswith("<UN"):
            away -= set(re.findall(r"\bn(\d)=", tag))
        elif re.match(r"<[DEFG]\d", tag):
            rounds[-1][1].append(str("DEFG".index(tag[1])) in away)
        rounds[-1][0].append(tag)
    for number, (body, absences) in enumerate(rounds[1:], 1):
        where = f"round {number}"
        document = f"<mjloggm>{rules}{''.join(body)}</mjloggm>".encode()
        events = _through_mjai(parse_mjlog, document, where, skip)
        discards = (event for event in events if event["type"] == "dahai")
        for event, absent in zip(discards, absences, strict=False):
            event["disconnected"] = absent
        yield from read_mjai(((where, event) for event in events), skip)
