"""A widget that reads your own screenshots and photographs, and learns their tiles."""

import functools
import html
from pathlib import Path
from typing import Any

import cv2
import ipywidgets as widgets
import numpy as np

from course_lib.display.frame import Frame, row
from course_lib.display.markup import data_uri
from course_lib.display.upload import Upload
from course_lib.files import PathLike
from course_lib.mahjong.fast.hands import rank_discards, shanten
from course_lib.mahjong.notation import format_tiles, parse_tile, tile_name
from course_lib.mahjong.vision import tile_folders
from course_lib.mahjong.vision.images import SUFFIXES, Source, load_image, resize
from course_lib.mahjong.vision.reader import read_hand
from course_lib.mahjong.vision.reading import NoHandFound, Reading
from course_lib.mahjong.vision.scenes import random_scene
from course_lib.mahjong.vision.tile_sets import TILE_SETS, TileSet, as_tile_set

LONGEST_SIDE = 1400  # Pixels. A larger picture is shrunk before it is sent to the browser.


class ScreenshotReader(Frame):
    """Upload a picture, see what the reader makes of it, and teach it. `reading` is the latest result."""

    def __init__(self, tiles: TileSet | PathLike | None = None) -> None:
        super().__init__("Read a hand from a picture")
        self.tiles = None if tiles is None else as_tile_set(tiles)
        self.given = tiles if isinstance(tiles, TileSet) else None  # It joins the folder at the first change.
        is_folder = not (isinstance(tiles, TileSet | None) or tiles in TILE_SETS)
        self.home = Path(str(tiles)).expanduser() if is_folder else None
        self.reading: Reading | None = None
        self.picture: tuple[np.ndarray, str] | None = None  # The latest one, and its name.
        self.samples = 0

        self.upload = Upload(accept=",".join(SUFFIXES))
        self.upload.on_msg(self._piece_arrived)
        self.upload.observe(self.guard(self._uploaded), "value")
        self.result = widgets.HTML("The picture goes to this notebook's kernel, and nowhere else.")
        wide = {"description_width": "initial"}
        self.typed = widgets.Text(description="The hand is", style=wide, layout={"width": "400px"})
        self.folder = widgets.Text(
            str(self.home or "my_tiles"), description="Save in", style=wide, layout={"width": "170px"}
        )
        teach = self.button("Teach it these tiles", self.teach, button_style="primary")
        self.lesson = row(self.typed, self.folder, teach)
        self.lesson.layout.display = "none"
        self.saved = widgets.HTML()
        self.shelf = row()
        self._show_set()
        sample = self.button("Try a sample", self._sample)
        self.fill(row(self.upload, sample), self.result, self.lesson, self.saved, self.shelf)

    def read(self, screenshot: Source, name: str = "The picture") -> None:
        """Read a picture and show the result."""
        self._clear(f"Reading {name}…")
        try:
            self.picture = load_image(screenshot, name=name), name
        finally:
            self.result.value = ""
        self.lesson.layout.display = None  # Tiles that the reader cannot read are the ones to teach it.
        self.typed.value = ""
        self.typed.value = " ".join(self._show_reading().tiles)

    def teach(self) -> None:
        """Cut the tiles out of the latest picture, named as in `typed`. Save them, and read it again."""
        if self.picture is None:
            raise ValueError("Upload a picture first.")
        self.saved.value = ""
        folder = self._open_folder()
        changes = tile_folders.teach(folder, self.picture[0], self.typed.value)
        self.home = folder
        self._set_changed(folder, _report(changes, folder))

    def remove(self, tile: str) -> None:
        """Take a tile's picture out of the set."""
        tile = parse_tile(tile)
        if self.tiles is None or tile not in self.tiles.pictures:
            raise ValueError(f"The set has no picture of {tile}.")
        folder = self._open_folder()
        tile_folders.remove(folder, tile)
        self._set_changed(folder, f"Moved {tile} to {folder / tile_folders.REMOVED}.")

    def _open_folder(self) -> Path:
        """The folder that is typed, if this set may be kept in it."""
        folder = Path(self.folder.value.strip()).expanduser()
        if not self.folder.value.strip() or folder.is_file():
            raise ValueError("Type the name of a folder to save the tiles in.")
        if folder == self.home:
            return folder
        if self.home:
            raise ValueError(f"This set is being saved in {self.home}. Run the cell again to start another.")
        if any(folder.glob("*")):
            again = f"ScreenshotReader({str(folder)!r})"
            raise ValueError(f"{folder} has files in it. Choose another name, or add to it with {again}.")
        if self.given:
            self.given.save(folder)
            self.home = folder
        return folder

    def _set_changed(self, folder: Path, report: str) -> None:
        self.tiles = tile_folders.open_set(folder)
        self.saved.value = html.escape(report)
        self._show_set()
        if self.picture:
            self._show_reading()

    def _show_reading(self) -> Reading:
        assert self.picture
        image, name = self.picture
        try:
            self.reading = reading = read_hand(image, self.tiles)
        except NoHandFound:
            self.reading = None
            self.result.value = f"{html.escape(name)}<br>{_shown(image, 'The picture')}"
            raise
        hand, *lines = map(html.escape, reading.describe().splitlines())
        if reading.sure:
            lines[0] += f" {_advice(reading)}"
        picture = _shown(reading.annotated(), "The picture, with each tile named")
        self.result.value = "<br>".join([f"{html.escape(name)}: <b>{hand}</b>", *lines, picture])
        return reading

    def _show_set(self) -> None:
        """Each picture of the user's own set, over a button that removes it."""
        pictures = self.tiles.pictures if self.tiles and (self.home or self.given) else {}
        cards = []
        for tile, picture in pictures.items():
            source = data_uri(cv2.imencode(".png", resize(picture, 60, 84))[1].tobytes(), "png")
            face = widgets.HTML(f'<img src="{source}" width="30" alt="Your picture of {tile}">')
            remove = functools.partial(self.remove, tile)
            narrow = {"width": "auto", "padding": "0 4px"}
            button = self.button(f"{tile} ×", remove, layout=narrow, tooltip=f"Remove {tile}")
            cards.append(widgets.VBox([face, button], layout={"align_items": "center"}))
        self.shelf.children = cards

    def _clear(self, meanwhile: str = "") -> None:
        self.reading = None
        self.picture = None
        self.result.value = html.escape(meanwhile)
        self.saved.value = ""
        self.lesson.layout.display = "none"

    def _piece_arrived(self, _: object, piece: dict[str, Any], buffers: list[memoryview]) -> None:
        more_to_come = sum(map(len, buffers)) < piece["size"] <= self.upload.limit
        if piece["start"] == 0 and more_to_come:
            self.error.value = ""
            self._clear(f"Receiving {piece['name']}…")

    def _uploaded(self, _: object) -> None:
        if not self.upload.value:
            return
        file, self.upload.value = self.upload.value[-1], ()  # Emptied, so the same file can be sent again.
        if file["content"] is None:
            self._clear()
            raise ValueError(
                f"{file['name']} is {file['size'] / 1e6:.0f} MB, "
                f"and the limit is {self.upload.limit / 1e6:g} MB. Crop it, or save it as a JPEG."
            )
        self.read(file["content"], file["name"])

    def _sample(self) -> None:
        self.samples += 1
        own: dict[str, Any] = {} if self.tiles is None or self.tiles.missing else {"tiles": self.tiles}
        self.read(random_scene(self.samples, size=(1280, 720), **own).image, f"Sample {self.samples}")


