"""Teaching the reader in its widget never makes it worse, and can always be put right."""

import csv

import cv2
import pytest

from course_lib import mahjong
from course_lib.mahjong.display.reader import ScreenshotReader
from course_lib.mahjong.vision.scenes import render_scene
from tests.course_lib.mahjong.reference import SHARED, needs_shared

HAND = "123m456p789s1122z"
SHOT = render_scene(HAND, tiles="modern", size=(1280, 720)).image


def taught(folder, picture, *hands, reader=None):
    reader = reader or ScreenshotReader()
    reader.read(picture)
    reader.folder.value = str(folder)
    for hand in hands:
        reader.typed.value = hand
        reader.teach()
    return reader


def files(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.png")}


def test_a_wrong_name_is_queried_and_corrected_on_another_day(tmp_path):
    first = taught(tmp_path, SHOT, "129m456p789s1122z")
    assert first.reading.tiles[2] == "9m" and "you typed 9m, and the network sees 3m" in first.saved.value
    before = files(tmp_path)
    larger = render_scene(HAND, seed=1, tiles="modern", size=(1600, 900)).image
    again = taught(tmp_path, larger, HAND, reader=ScreenshotReader(tmp_path))
    assert again.reading.tiles == mahjong.parse_tiles(HAND) and again.reading.sure
    assert "Added 3m" in again.saved.value and "wrongly named, 9m" in again.saved.value
    after = files(tmp_path)
    assert after.keys() == before.keys() - {"9m.png"} | {"3m.png"} and after["1m.png"] == before["1m.png"]
    assert files(tmp_path / "removed") == {"9m (1).png": before["9m.png"]}


def test_two_names_that_were_swapped_are_replaced(tmp_path):
    reader = taught(tmp_path, SHOT, "213m456p789s1122z", HAND)
    assert "Replaced 1m 2m." in reader.saved.value
    assert mahjong.read_hand(SHOT, tmp_path).tiles == mahjong.parse_tiles(HAND)


def test_the_set_is_shown_and_every_tile_can_be_removed(tmp_path):
    reader = taught(tmp_path, SHOT, "123m456p789s1122z")
    (tmp_path / "1z.png").rename(tmp_path / "East.png")
    for left in range(11, 0, -1):
        assert len(reader.shelf.children) == len(mahjong.TileSet.load(tmp_path).pictures) == left
        reader.shelf.children[-1].children[1].click()
        assert not reader.error.value and reader.reading.sure
    assert reader.tiles is None and len(files(tmp_path / "removed")) == 11


def test_another_persons_folder_is_left_alone(tmp_path):
    (tmp_path / "1m.png").write_bytes(b"mine")
    with pytest.raises(ValueError, match="has files in it"):
        taught(tmp_path, SHOT, HAND)
    assert files(tmp_path) == {"1m.png": b"mine"}


def test_a_tile_that_lies_upside_down_is_no_slip(tmp_path):
    scene = render_scene(HAND, tiles="modern", size=(1280, 720))
    face = scene.boxes[10].cut(scene.image)
    face[:] = face[::-1, ::-1].copy()
    reading = taught(tmp_path, scene.image, HAND).reading
    assert reading.tiles == scene.tiles and reading.sure


def test_a_set_from_one_game_does_no_harm_in_another(tmp_path):
    reader = taught(tmp_path, SHOT, HAND)
    other = render_scene("234m067p12367s55z7z", tiles="bold", size=(960, 540))
    reader.read(other.image)
    assert reader.reading.tiles == other.tiles and reader.reading.sure


def test_the_old_answer_goes_when_a_large_upload_starts():
    reader = ScreenshotReader()
    reader.read(SHOT)
    reader.upload._handle_custom_msg({"name": "<big>.png", "size": 9_000_000, "start": 0}, [b"x" * 1000])
    assert reader.result.value == "Receiving &lt;big&gt;.png…" and reader.reading is None


def test_the_advice_counts_what_is_face_up_and_passes_over_a_greyed_tile():
    reader = ScreenshotReader()
    reader.read(render_scene("123m456p457s11777z", seed=3, size=(1280, 720), greyed=(8,)).image)
    ranked = mahjong.rank_discards(reader.reading.tiles, reader.reading.gone)
    best = next(each for each in ranked if each.tile != "7s")
    assert f"Discard the {mahjong.tile_name(best.tile)}</b>, and {best.acceptance} " in reader.result.value
    assert "Greyed out: 7s" in reader.result.value and ranked != mahjong.rank_discards(reader.reading.tiles)


def screenshots():
    labels = SHARED / "screenshots" / "labels.csv"
    return list(csv.DictReader(labels.read_text("utf-8").splitlines())) if labels.exists() else []


@needs_shared
@pytest.mark.parametrize("row", screenshots(), ids=lambda row: row["file"])
def test_each_real_screenshot_is_taught_corrected_saved_and_read_again(row, tmp_path):
    picture, hand = cv2.imread(str(SHARED / "screenshots" / row["file"])), row["hand"].split()
    place = max(place for place, tile in enumerate(hand) if hand.count(tile) == 1 and tile[0] not in "05")
    slip = [*hand[:place], "7z", *hand[place + 1 :]]
    assert taught(tmp_path, picture, " ".join(slip)).reading.tiles == slip
    again = taught(tmp_path, picture, row["hand"], reader=ScreenshotReader(tmp_path))
    assert set(mahjong.TileSet.load(tmp_path).pictures) == set(hand)
    for reading in (again.reading, mahjong.read_hand(picture, tmp_path)):
        assert reading.tiles == hand and reading.sure, reading


@needs_shared
@pytest.mark.slow
def test_no_real_screenshot_is_read_worse_for_what_another_taught():
    pictures = [(cv2.imread(str(SHARED / "screenshots" / row["file"])), row["hand"]) for row in screenshots()]
    were_sure = [mahjong.read_hand(picture).sure for picture, _ in pictures]
    for lesson in pictures:
        tiles = mahjong.TileSet.from_screenshots([lesson])
        for (picture, hand), was_sure in zip(pictures, were_sure, strict=True):
            reading = mahjong.read_hand(picture, tiles)
            assert reading.tiles == hand.split() and reading.sure >= was_sure
