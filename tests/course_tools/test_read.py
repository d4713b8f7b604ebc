import json

import pytest

from course_lib.mahjong.vision.images import load_image, save_image
from course_lib.mahjong.vision.scenes import render_scene
from course_tools.cli import main


@pytest.fixture
def shot(tmp_path):
    save_image(tmp_path / "牌.png", render_scene("120m456p789s11223z", size=(800, 450)).image)
    return str(tmp_path / "牌.png")


def test_a_hand_is_printed_and_annotated(shot, tmp_path, capsys):
    assert main(["read", shot, "--tiles", "classic", "--annotate", str(tmp_path / "out.jpg")]) == 0
    hand, verdict, others = capsys.readouterr().out.splitlines()
    assert (hand, verdict) == ("1m 2m 0m 4p 5p 6p 7s 8s 9s 1z 1z 2z 2z  drawn 3z", "Sure.")
    assert others.startswith("Also face up: ")
    assert load_image(tmp_path / "out.jpg").shape == (450, 800, 3)


def test_doubt_and_no_hand_give_status_1_and_json_all_the_same(shot, capsys):
    image = load_image(shot)
    for changed, tiles, told in ((image[..., 1], 14, "greyscale"), (0 * image, 0, "No hand")):
        save_image(shot, changed)
        assert main(["read", shot, "--json"]) == 1
        answer = json.loads(capsys.readouterr().out)
        assert not answer["sure"] and len(answer["boxes"]) == tiles and told in answer["doubts"][-1]


def test_refusals(shot, capsys):
    before = load_image(shot)
    assert main(["read", shot, "--annotate", shot]) == main(["read", shot + "x"]) == 2
    assert "overwrite" in capsys.readouterr().err and (load_image(shot) == before).all()