def _shown(picture: np.ndarray, alt: str) -> str:
    height, width = picture.shape[:2]
    shrink = min(LONGEST_SIDE / max(width, height), 1)
    small = resize(picture, max(round(shrink * width), 1), max(round(shrink * height), 1))
    source = data_uri(cv2.imencode(".jpg", small)[1].tobytes(), "jpeg")
    return f'<img src="{source}" alt="{alt}" style="max-width:100%;max-height:58vh">'


def _report(changes: tile_folders.Changes, folder: Path) -> str:
    done = {
        "Added": changes.added,
        "Replaced": changes.replaced,
        "Removed, as wrongly named,": changes.removed,
    }
    words = [f"{verb} {' '.join(tiles)}." for verb, tiles in done.items() if tiles]
    words.append(f"Saved in {folder}." if words else f"The set in {folder} has these tiles already.")
    for cut in changes.disputed:
        words.append(f"Check {cut.origin}: you typed {cut.tile}, and the network sees {cut.named.tile}.")
    return " ".join([*words, "To correct a tile, teach it again, or remove it below."])


def _advice(reading: Reading) -> str:
    tiles = reading.tiles
    away = shanten(tiles)
    words = f"{format_tiles(tiles)} is {'complete' if away < 0 else f'at {away} shanten'}."
    if away < 0 or len(tiles) % 3 != 2:
        return words
    best = next(each for each in rank_discards(tiles, reading.gone) if each.tile in reading.allowed)
    return (
        f"{words} <b>Discard the {tile_name(best.tile)}</b>, and {best.acceptance} unseen tiles would help."
    )
