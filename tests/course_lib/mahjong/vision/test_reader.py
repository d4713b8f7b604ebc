import csv
import runpy
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.mahjong_scenes import study
from course_lib import mahjong
from course_lib.mahjong.vision import reader
from course_lib.mahjong.vision.images import Box
from course_lib.mahjong.vision.scenes import random_scene, render_scene
from course_lib.mahjong.vision.textbook import read_by_anchors
from course_lib.mahjong.vision.training.art import Artist
from tests.course_lib.mahjong.reference import SHARED, needs_shared

HAND = "2340m456p1139s55z7z"
SIZE = (1280, 720)
cv2.setNumThreads(1)


@pytest.mark.parametrize(
    "look",
    [
        {"size": (640, 360), "jpeg": 50},
        {"size": (3840, 2160), "margins": (0.5, 0.1, 0.1, 0.5), "browser": True},
        {"greyed": (0, 1, 2, 11, 13)},
        {"raised": (0,), "shining": (3,)},
        {"raised": (13,)},
        pytest.param(
            {"raised": (13,), "overwritten": (6,)},
            marks=pytest.mark.xfail(reason="The namer doubts a tile that has words on it.", strict=True),
        ),
        {"dialog": "result", "brightness": 0.5},
        {"sunk": 0.2, "browser": True, "margins": (0.1, 0.1, 0.1, 0.1)},
        {"cloth": (235, 235, 235), "tiles": "bold", "drawn_gap": 0.06},
    ],
    ids=lambda look: "-".join(look),
)
def test_each_nuisance(look):
    scene = render_scene(HAND, **{"size": SIZE, **look})
    reading = mahjong.read_hand(scene.image)
    assert (reading.tiles, reading.drawn, reading.sure) == (scene.tiles, "7z", True)
    assert all(box.overlap(true) > 0.8 for box, true in zip(reading.boxes, scene.boxes, strict=True))
    assert len(reading.confidence) == 14 and 0.5 <= min(reading.confidence) <= max(reading.confidence) <= 1


@pytest.mark.parametrize("hand", ["6m", "1s9p", "555z1z", "123m55z", "123m4567p", "123456m789p11s"])
def test_an_open_hand_is_not_confused_with_its_melds(hand):
    scene = render_scene(hand, size=SIZE, dialog="chooser")
    reading = mahjong.read_hand(scene.image)
    assert (reading.tiles, reading.drawn, reading.sure) == (scene.tiles, scene.drawn, True)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(100_753, id="raised from a row that the window cuts off"),
        pytest.param(100_641, id="cut off until the faces are square"),
        pytest.param(100_247, id="a raised blank"),
        pytest.param(100_055, id="a shine on the telling strokes"),
        pytest.param(100_939, id="text cuts one of two tiles in half"),
        pytest.param(100_533, id="text cuts the only tile in half"),
        pytest.param(100_173, id="a greyed tile with blank melds"),
        pytest.param(200_131, id="a greyed tile under a dialog's hand"),
        pytest.param(300_028, id="two tiles, one raised and barely apart"),
        pytest.param(600_032, id="the halves of two 5s look like a 4s"),
        pytest.param(700_183, id="a purple cloth looks like a red five"),
        pytest.param(1742, id="the drawn tile seems narrow"),
        pytest.param(200_051, id="one of two tiles is a lettered blank"),
    ],
)
def test_nuisances_together(seed):
    scene = random_scene(seed)
    reading = mahjong.read_hand(scene.image)
    assert (reading.tiles, reading.drawn) == (scene.tiles, scene.drawn)


@pytest.mark.parametrize(
    "seed", [1222, 4867], ids=["a blank looks like a 2s", "the drawn tile is cut in two"]
)
def test_text_on_a_tile_is_never_silently_misread(seed):
    scene = random_scene(seed)
    reading = mahjong.read_hand(scene.image)
    assert reading.tiles == scene.tiles or not reading.sure


def test_text_over_a_numeral_is_not_taken_for_a_shine():
    scene = random_scene(300_160)
    reading = mahjong.read_hand(scene.image)
    assert reading.doubtful == list(scene.look.overwritten)


@pytest.mark.parametrize("seed", [1009, 101_048, 101_058, 101_061, 201_211, 401_026, 401_085, 501_012])
def test_melds_rivers_and_specks_of_ink_are_no_hand(seed):
    with pytest.raises(mahjong.NoHandFound):
        mahjong.read_hand(random_scene(seed, hand=False).image)


def test_words_on_a_tile_may_put_it_in_doubt_until_the_games_art_settles_it():
    scene = render_scene(HAND, size=SIZE, raised=(13,), overwritten=(6,))
    alone, helped = mahjong.read_hand(scene.image), mahjong.read_hand(scene.image, "classic")
    assert alone.tiles == helped.tiles == scene.tiles and set(alone.doubtful) <= {6} and helped.sure


