import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import mahjong

WALL = [tile for tile in mahjong.KINDS for _ in range(3 if tile in ("5m", "5p", "5s") else 4)]
WALL += ["0m", "0p", "0s"]
some_tiles = st.lists(st.integers(0, 135), unique=True, max_size=20).map(lambda ids: [WALL[i] for i in ids])


@pytest.mark.parametrize(
    "text",
    [
        "120m17z",
        "1m2m0m1z7z",
        " 1 2 0 M\t東 中\r\n",
        "１２０ｍ　１７Ｚ",
        "1m, 2m, 5mr, East, Red  Dragon",
        "12mr5m东🀄\ufe0f",
        "\ufeff🀇🀈赤五萬🀀🀄",
        "1 man 2 man red 5 of characters east wind red",
        ["1m", "2M", "red five of characters", "東", "7z"],
    ],
)
def test_every_spelling_reads_the_same(text):
    assert mahjong.parse_tiles(text) == ["1m", "2m", "0m", "1z", "7z"]


@given(some_tiles, st.sampled_from(["short", "long", "kanji", "english", "unicode"]))
def test_what_is_printed_parses_back(tiles, style):
    expected = [tile.replace("0", "5") for tile in tiles] if style == "unicode" else tiles
    assert mahjong.parse_tiles(mahjong.format_tiles(tiles, style)) == expected


def test_unicode_tiles_have_their_official_names():
    import unicodedata

    for tile in mahjong.KINDS:
        official = unicodedata.name(mahjong.format_tiles(tile, "unicode")).lower()
        assert official.startswith(f"mahjong tile {mahjong.tile_name(tile)}")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("11111m", "5 copies of 1m"),
        ("05555p", "5p .five of circles., red ones included"),
        ("1m" * 260, "260 copies"),
        ("123", "has no suit"),
        ("12東", "has no suit"),
        ("8z", "no tile 8z"),
        ("0z", "no tile 0z"),
        ("12x", "'x'"),
        ("m12", "'m'"),
        ("123m", "cannot have 3 tiles"),
        ("", "cannot have 0 tiles"),
        ("123456789m123456p", "cannot have 15 tiles"),
        (" " * 20_000, "limit"),
        (None, "not None"),
        ([1, 2], "not 1"),
        (["12m"], "is 2 tiles"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_impossible_hands_are_refused_by_name(text, told):
    with pytest.raises(ValueError, match=told):
        mahjong.parse_hand(text)


def test_red_fives_sort_and_count_as_fives():
    assert mahjong.sort_tiles("1z6540m") == ["4m", "0m", "5m", "6m", "1z"]
    assert mahjong.from_counts(mahjong.to_counts("05s")) == ["5s", "5s"]
