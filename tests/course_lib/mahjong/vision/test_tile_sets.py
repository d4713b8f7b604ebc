import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from course_lib import mahjong
from course_lib.mahjong import TileSet
from course_lib.mahjong.vision.scenes import random_scene, render_scene

HANDS = ["123456789m12345p", "6789p123456789s1z", "234567z0m0p055s99m1p"]
SHOTS = [
    (render_scene(hand, seed, tiles="modern", size=(1280, 720)).image, hand)
    for seed, hand in enumerate(HANDS)
]
CUTS = {
    "tiny": lambda picture, _: cv2.resize(picture, (30, 44), interpolation=cv2.INTER_AREA),
    "huge": lambda picture, _: cv2.resize(picture, (600, 880)),
    "no border": lambda picture, _: picture[14:-12, 8:-8],
    "white margin": lambda picture, _: cv2.copyMakeBorder(
        picture, *[14] * 4, cv2.BORDER_CONSTANT, value=(255,) * 3
    ),
    "sloppy": lambda picture, rng: cv2.copyMakeBorder(
        picture, *rng.integers(20, size=4), cv2.BORDER_CONSTANT, value=(90, 60, 20)
    ),
}


def assert_reads_every_tile(tiles):
    for image, hand in SHOTS:
        reading = mahjong.read_hand(image, tiles)
        assert reading.sure and reading.tiles == mahjong.parse_tiles(hand), reading


@pytest.mark.parametrize("name", mahjong.TILE_SETS)
def test_the_course_sets_are_whole(name):
    pictures = TileSet.load(name).pictures
    assert len({picture.tobytes() for picture in pictures.values()}) == 37


@pytest.mark.parametrize("cut", CUTS)
def test_pictures_may_be_cut_any_way_and_lack_red_fives(cut):
    rng, art = np.random.default_rng(0), TileSet.load("modern")
    assert_reads_every_tile(TileSet({tile: CUTS[cut](art.picture(tile), rng) for tile in mahjong.KINDS}))


def test_a_folder_may_use_any_spelling_and_hold_other_files(tmp_path):
    folder = tmp_path / "牌 é"
    TileSet.load("modern").save(folder)
    for old, new in {"1z": "東.png", "7z": "Red_Dragon.PNG", "0m": "5mr.png", "1m": "1M.png"}.items():
        (folder / f"{old}.png").rename(folder / new)
    for stray in ("back.png", "._2m.png", "Thumbs.db"):
        (folder / stray).write_bytes(b"x")
    assert len(TileSet.load(folder).pictures) == 37
    (folder / "east.png").write_bytes(b"x")
    with pytest.raises(ValueError, match="both 1z"):
        TileSet.load(folder)


def test_a_missing_or_broken_picture_is_named(tmp_path):
    TileSet.load("bold").save(tmp_path)
    (tmp_path / "3p.png").unlink()
    with pytest.raises(ValueError, match="no picture of 3p"):
        TileSet.load(tmp_path)
    assert TileSet.load(tmp_path, partial=True).missing == ["3p"]
    (tmp_path / "3p.png").write_bytes(b"")
    with pytest.raises(ValueError, match=r"3p\.png is empty"):
        TileSet.load(tmp_path)
    with pytest.raises(ValueError, match="Cannot open the folder"):
        TileSet.load(tmp_path / "nowhere")


def test_a_set_from_typed_screenshots_survives_saving(tmp_path):
    TileSet.from_screenshots(SHOTS).save(tmp_path)
    assert_reads_every_tile(tmp_path)


def test_a_set_saved_in_part_loads_and_can_be_finished(tmp_path):
    TileSet.from_screenshots(SHOTS[:1]).save(tmp_path)
    assert len(TileSet.load(tmp_path).missing) == 20
    assert mahjong.read_hand(SHOTS[0][0], tmp_path).sure
    unseen = mahjong.read_hand(SHOTS[1][0], tmp_path)
    assert unseen.tiles == mahjong.parse_tiles(HANDS[1]) and unseen.sure  # The network knows the rest.
    TileSet.from_screenshots(SHOTS).save(tmp_path)
    assert {file.suffix for file in tmp_path.iterdir()} == {".png"}


def test_screenshots_of_other_sizes_and_qualities_are_cut_alike():
    hands = [
        (random_scene(seed, HANDS[0], tiles="bold", overwritten=(), sunk=0).image, HANDS[0])
        for seed in range(5)
    ]
    assert mahjong.read_hand(hands[0][0], TileSet.from_screenshots(hands)).tiles == mahjong.parse_tiles(
        HANDS[0]
    )


def test_a_set_can_be_cut_from_art_like_no_other():
    rng = np.random.default_rng(0)
    pictures = {tile: TileSet.load("modern").picture("5z") for tile in mahjong.TILES}
    for tile in set(mahjong.KINDS) - {"5z"}:
        dots = np.random.default_rng([mahjong.kind_of(tile), 1]).random((8, 5, 1)) > 0.7
        pictures[tile] = pictures[tile].copy()
        pictures[tile][24:152, 20:100] *= ~dots.repeat(16, 0).repeat(16, 1)
    hand = [mahjong.KINDS[kind] for kind in rng.permutation(31)[:13]]
    first, second = (
        render_scene(tiles, tiles=TileSet(pictures), size=(1280, 720)) for tiles in (hand, hand[::-1])
    )
    assert (
        mahjong.read_hand(second.image, TileSet.from_screenshots([(first.image, hand)])).tiles == hand[::-1]
    )


@pytest.mark.parametrize(
    ("typed", "told"),
    [("123456789m1234p", "13 tiles were typed"), ("213456789m12345p", "looks just like|which differ")],
)
def test_slips_in_the_typing_are_refused(typed, told):
    with pytest.raises(ValueError, match=told):
        TileSet.from_screenshots([SHOTS[0], (SHOTS[0][0], typed)])


@pytest.mark.parametrize("art", ["classic", "modern"])
def test_a_tile_missing_from_the_set_is_never_passed_off_as_another(art):
    scene = render_scene("1236m456p456799s1z", tiles=art, size=(1280, 720))
    for missing in ("1m", "2m", "3m", "6m", "5p", "6p", "5s", "7s"):
        tiles = TileSet(
            {t: p for t, p in TileSet.load(art).pictures.items() if t.replace("0", "5") != missing}
        )
        assert mahjong.read_hand(scene.image, tiles).tiles == scene.tiles


def test_the_stored_sample_reads_as_it_always_has():
    samples = Path(__file__).with_name("samples")
    stored = json.loads((samples / "reading_v1.json").read_text())
    now = mahjong.read_hand(samples / "table.jpg").to_dict()
    assert now.keys() >= stored.keys()
    assert all(now[key] == stored[key] for key in ("version", "tiles", "drawn", "sure", "doubts"))
    assert np.allclose(now["boxes"], stored["boxes"], atol=8)
