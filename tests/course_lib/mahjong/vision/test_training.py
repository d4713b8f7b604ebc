import subprocess
import sys

import cv2
import numpy as np
import pytest
import torch

from course_lib.learning.checkpoints import load_checkpoint
from course_lib.mahjong.vision import faces, layers
from course_lib.mahjong.vision.naming import NAMES
from course_lib.mahjong.vision.scenes import render_scene
from course_lib.mahjong.vision.training import examples, practice
from course_lib.mahjong.vision.training.photos import load_photos
from course_tools.cli import main

SCENE = render_scene("123m456p789s1122z", size=(640, 360))
HEADER = "file,source,tile,x,y,width,height"
LINES = [
    f"a é.png,mine,{tile},{','.join(map(str, box))}"
    for tile, box in zip(SCENE.tiles, SCENE.boxes, strict=True)
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a é.png").write_bytes(cv2.imencode(".png", SCENE.image)[1].tobytes())
    (tmp_path / "boxes.csv").write_text("\n".join([HEADER, *LINES]), "utf-8")
    return tmp_path


@pytest.fixture
def tiny(monkeypatch):
    for module, name in [
        (examples, "TABLES"),
        (examples, "PHOTOS"),
        (examples, "ARTISTS"),
        (practice, "PIECES"),
    ]:
        monkeypatch.setattr(module, name, 1)


@pytest.mark.parametrize(("name", "shape"), [("finder", (1, 328, 200, 3)), ("namer", (25, 48, 32, 3))])
def test_the_reader_runs_a_network_as_torch_does(name, shape, monkeypatch):
    torch.manual_seed(0)
    network, batch = practice.build(name), torch.randn(shape)
    for _ in range(20):  # So that the normalisation has something to fold in.
        network(batch.permute(0, 3, 1, 2))
    exported = practice.export(torch.nn.ModuleDict({name: network}))
    monkeypatch.setattr(
        layers, "_weights", lambda: {key: each.astype("f4") for key, each in exported.items()}
    )
    wanted = network(batch.permute(0, 3, 1, 2)).permute(0, 2, 3, 1).detach().numpy()
    assert np.allclose(layers.run(name, batch.numpy()), wanted, atol=0.03) and wanted.std() > 0.1


def test_a_shape_survives_its_encoding_but_for_a_half_turn():
    rng = np.random.default_rng(0)
    across = rng.uniform(10, 50, 200) * np.exp(1j * rng.uniform(-4, 4, 200))
    down = across * rng.uniform(0.6, 2, 200) * np.exp(1j * rng.uniform(1, 2.1, 200))
    shapes = faces.encode_shapes(across, down)
    signs = np.divide(faces.decode_shapes(shapes), (across, down))
    assert np.allclose(signs**2, 1) and np.allclose(*signs)
    assert np.allclose(faces.encode_shapes(down, -across), shapes * [1, 1, 1, 1, 1, -1, -1])


def test_reading_needs_no_torch_and_the_weights_are_small():
    code = (
        "import sys; from course_lib import mahjong;"
        "from course_lib.mahjong.vision.scenes import render_scene;"
        "mahjong.read_hand(render_scene('123m456p789s1122z', size=(800, 450)).image);"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
    assert layers.WEIGHTS.stat().st_size < 5e6


def test_a_stopped_run_goes_on_to_the_same_weights(folder, tiny, monkeypatch):
    def train(name):
        practice.train_reader(folder / name, 2, photos=load_photos(folder), workers=0)
        return load_checkpoint(folder / name, layers.KIND).arrays

    def interrupted(rounds, _):
        yield rounds[0]
        raise KeyboardInterrupt

    whole = train("whole")
    with monkeypatch.context() as stopped, pytest.raises(KeyboardInterrupt):
        stopped.setattr(practice, "progress", interrupted)
        train("broken")
    with pytest.raises(ValueError, match="0 photographs"):
        practice.train_reader(folder / "broken", 2, workers=0)
    resumed = train("broken")
    assert all(np.array_equal(whole[key], resumed[key]) for key in whole)


def test_a_photograph_teaches_its_own_tiles_and_nothing_of_what_has_no_box(folder):
    (photo,) = load_photos(folder)
    picture = examples.Picture(photo.image, photo.faces, photo.tiles, "real")
    rng = np.random.default_rng(0)
    names = {name.replace("0", "5") for _ in range(4) for _, name, _ in examples.crops_of(picture, rng)}
    assert names - set(NAMES[-2:]) == set(SCENE.tiles)
    _, target = examples.view_of(picture, rng)
    heat, known = target[..., 0], target[..., 10]
    assert heat.max() == 1 and known[heat > 0.1].all() and 0 < known.mean() < 0.8


def test_boxes_read_alike_as_a_spreadsheet_saves_them(folder):
    (clean,) = load_photos(folder)
    lines = ["My tiles", "", HEADER.upper(), *LINES, ",,,,,,", ""]
    (folder / "boxes.csv").write_text("\r\n".join(lines).replace(",", "; "), "utf-8-sig", newline="")
    assert load_photos(folder) == [clean]


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["file,tile,x,y"], "no column 'width'"),
        ([HEADER], "no boxes"),
        ([HEADER, LINES[0], "a é.png,mine,8z,1,1,20,30"], "Line 3 .*8z"),
        ([HEADER, "a é.png,mine,1z,1,1,wide,30"], "Line 2 .*width must be a number"),
        ([HEADER, "a é.png,mine,1z,0.5,0.5,0.1,0.1"], "in pixels"),
        ([HEADER, "a é.png,mine,1z,900,1,20,30"], "outside a é.png"),
        ([HEADER, 'a é.png,mine,1z,"1,234",1,20,30'], "x is 1,234, which may mean thousands"),
        ([HEADER.replace(",", ";"), "a é.png;mine;1z;1.234;1;20;30"], "may mean thousands"),
        ([HEADER, "gone.png,mine,1z,1,1,20,30"], "gone.png"),
    ],
)
def test_bad_boxes_are_refused(folder, lines, told):
    (folder / "boxes.csv").write_text("\n".join(lines), "utf-8")
    with pytest.raises(ValueError, match=told):
        load_photos(folder)


def test_a_source_to_hold_out_must_exist(folder, capsys):
    assert (
        main(["train", "reader", "--photos", str(folder), "--hold-out", "x", "--out", str(folder / "w")]) == 2
    )
    assert "It has mine" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_makes_weights_of_the_shipped_shape_with_no_photographs(tmp_path):
    out = tmp_path / "reader.safetensors"
    assert not main(["train", "reader", "--rounds", "1", "--out", str(out)])
    made, shipped = (load_checkpoint(path, layers.KIND).arrays for path in (out, layers.WEIGHTS))
    assert {key: each.shape for key, each in made.items()} == {
        key: each.shape for key, each in shipped.items()
    }
    assert list(tmp_path.iterdir()) == [out]
