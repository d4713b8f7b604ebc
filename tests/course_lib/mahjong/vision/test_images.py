import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from course_lib import mahjong
from course_lib.mahjong.vision.images import load_image
from course_lib.mahjong.vision.scenes import render_scene

SCENE = render_scene("2340m456p1139s56z7z", size=(800, 450))
PICTURE = Image.fromarray(SCENE.image[..., ::-1])


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def turned(kind):
    tags = Image.Exif()
    tags[0x0112] = 6
    return saved(PICTURE.rotate(90, expand=True), kind, exif=tags.tobytes())


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"


FILES = {
    "alpha.png": lambda: saved(PICTURE.convert("RGBA"), "PNG"),
    "16 bits.png": lambda: cv2.imencode(".png", SCENE.image.astype(np.uint16) * 257)[1].tobytes(),
    "palette.png": lambda: saved(PICTURE.quantize(), "PNG"),
    "turned.jpg": lambda: turned("JPEG"),
    "cmyk.jpg": lambda: saved(PICTURE.convert("CMYK"), "JPEG"),
    "IMG_0001.HEIC": lambda: turned("HEIF"),
    "shot.webp": lambda: saved(PICTURE, "WEBP"),
    "capture d'écran 麻雀.PNG": lambda: saved(PICTURE, "PNG"),
    "really a bitmap.png": lambda: saved(PICTURE, "BMP"),
}


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them_read_the_same(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name]())
    reading = mahjong.read_hand(tmp_path / name)
    assert (reading.tiles, reading.drawn, reading.sure) == (SCENE.tiles, "7z", True)


def test_arrays_of_every_kind_are_the_same_picture():
    unused_alpha = np.dstack([SCENE.image, 0 * SCENE.image[..., 0]])
    for source in (
        SCENE.image / 255,
        SCENE.image.astype(int),
        unused_alpha,
        PICTURE,
        np.asfortranarray(SCENE.image),
    ):
        assert np.array_equal(load_image(source), SCENE.image)


@pytest.mark.parametrize("bits", [8, 16])
def test_greyscale_says_that_red_fives_cannot_be_told(bits):
    grey = cv2.cvtColor(SCENE.image, cv2.COLOR_BGR2GRAY)
    reading = mahjong.read_hand(
        cv2.imencode(".png", grey if bits == 8 else grey * np.uint16(257))[1].tobytes()
    )
    assert reading.tiles == [tile.replace("0", "5") for tile in SCENE.tiles]
    assert not reading.sure and reading.doubtful == [3, 5]
    assert "red fives cannot be told apart" in reading.doubts[0]


def test_greyscale_without_a_five_is_sure_and_still_says_so():
    scene = render_scene("123m678p1139s567z", size=(800, 450))
    reading = mahjong.read_hand(cv2.cvtColor(scene.image, cv2.COLOR_BGR2GRAY))
    assert reading.sure and reading.tiles == scene.tiles and "greyscale" in reading.describe()


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "is empty"),
        (b"123m456p", "not an image"),
        (saved(PICTURE, "PNG")[:20], "truncated"),
        (saved(PICTURE, "PNG")[:20_000], "truncated"),
        (saved(PICTURE, "JPEG")[:9000], "truncated"),
        (saved(PICTURE, "WEBP")[:3000], "truncated"),
        (saved(PICTURE.resize((160, 90)), "HEIF")[:1500], "truncated"),
        (png_header(10_001, 10_000), "100 megapixels"),
        (png_header(60_000, 60_000), "100 megapixels"),
    ],
    ids=range(9),
)
def test_bad_files_are_refused_by_name(content, told, tmp_path):
    (tmp_path / "shot.png").write_bytes(content)
    with pytest.raises(ValueError, match=f"shot.png .*{told}"):
        mahjong.read_hand(tmp_path / "shot.png")


@pytest.mark.parametrize(
    "source", [None, "missing.png", np.zeros((0, 0, 3)), np.zeros(9), np.full((9, 9), np.nan)]
)
def test_other_things_are_refused(source):
    with pytest.raises(ValueError, match=r"picture|missing\.png"):
        mahjong.read_hand(source)
