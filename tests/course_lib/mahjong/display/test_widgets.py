from datetime import datetime

import cv2
import numpy as np

from course_lib import mahjong
from course_lib.mahjong.display.reader import ScreenshotReader
from course_lib.mahjong.display.widgets import DiscardTrainer
from course_lib.mahjong.vision.scenes import render_scene


def test_tiles_show_as_a_picture_with_words():
    bundle, about = mahjong.show_tiles("1m", "東")._repr_mimebundle_()
    assert about["image/png"]["alt"] == "one of characters; east" and bundle["image/png"].startswith("iVBOR")


def test_the_trainer_scores_only_the_first_answer():
    trainer = DiscardTrainer("123m456p457s11777z", seed=0)
    trainer.buttons[6].click()
    assert "0 of 1" in trainer.verdict.value and "leaves fewer ways forward" in trainer.verdict.value
    assert "Without the four of bamboo you are one tile from a win, and 4 of the" in trainer.verdict.value
    assert "Without the seven of bamboo you are one tile from a win, and 8 of" in trainer.verdict.value
    trainer.buttons[0].click()
    assert "steps back" in trainer.verdict.value
    trainer.buttons[8].click()
    assert "No discard does better" in trainer.verdict.value and "0 of 1" in trainer.verdict.value
    trainer.next.click()
    trainer.buttons[trainer.hand.index(trainer.choices[0].tile)].click()
    assert "1 of 2" in trainer.verdict.value


def test_the_trainer_keeps_its_hand_and_the_text_after_a_typing_slip():
    trainer = DiscardTrainer(seed=0)
    hand, trainer.typed.value = trainer.hand, "<b>123m"
    trainer.next.click()
    assert "&lt;b&gt;" in trainer.error.value and trainer.hand == hand and trainer.typed.value == "<b>123m"
    trainer.typed.value = "123m11z"
    trainer.next.click()
    assert len(trainer.row.children) == 5 and not trainer.error.value


def test_the_trainer_asks_for_a_missing_tile_and_names_no_function():
    trainer = DiscardTrainer(seed=0)
    trainer.typed.value = "123m456p789s1122z"
    trainer.next.click()
    assert "Add the drawn tile, to make 14." in trainer.error.value
    assert "acceptance" not in trainer.error.value


def test_an_upload_is_read_and_a_bad_one_leaves_no_stale_answer():
    reader = ScreenshotReader()

    def upload(name, content):
        about = {"name": name, "type": "", "size": len(content), "last_modified": datetime.now()}
        reader.upload.value = [{**about, "content": memoryview(content)}]

    upload(
        "<i>.png", cv2.imencode(".png", render_scene("123m456p789s1122z", size=(800, 450)).image)[1].tobytes()
    )
    assert "is at 0 shanten" in reader.result.value and "&lt;i&gt;.png" in reader.result.value
    upload("notes.png", b"hello")
    assert "notes.png is not an image" in reader.error.value and reader.reading is None
    upload("dark.png", cv2.imencode(".png", np.zeros((99, 99), np.uint8))[1].tobytes())
    assert "No hand was found" in reader.error.value and "shanten" not in reader.result.value
    assert reader.lesson.layout.display != "none"


def test_a_complete_hand_is_called_complete_and_not_scored():
    trainer = DiscardTrainer("123m456p789s11122z")
    trainer.buttons[0].click()
    assert "This hand is complete" in trainer.verdict.value and trainer.asked == 0
    trainer.next.click()
    assert not trainer.buttons[0].disabled


def test_an_upload_comes_in_pieces_and_one_over_the_limit_is_refused_by_size():
    reader = ScreenshotReader()
    png = cv2.imencode(".png", render_scene("123m456p789s11122z", size=(800, 450)).image)[1].tobytes()
    reader.upload._handle_custom_msg({"name": "huge.tif", "size": 250_000_000, "start": 0}, [b""])
    assert "huge.tif is 250 MB, and the limit is 100 MB" in reader.error.value
    reader.upload._handle_custom_msg({"name": "abandoned.png", "size": 99, "start": 0}, [b"half"])
    for start in range(0, len(png), 9999):
        piece = {"name": "shot.png", "size": len(png), "start": start}
        reader.upload._handle_custom_msg(piece, [memoryview(png[start : start + 9999])])
    assert "123m456p789s11122z is complete" in reader.result.value and not reader.error.value


def test_a_hand_that_has_drawn_is_answered_with_a_discard():
    reader = ScreenshotReader()
    reader.read(render_scene("123m456p457s11777z", size=(800, 450)).image)
    assert "Discard the seven of bamboo" in reader.result.value
