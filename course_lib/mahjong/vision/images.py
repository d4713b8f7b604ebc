"""Opening pictures as people really save them, and resizing them."""

import io
import os
import warnings
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from course_lib.files import PathLike, read_bytes, write_atomically

Source = PathLike | bytes | memoryview | np.ndarray | Image.Image

PIXEL_LIMIT = 100_000_000
SIZE_LIMIT = 500_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "AVIF", "HEIF")
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".avif", ".heic", ".heif")

register_heif_opener()  # So that Pillow opens an iPhone's photographs.


class Box(NamedTuple):
    """A rectangle, in pixels from the top left corner of its picture."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The first column past the box."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row below the box."""
        return self.y + self.height

    def overlap(self, other: "Box") -> float:
        """The share of this box that lies inside the other."""
        across = min(self.right, other.right) - max(self.x, other.x)
        down = min(self.bottom, other.bottom) - max(self.y, other.y)
        return max(across, 0) * max(down, 0) / (self.width * self.height)

    def cut(self, image: np.ndarray) -> np.ndarray:
        """The part of `image` inside the box."""
        return image[max(self.y, 0) : max(self.bottom, 0), max(self.x, 0) : max(self.right, 0)]


def load_image(source: Source, behind: int = 0, name: str = "The picture") -> np.ndarray:
    """8-bit BGR from a path, a file's bytes, an array or a Pillow image.

    Transparent parts show the grey level `behind`. `name` stands for bytes in a refusal.
    """
    if isinstance(source, str | os.PathLike):
        name = Path(source).name
        source = read_bytes(source, SIZE_LIMIT)
    if isinstance(source, bytes | bytearray | memoryview):
        source = _decode(bytes(source), name)
    if isinstance(source, Image.Image):
        source = _from_pillow(source)
    if not isinstance(source, np.ndarray):
        raise ValueError(f"Give a picture's path or a BGR array, not {source!r:.60}.")
    return _from_array(source, behind)


def save_image(path: PathLike, image: np.ndarray) -> None:
    """Write a BGR array, as PNG, JPEG or WebP by the path's suffix."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".jpg", ".jpeg", ".webp"):
        raise ValueError(f"Cannot tell a format from {Path(path).name!r}. End it in .png, .jpg or .webp.")
    write_atomically(path, cv2.imencode(suffix, image)[1].tobytes())


def resize(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Averaging when it shrinks, so that thin strokes fade and do not flicker in and out."""
    if image.shape[:2] == (2 * height, 2 * width):
        return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    if image.shape[1] > 1.5 * width and image.shape[0] > 1.5 * height:  # Exact halving is OpenCV's fast case.
        return resize(resize(image, 2 * width, 2 * height), width, height)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)


def _check_size(width: int, height: int, name: str) -> None:
    if width * height > PIXEL_LIMIT:
        raise ValueError(
            f"{name} is {width:,} by {height:,} pixels, above the limit of 100 megapixels. Crop it."
        )


def _decode(content: bytes, name: str) -> Image.Image:
    if not content:
        raise ValueError(f"{name} is empty. Save the screenshot again.")
    damaged = ValueError(f"{name} is truncated or damaged. Save or copy it again.")
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of large pictures and of odd tags.
        try:
            picture = Image.open(io.BytesIO(content), formats=FORMATS)  # Reads only the header.
        except Image.DecompressionBombError:
            raise ValueError(f"{name} is above the limit of 100 megapixels. Crop it.") from None
        except Image.UnidentifiedImageError:
            if content.startswith((b"\x89PNG", b"\xff\xd8\xff")):
                raise damaged from None
            raise ValueError(
                f"{name} is not an image that can be read. Save it as PNG, JPEG or WebP."
            ) from None
        except (OSError, ValueError):
            raise damaged from None
        _check_size(*picture.size, name)
        try:
            picture.load()
            return ImageOps.exif_transpose(picture)
        except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
            raise damaged from None


def _from_pillow(picture: Image.Image) -> np.ndarray:
    if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip.
        return np.asarray(picture).astype(np.uint16)
    if picture.has_transparency_data:
        return cv2.cvtColor(np.asarray(picture.convert("RGBA")), cv2.COLOR_RGBA2BGRA)
    return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def _from_array(image: np.ndarray, behind: int) -> np.ndarray:
    if image.ndim not in (2, 3) or image.shape[2:] not in ((), (1,), (3,), (4,)) or not image.size:
        raise ValueError(f"An array of shape {image.shape} is no picture. Give rows, columns and 3 colours.")
    _check_size(image.shape[1], image.shape[0], "The array")
    if image.dtype == np.uint16:
        image = (image >> 8).astype(np.uint8)
    elif image.dtype != np.uint8:
        if image.dtype.kind not in "iuf" or not 0 <= image.min() <= image.max() <= 255:
            raise ValueError(f"A picture of {image.dtype} must hold numbers from 0 to 255, or from 0 to 1.")
        image = np.rint(image * (255.0 if image.max() <= 1 else 1.0)).astype(np.uint8)
    image = np.ascontiguousarray(image)
    if image.shape[2:] == (3,):
        return image
    if image.shape[2:] != (4,):
        return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    colour = cv2.cvtColor(image, cv2.COLOR_BGRA2BGR)
    alpha = cv2.extractChannel(image, 3)
    if alpha.min() == 255 or alpha.max() == 0:  # Some screen grabbers leave the fourth channel at zero.
        return colour
    cover = alpha.astype(np.float32) / 255
    return cv2.blendLinear(colour, np.full_like(colour, behind), cover, 1 - cover)
