"""Matches on disk, as JSON lines: one finished match a line, with its deals and moves. See docs/truco.md."""

import codecs
import dataclasses
import json
import os
import uuid
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.files import PathLike, decode, patiently, read_bytes, write_atomically
from course_lib.truco.match import Match
from course_lib.truco.rules import Rules

FORMAT = "learning-at-the-table truco match"
VERSION = 1
SIZE_LIMIT = 50_000_000
PLAYERS = ("player 0", "player 1")
_OPENING = json.dumps({"format": FORMAT})[:-1]


class LoggedMatch(NamedTuple):
    """One line of a log. `id` is new for every saved match, so copies of a line can be told from repeats."""

    match: Match
    players: tuple[str, ...]
    notes: dict[str, Any]
    id: str


def write_log(
    path: PathLike, matches: Iterable[Match | LoggedMatch], players: Sequence[str] = PLAYERS
) -> None:
    """Replace the file with these finished matches. A LoggedMatch keeps its own players, notes and id."""
    entries = (m if isinstance(m, LoggedMatch) else log_entry(m, players) for m in matches)
    text = "".join(map(_line, entries))
    if len(text) > SIZE_LIMIT:
        raise ValueError(f"A log holds at most {SIZE_LIMIT / 1e6:g} MB. Write fewer matches to each file.")
    write_atomically(path, text)


def append_match(
    path: PathLike,
    match: Match | LoggedMatch,
    players: Sequence[str] = PLAYERS,
    notes: Mapping[str, Any] | None = None,
) -> None:
    """Add a finished match to a log, new or old. It is on the disk when this returns."""
    entry = match if isinstance(match, LoggedMatch) else log_entry(match, players, notes)
    line = _line(entry)
    path = Path(path).expanduser()
    prepare_log(path)
    try:
        with patiently(lambda: open(path, "a+b")) as file:
            file.seek(max(file.tell() - 1, 0))
            cut_off = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * cut_off + line.encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def prepare_log(path: PathLike) -> None:
    """Make sure that there is a log here to add to, so that a bad path is found before a match is played."""
    path = Path(path).expanduser()
    try:
        if not os.path.exists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            open(path, "ab").close()  # Never replaced: another kernel may have just saved a match in it.
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None
    content = read_bytes(path, SIZE_LIMIT)
    if not _OPENING.encode().startswith(content[: len(_OPENING)]):
        read_log(path)  # Refuses a foreign file. What passes was saved again by an editor.
        if (text := decode(content)).encode() != content.removeprefix(codecs.BOM_UTF8):
            write_atomically(path, text)


def read_log(path: PathLike) -> list[LoggedMatch]:
    """The matches of a log, each checked by playing it again. A line that was cut off gives a warning."""
    name = Path(path).name
    entries = []
    text = decode(read_bytes(path, SIZE_LIMIT)).replace("\r\n", "\n").replace("\r", "\n")
    for number, line in enumerate(text.split("\n"), start=1):
        line = line.strip(" \t\0\x1a\ufeff\ufffd")
        if not line:
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            if _OPENING.startswith(line) or (line.startswith("{") and FORMAT in line):
                warnings.warn(
                    f"Line {number} of {name} is cut off or damaged, and was skipped.", stacklevel=2
                )
                continue
            record = None
        entries.append(_entry(record, f"Line {number} of {name}"))
    return entries


def log_entry(
    match: Match, players: Sequence[str] = PLAYERS, notes: Mapping[str, Any] | None = None
) -> LoggedMatch:
    """A finished match with its players' names and a new id."""
    if not isinstance(match, Match) or match.winner is None:
        raise ValueError(f"A log holds finished matches, not {match!r}. Play it to the end first.")
    if isinstance(players, str) or len(players) != 2 or not all(isinstance(name, str) for name in players):
        raise ValueError(f"players must be two names, like ('Ana', 'champion'), not {players!r}.")
    return LoggedMatch(match, tuple(players), dict(notes or {}), uuid.uuid4().hex)


def _line(entry: LoggedMatch) -> str:
    match = entry.match
    record = {
        "format": FORMAT,
        "version": VERSION,
        "id": entry.id,
        "players": entry.players,
        "notes": entry.notes,
        "rules": dataclasses.asdict(match.rules),
        "start": match.history[0].opening_score,
        "mano": match.history[0].mano,
        "hands": [
            {"cards": hand.dealt, "moves": [event.value for event in hand.events if event.kind == "move"]}
            for hand in match.history
        ],
        "forfeited": match.forfeited,
        "score": match.score,
    }
    try:
        return json.dumps(record, allow_nan=False) + "\n"
    except TypeError as error:
        raise ValueError(f"notes may hold only text, numbers, lists and dicts: {error}.") from None


def _entry(record: Any, where: str) -> LoggedMatch:
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise ValueError(f"{where} is not a Truco match. A log has one whole match on each line.")
    if record.get("version") != VERSION:
        raise ValueError(
            f"{where} has format version {record.get('version')!r}, and this course reads version {VERSION}. "
            "Update the course to open a newer log."
        )
    try:
        first, *later = (hand["cards"] for hand in record["hands"])
        rules = Rules(**record["rules"])
        match = Match(score=record["start"], mano=record["mano"], hands=first, later_hands=later, rules=rules)
        for hand in record["hands"]:
            for move in hand["moves"]:
                match.step(move)
        if record["forfeited"]:
            match.forfeit()
        if list(match.score) != record["score"] or len(match.history) != len(record["hands"]):
            raise ValueError(f"its moves lead to {list(match.score)}, but its score is {record['score']}.")
        return log_entry(match, record["players"], record["notes"])._replace(id=str(record["id"]))
    except KeyError as missing:
        raise ValueError(f"{where} has no {missing}. Correct or delete the line.") from None
    except (ValueError, TypeError) as error:
        raise ValueError(f"{where} cannot be replayed: {error} Correct or delete the line.") from None
