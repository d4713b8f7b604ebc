"""The whole table: rows at any angle, melds on either side, and the other tiles."""

import csv
import json

import cv2
import numpy as np
import pytest

from benchmarks.mahjong_scenes import seen_rightly
from course_lib import mahjong
from course_lib.mahjong.vision.scenes import render_scene
from course_tools.cli import main
from tests.course_lib.mahjong.reference import SHARED, needs_shared

CLOTH = (50, 110, 40)
HAND = "2368m479p1578s14z6m"


def laid_out(*groups, gap=0.5, art="modern"):
    """Groups of touching tiles on a cloth. A tile that ends in - lies on its side, and ## is a back."""
    image = np.full((420, 1300, 3), CLOTH, np.uint8)
    x = 110
    for group in groups:
        for word in group.split():
            face = mahjong.TileSet.load(art).picture(word[:2].replace("##", "5z"), 56, 78)
            face = np.rot90(face, word.endswith("-")) * ((0.2, 0.6, 0.9) if word == "##" else 1)
            image[300 - len(face) : 300, x : x + face.shape[1]] = face
            x += face.shape[1] + 1
        x += round(56 * gap)
    return image


def spaced(hand):
    return " ".join(mahjong.parse_tiles(hand))


def turned(image, degrees):
    side = int(np.hypot(*image.shape[:2]))
    matrix = cv2.getRotationMatrix2D((image.shape[1] / 2, len(image) / 2), degrees, 1)
    matrix[:, 2] += (side - image.shape[1]) / 2, (side - len(image)) / 2
    return cv2.warpAffine(image, matrix, (side, side), borderValue=CLOTH)


@pytest.mark.parametrize("degrees", [-75, -45, 20, 58, 90, -90])
def test_a_row_may_run_at_any_angle(degrees):
    reading = mahjong.read_hand(turned(laid_out(spaced(HAND))[150:380, :1020], degrees))
    assert reading.tiles == mahjong.parse_tiles(HAND) and reading.sure


def test_a_screenshot_upside_down_still_ends_with_the_drawn_tile():
    scene = render_scene(HAND, size=(960, 540))
    reading = mahjong.read_hand(scene.image[::-1, ::-1])
    assert (reading.tiles, reading.drawn) == (scene.tiles, "6m")


@pytest.mark.parametrize(
    ("groups", "melds"),
    [
        (["1m 2m 3m 4p 4p 7s 8s", "6z 6z- 6z", "4s- 2s 3s"], "6z6z6z 4s2s3s"),
        (["6z 6z- 6z", "4s- 2s 3s", "1m 2m 3m 4p 4p 7s 8s"], "6z6z6z 4s2s3s"),
        (["9p 9p 9p 9p-", "1m 2m 3m 4p 4p 7s 8s", "7m- 6m 8m"], "9p9p9p9p 7m6m8m"),
    ],
    ids=["right", "left", "both sides"],
)
def test_melds_lie_on_either_side(groups, melds):
    reading = mahjong.read_hand(laid_out(*groups))
    assert reading.tiles == mahjong.parse_tiles("123m44p78s") and reading.sure, reading
    assert reading.melds == [mahjong.parse_tiles(meld) for meld in melds.split()] and not reading.seen


def test_a_closed_kong_shows_two_tiles_and_counts_four():
    reading = mahjong.read_hand(laid_out("1m 2m 3m 4p 4p 7s 8s", "## 2z 2z ##", "7m- 6m 8m"))
    assert len(reading.tiles) == 7 and reading.melds == [["2z"] * 4, ["7m", "6m", "8m"]]


@pytest.mark.parametrize(
    "groups",
    [
        ["1m 2m 3m", "4p 5p 6p 7s 8s 9s 1z 1z 2z 2z"],
        ["1m 2m 3m", "4p 5p 6p", "7s 8s 9s", "1z 1z 1z", "2z 2z"],
        ["1m 2m 3m 4p 5p 6p 7s 8s 9s 1z 1z 2z- 2z 2z"],
    ],
    ids=["upright and apart", "laid out in sets", "touching the hand"],
)
def test_what_may_be_a_meld_or_may_be_the_hand_is_in_doubt(groups):
    assert "meld" in " ".join(mahjong.read_hand(laid_out(*groups)).doubts)


