"""Makes the records that the course ships: `python -m course_lib.mahjong.discard.self_play`.

Tenhou does not allow its logs to be passed on, so the course has its own players record theirs.
"""

import gzip

from course_lib.files import write_atomically
from course_lib.mahjong.discard import load_policy, play_solo
from course_lib.mahjong.discard.records import SOLO_RECORDS, TABLE_RECORDS
from course_lib.mahjong.discard.solo import SoloGames
from course_lib.mahjong.notation import KINDS, format_tiles, from_counts


def to_text(games: SoloGames) -> str:
    """Solo games in the text format: a hand, a space and the discard on each line."""
    return "".join(
        f"{format_tiles(from_counts(hand), 'kanji')} {format_tiles(KINDS[kind], 'kanji')}\n"
        for hand, kind in zip(games.positions.hand, games.discards, strict=True)
    )


if __name__ == "__main__":
    from course_lib.mahjong.table import load_player, play_game

    solo = to_text(play_solo(load_policy("search"), games=3000, seed=2**33))
    table = "".join(play_game([load_player("teacher")] * 4, seed).to_mjai() for seed in range(8))
    for path, text in ((SOLO_RECORDS, solo), (TABLE_RECORDS, table)):
        write_atomically(path, gzip.compress(text.encode(), mtime=0))