def test_after_a_call_no_tile_is_drawn():
    reading = mahjong.read_hand(render_scene("123456m789p11s", size=SIZE, drawn_gap=0).image)
    assert len(reading.tiles) == 11 and reading.drawn is None and reading.sure


def test_a_row_with_no_seams_at_all():
    tiles = mahjong.parse_tiles("123m456p789s1167z")
    row = np.hstack([mahjong.TileSet.load("modern").picture(tile, 60)[4:-4, 3:-3] for tile in tiles])
    image = cv2.copyMakeBorder(row, 500, 20, 200, 300, cv2.BORDER_CONSTANT, value=(40, 90, 20))
    assert mahjong.read_hand(image).tiles == tiles


def test_a_covered_tile_is_named_as_the_doubtful_one():
    scene = render_scene(HAND, size=SIZE)
    x, y, width, height = scene.boxes[1]
    Box(x + 6, y + height // 6, width - 12, height // 3).cut(scene.image)[:] = (90, 90, 90)
    reading = mahjong.read_hand(scene.image)
    assert reading.doubtful == [1] and reading.doubts[0].startswith("Tile 2 ") and "?" in reading.describe()


@pytest.mark.parametrize(
    ("gone", "told"),
    [
        ([4, 9], "hole in the row between tiles 4 and 5"),
        ([4, 5, 6], "hole in the row"),
        ([0, 1], "12 tiles"),
        ([0, 1, 2], "more melds than lie beside it"),
        ([12], "hole in the row between tiles 12 and 13"),
    ],
)
def test_missing_tiles_are_never_silent(gone, told):
    scene = render_scene(HAND, size=SIZE, pattern=0)
    for place in gone:
        scene.boxes[place].cut(scene.image)[:] = scene.look.cloth
    reading = mahjong.read_hand(scene.image)
    assert not reading.sure and told in " ".join(reading.doubts)


def test_one_bare_gap_is_the_place_of_a_discard_and_a_covered_one_is_in_doubt():
    scene = render_scene(HAND, size=SIZE, pattern=0)
    scene.boxes[4].cut(scene.image)[:] = scene.look.cloth
    reading = mahjong.read_hand(scene.image)
    assert reading.tiles == scene.tiles[:4] + scene.tiles[5:] and reading.sure
    assert "hole in the row between tiles 4 and 5" in reading.notes[0]
    scene.boxes[4].cut(scene.image)[:] = (20, 20, 160)
    assert "uncover it" in " ".join(mahjong.read_hand(scene.image).doubts).lower()


def test_a_hand_with_the_place_of_its_discard_is_whole_and_may_end_near_the_edge():
    scene = render_scene(HAND, size=SIZE, pattern=0, drawn_gap=0)
    edge = scene.boxes[-1].x + 3 * scene.boxes[-1].width // 2
    whole = scene.image.copy()
    scene.boxes[4].cut(scene.image)[:] = scene.look.cloth
    assert mahjong.read_hand(scene.image[:, :edge]).sure
    assert not mahjong.read_hand(whole[:, : scene.boxes[-1].x + 5]).sure  # Thirteen tiles, and no such place.


@pytest.mark.parametrize(("degrees", "lean"), [(-9, 0), (7, 0.00012), (0, -0.00015)])
def test_a_slanting_row_in_shadow(degrees, lean):
    scene = render_scene(HAND, size=SIZE)
    view = np.vstack([cv2.getRotationMatrix2D((640, 300), degrees, 0.8), (lean, 0, 1)])
    shadow = np.interp(np.arange(1280), [400, 600], [0.55, 1])[:, None]
    photograph = (cv2.warpPerspective(scene.image, view, SIZE) * shadow).astype(np.uint8)
    assert mahjong.read_hand(photograph).tiles == scene.tiles


def test_tiles_upside_down_and_a_winning_tile_on_its_side():
    tiles, x = mahjong.parse_tiles("2368m479p1578s14z6m"), 60
    image = np.full((500, 1200, 3), (40, 90, 20), np.uint8)
    for place, tile in enumerate(tiles):
        face = np.rot90(
            mahjong.TileSet.load("modern").picture(tile, 66), 1 if place == 13 else 2 * (place % 2)
        )
        image[400 - len(face) : 400, x : x + face.shape[1]] = face
        x += face.shape[1] + 1
    assert mahjong.read_hand(image).tiles == tiles


def test_a_fifth_copy_is_in_doubt():
    scene = render_scene("1111m456p1139s55z7z", size=SIZE, spacing=0, tile_width=80)
    scene.boxes[4].cut(scene.image)[:] = scene.boxes[0].cut(scene.image)
    reading = mahjong.read_hand(scene.image)
    assert reading.doubtful == [0, 1, 2, 3, 4] and "only four" in reading.doubts[0]


def test_a_hand_cut_off_by_the_edge_is_in_doubt():
    scene = render_scene(HAND, size=SIZE)
    assert not mahjong.read_hand(scene.image[:, : scene.boxes[10].x]).sure


@pytest.mark.parametrize("tiles", [None, "classic"])
def test_a_red_five_greyed_to_no_hue_is_in_doubt(tiles):
    scene = render_scene(HAND, size=SIZE)
    five = scene.boxes[3].cut(scene.image)
    five[:] = five.mean(axis=2, keepdims=True)
    reading = mahjong.read_hand(scene.image, tiles)
    assert reading.doubtful == [3] and reading.tiles[3] in ("5m", "0m")


def framed(artist):
    border = (4, 2, 2, 2, cv2.BORDER_CONSTANT, None, (70, 70, 70))
    return mahjong.TileSet({tile: cv2.copyMakeBorder(artist.ink(tile), *border) for tile in mahjong.TILES})


def test_unfamiliar_art_is_right_or_in_doubt():
    exact = 0
    for seed in range(10):
        scene = random_scene(seed, tiles=framed(Artist(seed)), size=SIZE)
        by_network, by_templates = mahjong.read_hand(scene.image), mahjong.read_hand(scene.image, "bold")
        assert all(each.tiles == scene.tiles or not each.sure for each in (by_network, by_templates))
        exact += by_network.tiles == scene.tiles
    assert exact >= 8


@pytest.mark.parametrize("shape", [(1, 1), (13, 900), (900, 13), (400, 600)])
def test_no_hand_in_blanks_and_noise(shape):
    for image in (np.full(shape, 255, np.uint8), np.random.default_rng(0).integers(256, size=(*shape, 3))):
        with pytest.raises(mahjong.NoHandFound):
            mahjong.read_hand(image)


def test_annotating_leaves_the_screenshot_alone():
    scene = render_scene(HAND, size=SIZE)
    before = scene.image.copy()
    annotated = mahjong.read_hand(scene.image).annotated()
    assert annotated.shape == before.shape and (annotated != before).any()
    assert np.array_equal(scene.image, before) and np.array_equal(render_scene(HAND, size=SIZE).image, before)


def test_the_textbook_method_undoes_letterboxing_and_stretch():
    scene = render_scene("1340m456p1139s67z7z", size=(1100, 640), margins=(0.05, 0.1, 0.03, 0.05))
    assert read_by_anchors(scene.image) == scene.tiles


def test_a_few_random_scenes():
    counts = study(40, first_seed=0)
    assert counts["exact"] == 40 and counts["sure"] >= 37 and not counts["found where there is none"]


@pytest.mark.slow
def test_a_thousand_random_scenes():
    counts = study(1000, first_seed=0)
    assert counts["exact"] >= 995 and counts["sure"] >= 970
    assert counts["seen rightly"] >= max(0.97 * counts["others"], 0.99 * counts["seen"])
    assert counts["silently wrong"] == counts["found where there is none"] == 0


@needs_shared
def test_real_screenshots_as_taken():
    for row in csv.DictReader((SHARED / "screenshots" / "labels.csv").read_text("utf-8").splitlines()):
        for tiles in (SHARED / "client_tiles" / row["tiles"], None):
            reading = mahjong.read_hand(SHARED / "screenshots" / row["file"], tiles)
            assert (reading.tiles, reading.drawn is not None) == (row["hand"].split(), row["drawn"] == "1"), (
                row
            )


@needs_shared
def test_real_pictures_of_unfamiliar_art_meet_every_target():
    scorer = runpy.run_path(str(SHARED / "score_unfamiliar.py"))
    assert scorer["shortfalls"](scorer["report"](SHARED / "unfamiliar")) == []


@needs_shared
@pytest.mark.slow
def test_real_screenshots_meet_every_target():
    scorer = runpy.run_path(str(SHARED / "score_reader.py"))
    assert scorer["shortfalls"](scorer["report"](SHARED / "screenshots")) == []


def test_an_empty_list_of_tile_sets_is_refused():
    with pytest.raises(ValueError, match="empty list"):
        mahjong.read_hand(np.zeros((360, 640, 3), np.uint8), tiles=[])


def test_reading_holds_numpy_to_one_thread_and_then_lets_go(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    during, find_tiles = [], reader.find_tiles
    monkeypatch.setattr(reader, "find_tiles", lambda image: during.append(threads()) or find_tiles(image))
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("This numpy does not bring a BLAS whose threads can be set.")
        mahjong.read_hand(render_scene(HAND, size=SIZE).image)
        assert during == [{1}] and threads() == {2}


def test_several_threads_may_read_at_once():
    scenes = [
        render_scene(hand, size=(800 + 80 * n, 450 + 45 * n))
        for n, hand in enumerate([HAND, "123456789p1122z"] * 3)
    ]
    with ThreadPoolExecutor(3) as pool:
        read = pool.map(lambda scene: mahjong.read_hand(scene.image).tiles, scenes)
    assert list(read) == [scene.tiles for scene in scenes]


def test_a_loose_match_with_the_games_art_does_not_overrule_a_surer_network():
    scene = random_scene(7108, tiles="classic", size=SIZE)
    assert mahjong.read_hand(scene.image, "classic").tiles == scene.tiles
