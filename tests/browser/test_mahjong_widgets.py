import re

import cv2
import pytest
from playwright.sync_api import expect

from course_lib.mahjong import TileSet
from course_lib.mahjong.vision.scenes import render_scene
from tests.course_lib.mahjong.reference import SHARED

pytestmark = pytest.mark.browser
WIDGETS = "from course_lib.mahjong.display.widgets import *\n"
READER = "from course_lib.mahjong.display.reader import ScreenshotReader\n"


def test_click_a_discard_and_enter_a_hand(lab):
    trainer = lab.show(WIDGETS + "DiscardTrainer('123m456p457s11777z')")
    trainer.get_by_role("button", name="seven of bamboo").click()
    expect(trainer).to_contain_text("No discard does better")
    trainer.get_by_role("textbox").press_sequentially("123m456p789s11122z")
    lab.press("Enter")
    expect(trainer).to_contain_text("This hand is complete")


def test_a_hand_entered_while_the_kernel_is_busy_counts_once(lab):
    slow = """
import time
t = DiscardTrainer('123m456p457s11777z')
t.buttons[8].on_click(lambda _: time.sleep(2))
t"""
    trainer = lab.show(WIDGETS + slow)
    trainer.get_by_role("button", name="seven of bamboo").click()
    trainer.get_by_role("textbox").press_sequentially("123m456p789s11122z")
    lab.page.keyboard.press("Enter")
    lab.press("Enter")  # Before any answer. As a second move it would deal a random hand.
    expect(trainer).to_contain_text("This hand is complete")


def test_a_picture_of_over_ten_megabytes_is_read(lab, tmp_path):
    shot = render_scene("123m456p789s1122z", size=(1280, 720)).image
    cv2.imwrite(tmp_path / "shot.bmp", cv2.resize(shot, None, fx=2.2, fy=2.2))
    assert (tmp_path / "shot.bmp").stat().st_size > 13e6
    reader = lab.show(READER + "ScreenshotReader()")
    with lab.page.expect_file_chooser() as chooser:
        reader.get_by_role("button", name="Upload").click()
    chooser.value.set_files(tmp_path / "shot.bmp")
    expect(reader).to_contain_text("123m456p789s1122z is at 0 shanten")


def test_a_screenshot_is_taught_corrected_saved_and_read_again(lab, tmp_path):
    shot, hand = SHARED / "screenshots" / "tenhou_071.png", "5m 6m 8m 9m 2p 1s 3s 4s 4s 7s"
    if not shot.exists():
        shot = tmp_path / "shot.png"
        cv2.imwrite(shot, render_scene(hand, size=(1280, 720)).image)

    def opened(argument):
        reader = lab.show(f"{READER}ScreenshotReader({argument})")
        with lab.page.expect_file_chooser() as chooser:
            reader.get_by_role("button", name="Upload").click()
        chooser.value.set_files(shot)
        expect(reader.get_by_label("The hand is")).to_have_value(re.compile("5m 6m"))
        return reader

    reader = opened("")
    reader.get_by_label("The hand is").fill(hand.replace("2p", "3p"))
    lab.press("Enter")
    expect(reader).to_contain_text("you typed 3p, and the network sees 2p")

    reader = opened("'my_tiles'")
    expect(reader.get_by_role("img", name="Your picture of 3p")).to_be_visible()
    reader.get_by_label("The hand is").fill(hand)
    lab.press("Enter")
    expect(reader).to_contain_text("Added 2p. Removed, as wrongly named, 3p.")
    expect(reader).to_contain_text(f"{hand}Sure.")
    reader.get_by_role("button", name="9m ×").click()
    expect(reader.get_by_role("img", name="Your picture of")).to_have_count(8)
    assert set(TileSet.load(lab.folder / "my_tiles").pictures) == set(hand.split()) - {"9m"}


def test_the_table_is_played_from_the_keyboard(lab):
    table = lab.show(
        "from course_lib.mahjong.display.table import MahjongTable\nMahjongTable(seed=4, pace=0, clock=False)"
    )
    picture = table.get_by_role("img")
    expect(picture).to_have_attribute("alt", re.compile("Ready"))
    table.get_by_label("Turn clock").focus()
    lab.press("Tab", "Enter")
    expect(table.get_by_role("status")).to_have_text("Your turn")
    lab.press("ArrowRight")  # From the drawn tile round to the first.
    alt = picture.get_attribute("alt")
    first = re.search("Your hand: (.*?),", alt)[1]
    expect(table.get_by_text(f"Enter: discard {first}.")).to_be_visible()
    lab.press("Enter")
    expect(picture).not_to_have_attribute("alt", alt)
    assert picture.get_attribute("alt").count(first) == alt.count(first) - 1