@pytest.mark.parametrize("lost", [1, 3, 4, 6])
@pytest.mark.parametrize("end", ["left", "right"])
def test_touching_tiles_that_may_go_on_past_the_edge_are_never_sure(lost, end):
    image = laid_out(spaced(HAND))
    image = image[:, 110 + 57 * lost :] if end == "left" else image[:, : 110 + 57 * (14 - lost)]
    assert not mahjong.read_hand(image).sure


def test_discards_are_seen_and_a_spoilt_one_is_no_doubt_about_the_hand():
    scene = render_scene("123456m789p11s", seed=3, size=(1280, 720))
    reading = mahjong.read_hand(scene.image)
    assert reading.melds == scene.melds and len(scene.others) > 20
    assert seen_rightly(reading, scene) == len(reading.seen) >= len(scene.others) - 1
    box, _ = scene.others[5]
    box.cut(scene.image)[6:-6, 4:-4] = (90, 20, 120)
    spoilt = mahjong.read_hand(scene.image)
    assert spoilt.sure and not any(face.box.overlap(box) > 0.5 for _, face in spoilt.outlines["seen"])
    middle = np.s_[200:500, 400:900]
    assert (spoilt.annotated()[middle] != scene.image[middle]).any()


def test_no_fifth_copy_is_gone():
    reading = mahjong.Reading(["0m", "5m"], None, [], [], [], [], melds=[["4m", "5m", "6m"]], seen=["5m"] * 3)
    assert reading.gone == ["4m", "5m", "6m", "5m"]


def test_discard_counts_what_is_face_up_once_and_offers_no_greyed_tile(tmp_path, capsys):
    scene = render_scene("123m456p457s11777z", seed=3, size=(1280, 720), greyed=(8,))
    cv2.imwrite(tmp_path / "shot.png", scene.image)
    reading = mahjong.read_hand(scene.image)
    assert reading.greyed == [8] and {"3s", "6s"} & set(reading.seen)
    assert main(["discard", str(tmp_path / "shot.png"), "--json", "--seen", reading.gone[0]]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert mahjong.to_counts(answer["seen"]).tolist() == mahjong.to_counts(reading.gone).tolist()
    wanted = {each.tile: each.accepts for each in mahjong.rank_discards(scene.tiles, reading.gone)}
    assert {row["tile"]: row["accepts"] for row in answer["discards"]} == {
        tile: accepts for tile, accepts in wanted.items() if tile != "7s"
    }


def test_a_shadow_greys_nothing():
    image = laid_out(spaced(HAND)) * np.interp(np.arange(1300), [100, 800], [0.55, 1])[:, None]
    assert mahjong.read_hand(image.astype(np.uint8)).greyed == []


def harder():
    for row in csv.DictReader((SHARED / "harder" / "labels.csv").read_text("utf-8").splitlines()):
        yield cv2.imread(str(SHARED / "harder" / row["file"])), row


@needs_shared
@pytest.mark.parametrize(
    "stretch",
    [
        (1, 1),
        *[pytest.param(each, marks=pytest.mark.slow) for each in [(0.7, 0.7), (1.33, 1), (1, 1.33), (2, 2)]],
    ],
    ids=str,
)
def test_harder_real_pictures(stretch):
    exact = 0
    for image, row in harder():
        reading = mahjong.read_hand(cv2.resize(image, None, None, *stretch))
        right = reading.tiles == row["hand"].split()
        assert right or not reading.sure, row
        if row["melds"] and stretch == (1, 1):
            assert list(map(mahjong.format_tiles, reading.melds)) == row["melds"].split()
        exact += right
    assert exact >= 13
