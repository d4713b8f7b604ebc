"""Tile art that no one has seen: characters from open fonts, and circles, bamboos and birds drawn by code."""

import functools
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageFont

from course_lib.arguments import whole_number
from course_lib.mahjong.notation import TILES
from course_lib.mahjong.vision.images import resize
from course_lib.mahjong.vision.tile_sets import TileSet
from course_lib.paths import IMAGES

WIDTH = 66
HEIGHT = 90
# Each pixel's place, from the middle of the face.
PIXELS = np.stack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), axis=2) - (WIDTH / 2, HEIGHT / 2)
EMOJI = "noto-emoji"
SYMBOLS = "noto-sans-symbols-2"
FONTS = sorted({font.stem for font in (IMAGES / "fonts").glob("*.ttf")} - {EMOJI, SYMBOLS})
# The share of a picture's height that lies above the face, in each of the course's sets.
RIMS = {"classic": 0.1, "numbered": 0.1, "bold": 0.08, "modern": 0.02}
BLACK = (25, 22, 22)
BLUE = (140, 55, 25)
GREEN = (50, 115, 20)
RED = (30, 28, 185)

# Where the pips lie, line by line from the top. A capital is red in most sets.
CIRCLES = ["o", "o/o", "o../.O./..o", "oo/oo", "o.o/.O./o.o", "oo/OO/OO", "", "oo/oo/oo/oo", "ooo/OOO/ooo"]
BAMBOOS = ["", "o/o", ".o./o.o", "oo/oo", "o.o/.O./o.o", "ooo/ooo", ".O./ooo/ooo", "oooo/oooo", "oOo/oOo/oOo"]
NUMERALS = ["一", "二", "三", "四", "五伍", "六", "七", "八", "九"]
HONOURS = ["東東東东", "南", "西", "北", "白", "發發發発发", "中"]
LETTERS = [["E"], ["S"], ["W"], ["N"], ["P", "Wh", "WHITE"], ["F", "G", "GREEN"], ["C", "R", "RED"]]


@functools.cache
def glyph(font: str | None, text: str) -> np.ndarray:
    """How much ink covers each pixel, cut to the ink. Empty if the font lacks the character."""
    face = ImageFont.truetype(IMAGES / "fonts" / f"{font}.ttf", 96) if font else ImageFont.load_default(48)
    mask: Any = face.getmask(text)
    ink = np.array(Image.frombytes("L", mask.size, bytes(mask)))
    if font == SYMBOLS:  # Less the outline of the tile.
        ink = ink[len(ink) // 11 : -len(ink) // 11, ink.shape[1] // 9 : -ink.shape[1] // 9]
    x, y, width, height = cv2.boundingRect(ink) if ink.size else (0, 0, 0, 0)
    return ink[y : y + height, x : x + width]


@functools.cache
def _borrowed(name: str, tile: str) -> tuple[np.ndarray, np.ndarray]:
    """A tile of one of the course's sets, as its red ink and its other ink."""
    picture = TileSet.load(name).picture(tile)
    face = resize(picture[round((RIMS[name] + 0.015) * len(picture)) : -6, 5:-5], WIDTH, HEIGHT)
    covered = np.clip(1 - face / np.percentile(face, 85, axis=(0, 1)), 0, 1)
    ink = np.clip(1.25 * covered.max(axis=2) - 0.1, 0, 1) * 255
    red = np.clip(4 * (covered[..., 1] - covered[..., 2]) / (covered[..., 1] + 0.05) - 0.8, 0, 1)
    return (ink * red).astype(np.uint8), (ink * (1 - red)).astype(np.uint8)


class Artist:
    """One style, drawn by chance. It may `borrow` whole suits from these of the course's sets."""

    zigzag = 0.92  # The chance that an eight of bamboo is an M and a W, and not two straight rows.

    def __init__(self, seed: int, fonts: Sequence[str] = FONTS, borrow: Sequence[str] = ()) -> None:
        self.rng = rng = np.random.default_rng([whole_number("seed", seed), 3])
        self.fonts = [str(font) for font in rng.permutation(fonts)]
        self.lenders = {suit: rng.choice(borrow) for suit in "mpsz" if borrow and rng.random() < 0.35}
        self.chinese = rng.random() < 0.3
        self.indexed = rng.random() < 0.3
        self.index_side = rng.choice(2)
        self.red = np.clip(RED + rng.uniform(-28, 28, 3) + (0, 0, rng.uniform(-70, 55)), 0, 255)
        self.inks = [np.clip(ink + rng.uniform(-22, 30, 3), 0, 255) for ink in (BLACK, BLUE, GREEN)]
        self.zoom = rng.uniform(0.7 if self.indexed else 0.78, 1.03) * rng.uniform(0.9, 1.06, 2)
        # Small art may sit low, under an index.
        self.drop = (1 - self.zoom[1]) * HEIGHT * rng.uniform(-0.1, 0.45)
        self.weight = rng.uniform(-1, 1)
        self.circle, self.stick = self._draw_circle(3), self._draw_stick()
        self.ink = functools.cache(self._ink)

    def _ink(self, tile: str) -> np.ndarray:
        """A face on white paper. Any name that is not a tile's gives a flower, a letter or a scribble."""
        rng = self.rng
        self.layers = np.zeros((4, HEIGHT, WIDTH), np.uint8)  # Black, blue, green and red.
        rank, suit = (int(tile[0]) or 5, tile[1]) if tile in TILES else (0, "")
        usual = {"s": [0.4, 0.05, 0.55], "p": [0.5, 0.35, 0.15]}.get(suit, [0.75, 0.25, 0])
        main = int(rng.choice(3, p=[0.4, 0.05, 0.55] if tile == "6z" else usual))
        if not suit:
            self._stranger()
        elif suit in self.lenders and tile != "5z":
            self.layers[[3, main]] = _borrowed(self.lenders[suit], tile)
        elif suit in "mz":
            self._characters(rank, suit, main)
        elif tile == "1s":
            self._bird(main)
        else:
            self._pips(rank, suit, main)
        if tile in TILES and tile[0] == "0":
            self.layers[3] = self.layers.max(axis=0)
            self.layers[:3] = 0
            if rng.random() < 0.5:  # A dot, for those who cannot see red.
                cv2.circle(self.layers[3], rng.integers((8, 12), (58, 46)).tolist(), 3, 255, -1, cv2.LINE_AA)
        ink = self._bend(self.layers.transpose(1, 2, 0), 1.6 if suit in "mz" or tile == "1s" else 0.5)
        if self.indexed and suit:
            text = str(rng.choice(LETTERS[rank - 1]) if suit == "z" else rank)
            width = min(0.15 * len(text), 0.7)
            self.layers = np.zeros_like(self.layers)
            x = abs(self.index_side - 0.05 - width / 2)
            self._stamp(glyph(None, text), x, 0.11, width, rng.uniform(0.1, 0.18), rng.choice([0, 3]))
            ink = np.maximum(ink, self.layers.transpose(1, 2, 0))
        return 255 - cv2.transform(ink, 1 - np.array([*self.inks, self.red]).T / 255)

    def _bend(self, ink: np.ndarray, pixels: float) -> np.ndarray:
        """As another hand would carve it: a little bent, off centre, and lighter or bolder."""
        rng = self.rng
        grid = (PIXELS - (0, self.drop)) / self.zoom + rng.normal((WIDTH / 2, HEIGHT / 2), (1, 2))
        bent = grid + cv2.resize(
            rng.normal(0, pixels, (6, 5, 2)), (WIDTH, HEIGHT), None, 0, 0, cv2.INTER_CUBIC
        )
        ink = cv2.remap(np.ascontiguousarray(ink), bent.astype(np.float32), None, cv2.INTER_LINEAR)
        other = (cv2.dilate if self.weight > 0 else cv2.erode)(ink, np.ones((2, 2), np.uint8))
        share = abs(self.weight) * (1 if self.weight > 0 else 0.5)
        return cv2.addWeighted(ink, 1 - share, other, share, 0)

    def _stamp(
        self, mask: np.ndarray, x: float, y: float, width: float, height: float, ink: int, turn: float = 0
    ) -> None:
        """Print a shape about a centre. Places and sizes are shares of the face, and `turn` is degrees."""
        size = np.maximum(np.rint((width * WIDTH, height * HEIGHT)), 2).astype(int)
        matrix = cv2.getRotationMatrix2D((size / 2).tolist(), turn, 1)
        matrix[:, 2] += (x * WIDTH, y * HEIGHT) - size / 2
        small = cv2.resize(mask, size.tolist(), interpolation=cv2.INTER_AREA)
        self.layers[ink] = np.maximum(self.layers[ink], cv2.warpAffine(small, matrix, (WIDTH, HEIGHT)))

    def _write(self, choices: str, y: float, width: float, height: float, ink: int) -> None:
        text = self.rng.choice(list(choices))
        masks = (glyph(font, each) for each in (text, *choices) for font in self.fonts)
        mask = next(mask for mask in masks if mask.size)
        height *= min(1.15 * len(mask) / mask.shape[1], 1)  # 一 and 二 stay flat.
        width, height = self.rng.uniform(0.82, 1.08, 2) * (width, height)
        self._stamp(mask, 0.5, y, width, height, ink, self.rng.normal(3, 4))

    def _characters(self, rank: int, suit: str, main: int) -> None:
        rng = self.rng
        if suit == "m":
            self._write(NUMERALS[rank - 1], 0.26, 0.74, 0.4, main)
            self._write("萬" * 9 + "万", 0.71, 0.78, 0.5, 3)
        elif rank != 5:
            self._write(HONOURS[rank - 1], 0.5, 0.7 if rank == 7 else 0.88, 0.76, 3 if rank == 7 else main)
        elif self.chinese:
            frame = np.zeros((90, 66), np.uint8)
            for inset in np.cumsum([2, *rng.integers(3, 7, rng.integers(3))]).tolist():
                cut = int(rng.integers(10))
                corner = np.array([(inset, inset + cut), (inset + cut, inset)])
                top = np.vstack([corner, ((65, 0) + corner * (-1, 1))[::-1]])
                cv2.polylines(frame, [np.vstack([top, (65, 89) - top])], True, 255, int(rng.integers(2, 6)))
            width, height = rng.uniform(0.7, 0.9, 2)
            self._stamp(frame, 0.5, 0.5, width, height, int(rng.integers(2)))
        elif rng.random() < 0.05:
            self._write("白", 0.5, 0.7, 0.7, main)

    def _pips(self, rank: int, suit: str, main: int) -> None:
        rng = self.rng
        lines = (CIRCLES if suit == "p" else BAMBOOS)[rank - 1].split("/")
        pips = [
            ((column + 0.5) / len(line), (row + 0.5) / len(lines), mark == "O")
            for row, line in enumerate(lines)
            for column, mark in enumerate(line)
            if mark != "."
        ]
        turns = [0.0] * rank
        tight = rng.uniform(0.8, 1)
        if suit == "p":
            width = [0.92, 0.56, 0.42, 0.44, 0.4, 0.39, 0.33, 0.33, 0.32][rank - 1] * rng.uniform(0.8, 1.05)
            height = width * WIDTH / HEIGHT * rng.uniform(1, 1.1)
            drop = rng.uniform(0.06, 0.12)
            if rank == 7:
                pips = [(0.17 + 0.33 * n, 0.13 + drop * n, False) for n in range(3)]
                pips += [(x, y, True) for x in (0.28, 0.72) for y in (0.61, 0.87)]
            if rank == 6:
                pips = [(x, y + drop * (y == 0.5), red) for x, y, red in pips]
            if rank in (3, 7) and rng.random() < 0.25:
                pips = [(1 - x, y, red) for x, y, red in pips]
        else:
            width = rng.uniform(0.12, 0.26)
            height = rng.uniform(0.76, 1) / (3 if rank in (7, 9) else 2.15)
            if rank in (3, 5):
                pips = [(x, min(max(y, 0.25), 0.75), red) for x, y, red in pips]
            if rank == 8 and rng.random() < self.zigzag:
                lean = rng.uniform(25, 45) * rng.choice([-1, 1], p=[0.85, 0.15])
                width = 0.8 * width
                turns = [0, lean, -lean, 0, 0, -lean, lean, 0]
        shape = self.stick if suit == "s" else self._draw_circle(6) if rank == 1 else self.circle
        narrow = 0.94 * (tight if max(map(len, lines)) < 3 or rank in (3, 5) else 1) - 0.06 * (suit == "s")
        odd = rng.random() < 0.3
        plain = rng.random() < 0.12
        inks = rng.integers(4 - (rank == 5), size=4)
        for (x, y, red), turn in zip(pips, turns, strict=True):
            ink = inks[int(y * 3)] if odd and not (rank == 5 and red) else 3 if red and not plain else main
            self._stamp(shape, 0.5 + (x - 0.5) * narrow, 0.03 + 0.94 * y, width, height, ink, turn)
        if rank == 1 and rng.random() < 0.8:
            heart = cv2.circle(np.zeros_like(self.layers[0]), (33, 45), int(rng.integers(8, 20)), 1, -1)
            self.layers[3] |= self.layers.max(axis=0) * heart
            self.layers[:3] *= 1 - heart

    def _draw_circle(self, most_rings: int) -> np.ndarray:
        """A disc, with rings, petals and spokes cut out of it."""
        rng = self.rng
        mask = np.zeros((96, 96), np.uint8)
        cv2.circle(mask, (48, 48), 47, 255, -1)
        rings = int(rng.integers(most_rings // 2, most_rings + 1))
        for radius in np.linspace(rng.uniform(30, 41), 4, rings, endpoint=False):
            cut = max(int(rng.uniform(5, 24) / rings), 2)
            if rng.random() < 0.55:
                cv2.circle(mask, (48, 48), int(radius), 0, cut)
                continue
            spokes = rng.random() < 0.4
            for way in np.exp(2j * np.pi * np.arange(0, 1, 1 / rng.integers(5, 6 + radius // 3))):
                ends = np.outer((radius - 8, radius - 8 + 12 * spokes), (way.real, way.imag)) + 48
                cv2.line(mask, *ends.astype(int).tolist(), 0, 3 if spokes else min(cut + 3, 15))  # type: ignore[call-overload]
        return cv2.circle(mask, (48, 48), int(rng.integers(10)), int(rng.choice([0, 255])), -1)

    def _draw_stick(self) -> np.ndarray:
        """A bamboo: a stem with knots, solid, split or hollow."""
        rng = self.rng
        mask = np.zeros((96, 40), np.uint8)
        stem, knot, waist = rng.integers((8, 4, 13), (18, 12, 20)).tolist()
        mask[4:-4, 20 - stem : 20 + stem] = 255
        for y in [[knot, 48, 95 - knot], [knot, 95 - knot], [48]][rng.choice(3, p=[0.8, 0.15, 0.05])]:
            cv2.ellipse(mask, (20, y), (max(stem, waist) if y == 48 else 19, knot), 0, 0, 360, 255, -1)
        if rng.random() < 0.2:
            return mask - cv2.erode(mask, np.ones((13, 13), np.uint8), borderValue=0)
        split = int(rng.integers(stem // 2 + 1))
        joint = int(rng.integers(8))
        mask[10 : 48 - joint, 20 - split : 20 + split] = mask[48 + joint : 86, 20 - split : 20 + split] = 0
        return mask

    def _bird(self, main: int) -> None:
        """A peacock with its fan, or a sparrow. Every artist draws another, so these vary most."""
        rng = self.rng
        bird = glyph(EMOJI, str(rng.choice(list("🐦🐦🦚🦚🐓🦜🕊🦅🦃🦉🦢🦩🐤🦆"))))[:, :: rng.choice([-1, 1])]
        kind = rng.choice(3, p=[0.5, 0.12, 0.38])
        inks = rng.choice([main, main, main, 0, 1, 2, 3], 3)
        if kind == 0:
            across = rng.uniform(0.25, 0.42)
            down = rng.uniform(0.2, 0.3)
            for way in np.sqrt(rng.random(40)) * np.exp(1j * rng.uniform(-0.7, 3.8, 40)):
                self._stamp(self.circle, 0.5 + across * way.real, 0.38 - down * way.imag, 0.16, 0.12, inks[0])
            self._stamp(bird, 0.5, 0.68, rng.uniform(0.5, 0.95), rng.uniform(0.3, 0.5), inks[1])
        else:
            bird = glyph(SYMBOLS, "🀐") if kind == 1 else bird
            width, height = rng.uniform(0.7, 0.92, 2)
            self._stamp(bird, 0.5, 0.48, width, height, inks[0], rng.normal(0, 15))
        for _ in range(rng.integers(2, 12)):  # Feathers, legs and a perch.
            (x, y) = rng.uniform((0.3, 0.3 + 0.3 * (kind == 0)), (0.7, 0.85))
            size = rng.uniform(0.1, 0.35)
            self._stamp(self.stick, x, y, rng.uniform(0.03, 0.1), size, rng.choice(inks), rng.normal(0, 50))

    def _stranger(self) -> None:
        rng = self.rng
        kind = rng.integers(5)
        ink = int(rng.integers(4))
        if kind == 0:
            self._write("春夏秋冬梅蘭菊竹", 0.5, 0.85, 0.7, ink)
        elif kind == 1:
            self._stamp(glyph(SYMBOLS, chr(0x1F022 + rng.integers(8))), 0.5, 0.5, 0.85, 0.85, ink)
        elif kind == 2:
            self._stamp(glyph(None, str(rng.choice(list("AKQJ?5739&@")))), 0.5, 0.5, 0.6, 0.6, ink)
        elif kind == 3:
            self._stamp(255 * (rng.random((8, 5)) > 0.6).astype(np.uint8), 0.5, 0.5, 0.8, 0.8, ink)
        else:
            cv2.polylines(self.layers[ink], [rng.integers(8, (58, 82), (7, 2))], False, 255, 3, cv2.LINE_AA)
