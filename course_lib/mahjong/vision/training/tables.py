"""Pictures to train on: rows, rivers and melds among clutter, as a client draws them or a camera sees them.

No picture is a whole game. The networks learn what a tile looks like, and rules choose the hand.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from course_lib.mahjong.notation import TILES
from course_lib.mahjong.vision.images import Box, resize
from course_lib.mahjong.vision.naming import STRANGE
from course_lib.mahjong.vision.scenes import random_scene
from course_lib.mahjong.vision.training import art

WIDTH = 704
HEIGHT = 384
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
WORDS = ["Furiten", "Dora", "87%", "12", "25000", "Riichi", "East 1", "Pon", "Auto discard", "0 8 3 1", "OK"]
WHOLE = 0.66  # A tile that shows less of its face than this is not to be named.


class Placed(NamedTuple):
    """A face's four corners, clockwise from the picture's top left, and its quarter turns to the left."""

    corners: np.ndarray
    tile: str
    turns: int


class Tabletop:
    """One picture, and the truth about every face in it. It is a `photo`, or else any kind by chance."""

    # Blanks, birds and the tiles that must be counted are hard, and come twice as often.
    kinds = (*TILES, STRANGE, "5z", "1s", "6s", "8s", "9s", "2m", "3m")

    def __init__(
        self, rng: np.random.Generator, artists: Sequence[art.Artist], photo: bool = False, narrowest: int = 0
    ) -> None:
        self.rng = rng
        self.artists = artists
        self.photo = photo or rng.random() < 0.45
        self.placed: list[Placed] = []
        self.decoys: list[Box] = []  # Avatars and ornaments, which are as large as tiles.
        if not photo and rng.random() < 0.15:
            self._take_scene()
            return
        self._draw_ground()
        for _ in range(rng.integers(4)):
            self._draw_decoy()
        self.view = np.eye(3)
        if self.photo:
            turn = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), rng.normal(0, 8), 1)
            self.view = np.vstack([turn, (*rng.normal(0, (2e-4, 3e-4)), 1)])
        y = rng.uniform(-25, 90)
        while y < HEIGHT - 20:
            x = rng.uniform(-40, 200)
            width = np.exp(rng.triangular(2.9, 3.9, 4.75))
            bottom = y
            while x < WIDTH - 20:
                x, low = self._draw_group(x, y, max(width, narrowest))
                x = x + width * rng.uniform(0.4, 3)
                bottom = max(bottom, low)
                width = max(width * rng.uniform(0.6, 1.1), 19)
            y = bottom + rng.uniform(10, 70)
        self._expose()

    def _colour(self, low: float = 0, high: float = 255) -> Any:
        hues = self.rng.uniform(low, high, 3)
        return (hues + self.rng.random() ** 2 * (hues.mean() - hues)).tolist()

    def _take_scene(self) -> None:
        """A part of one of the course's own scenes."""
        rng = self.rng
        size = [(960, 540), (1280, 720), (960, 720), (1120, 630), (720, 405)][self.rng.integers(5)]
        name = str(rng.choice(list(art.RIMS)))
        scene = random_scene(int(rng.integers(10**9, 2 * 10**9)), rng.random() < 0.9, size=size, tiles=name)
        x = rng.integers(size[0] - WIDTH)
        y = int((size[1] - HEIGHT) * min(rng.uniform(0, 2), 1))  # Half of them show the foot, with the hand.
        self.image = scene.image[y:, x : x + WIDTH].copy()
        face = np.clip(SQUARE, (0.025, art.RIMS[name]), (0.975, 0.985))
        for box, tile, turns in scene.shown:
            turned = np.roll(face - 0.5, -turns, axis=0) @ np.linalg.matrix_power([[0, -1], [1, 0]], turns)
            self._keep((turned + 0.5) * box[2:] + box[:2] - (x, y), tile, turns)

    def _keep(self, corners: np.ndarray, tile: str, turns: int, floor: float = HEIGHT) -> None:
        seen = np.clip(corners, 0, (WIDTH, floor)).astype(np.float32)
        share = cv2.contourArea(seen) / cv2.contourArea(corners.astype(np.float32))
        if share > 0.45:
            self.placed.append(Placed(seen, tile if share > WHOLE else STRANGE, turns))

    def _draw_ground(self) -> None:
        """Cloth, wood or a desktop, with panels, buttons and words that are no tiles."""
        rng = self.rng
        ground = np.full((HEIGHT // 2, WIDTH // 2, 3), self._colour(0, rng.choice([30, 150, 255, 255])), "f4")
        for _ in range(3):  # Blotches, a weave or a grain, by the shape of the noise.
            noise = rng.normal(0, rng.exponential(9), (*np.exp(rng.uniform(1, 5, 2)).astype(int), 1))
            ground += cv2.resize((noise * rng.uniform(0.5, 1.5, 3)).astype("f4"), ground.shape[1::-1])
        self.image = cv2.resize(np.clip(ground, 0, 255).astype(np.uint8), (WIDTH, HEIGHT))
        for _ in range(rng.choice([0, 0, 1, 2])):
            self._draw_pattern()
        if rng.random() < 0.3:  # A web page.
            x, y, width, height = rng.integers((-200, -100, 200, 60), (500, 300, 700, 400)).tolist()
            page = self.image[max(y, 0) : max(y + height, 1), max(x, 0) : x + width + 1]
            line = int(rng.integers(10, 36))
            page[:] = self._colour(215)
            for base in range(line, len(page), line):
                words = " ".join(rng.choice(WORDS, rng.integers(9)))
                cv2.putText(page, words, (4, base), 0, line / 40, (50, 50, 50), 1, cv2.LINE_AA)
        for _ in range(rng.integers(18)):
            place = rng.integers(-40, (WIDTH, HEIGHT))
            size = np.exp(rng.uniform(2.3, 5.6, 2)).astype(int)
            colour = self._colour(rng.choice([0, 0, 215]))
            line = int(rng.choice([-1, -1, 1, 3]))
            kind = rng.integers(6)
            step = rng.integers(-3, 14, 2)
            if kind == 0:
                cv2.ellipse(self.image, (place.tolist(), size.tolist(), rng.uniform(0, 180)), colour, line)
            elif kind == 1:
                for n in range(rng.integers(30)):
                    cv2.line(
                        self.image, (place + n * step).tolist(), (place + n * step + size).tolist(), colour
                    )
            elif kind == 2:
                self._write(place, np.exp(rng.uniform(2.2, 4.5)), colour, int(rng.integers(1, 7)))
            else:  # A panel, or a line of keys, tabs or empty cards.
                line = 1 if 0.45 < size[0] / size[1] < 1.9 and min(colour) > 120 else line
                for n in range(rng.choice([1, 1, 4, 8])):
                    corner = place + n * np.array([size[0] + abs(step[0]) + 2, 0])
                    cv2.rectangle(self.image, [*corner.tolist(), *size.tolist()], colour, line)
                if rng.random() < 0.5:
                    self._write(
                        place + size // 5, rng.uniform(8, 30), self._colour(), int(rng.integers(1, 5))
                    )

    def _draw_pattern(self) -> None:
        """Stripes, checks or a repeated motif, at any angle, over part of the ground or all of it."""
        rng = self.rng
        motif = rng.normal(0, rng.uniform(8, 45), (rng.integers(2, 7), rng.choice([1, 1, 2, 3, 6])))
        matrix = cv2.getRotationMatrix2D(
            (0, 0), rng.choice([0, rng.uniform(0, 180)]), np.exp(rng.uniform(0.3, 2.6))
        )
        pattern = cv2.warpAffine(motif.astype("f4"), matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_WRAP)
        where = cv2.resize(rng.normal(0.4, 1, (3, 4)).astype("f4"), (WIDTH, HEIGHT)) > 0
        shades = cv2.cvtColor(where * (pattern + np.float32(rng.normal(0, 25))), cv2.COLOR_GRAY2BGR)
        self.image = cv2.add(self.image, shades, dtype=cv2.CV_8U)

    def _draw_decoy(self) -> None:
        """A player's portrait in a frame, or an ornament that is printed on the cloth."""
        rng = self.rng
        width = int(rng.integers(30, 110))
        height = int(width * rng.uniform(0.95, 1.4))
        box = Box(int(rng.integers(WIDTH - width)), int(rng.integers(HEIGHT - height)), width, height)
        patch = box.cut(self.image)
        portrait = rng.random() < 0.6
        if portrait:
            patch[:] = self._colour(rng.choice([0, 150]))
            skin = (rng.uniform(0.6, 1) * np.array([200, 220, 255])).tolist()
            inks = [self._colour(), self._colour(), self._colour(0, 80), skin]
        else:
            cloth = patch.mean(axis=(0, 1))
            inks = [(cloth * rng.uniform(0.3, 0.8)).tolist(), (cloth + rng.uniform(0, 60)).tolist()]
        for number in range(rng.integers(6, 30)):  # Large shapes first, and then the details.
            centre = rng.uniform(0.15, 0.85, 2) * (width, height)
            axes = rng.uniform(0.2, 1, 2) * width / (1 + number / 5)
            shape = (centre.tolist(), axes.tolist(), rng.uniform(0, 180))
            cv2.ellipse(
                patch, shape, inks[rng.integers(len(inks))], int(rng.choice([-1, -1, 2])), cv2.LINE_AA
            )
        if portrait:
            cv2.rectangle(self.image, box, self._colour(), int(rng.integers(1, 6)))
        self.decoys.append(box)

    def _write(self, place: np.ndarray, height: float, colour: Any, lines: int = 1) -> None:
        rng = self.rng
        font = str(rng.choice(art.FONTS)) if rng.random() < 0.3 else None
        mask = art.glyph(
            font, str(rng.choice(["南", "西北", "中", "三四九", "春夏秋冬白"] if font else WORDS))
        )
        mask = resize(mask, max(round(height * mask.shape[1] / len(mask)), 2), max(round(height), 2))
        outline = [(cv2.dilate(mask, np.ones((3, 3), np.uint8)), (20, 20, 20))] * (rng.random() < 0.5)
        for line in range(lines):
            x, y = np.maximum(place + np.array([0, 1.5 * height * line]), 0).astype(int)
            patch = self.image[y : y + len(mask), x : x + mask.shape[1]]
            for cover, ink in [*outline, (mask, colour)]:
                patch[:] = patch + cover[: len(patch), : patch.shape[1], None] / 255 * (np.array(ink) - patch)

    def _lay_out(self, x: float, y: float, width: float) -> list[tuple[np.ndarray, int]]:
        """The corners and turns of each tile in a row or a block."""
        rng = self.rng
        block = self.rng.random() < 0.25
        laid = []
        height = width * rng.uniform(1.25, 1.55)
        squash = np.clip(rng.normal(0.97, 0.15), 0.65, 1.4)
        lines, count = rng.integers(1, (5, 7)) if block else (1, rng.choice([1, 2, 3, 3, 4, 7, 11, 14, 14]))
        usual = int(rng.integers(4)) if block else 0
        space = rng.choice([0, 0.02, 0.05, 0.1]) * rng.uniform(0.5, 1.5)
        ragged = self.photo * rng.exponential(0.03)
        shear = rng.normal(0, rng.choice([0.01, 0.01, 0.15]))
        for line in range(lines):
            left = 0.0
            for _ in range(count):
                odd = rng.random() < (0.25 if count < 5 else 0.05)
                turns = (usual + odd + 2 * (rng.random() < (0.25 if self.photo else 0.03))) % 4
                turns = turns if lines == 1 else usual
                size = np.array((height, width) if turns % 2 else (width, height))
                top = line * (size[1] + space * width) + (lines == 1) * (height - size[1])
                top += height * (
                    rng.normal(0, ragged) - (lines == 1) * (rng.random() < 0.04) * rng.uniform(0, 0.3)
                )
                spin = rng.normal(0, ragged / 2)
                corners = (SQUARE - 0.5) * size @ np.array([[1, spin], [-spin, 1]]) + size / 2 + (left, top)
                laid.append((corners @ np.array([[1, 0], [shear, squash]]) + (x, y), turns))
                left += size[0] + width * (
                    space + (not block and rng.random() < 0.1) * rng.uniform(0.05, 1.1)
                )
        return [(corners, turns) for corners, turns in laid if corners[0, 0] < WIDTH]

    def _draw_group(self, x: float, y: float, width: float) -> tuple[float, float]:
        """Some tiles of one set, face up or face down. Gives how far right and down they reach."""
        rng = self.rng
        laid = self._lay_out(x, y, width)
        if not laid:
            return WIDTH, y
        quads = [cv2.perspectiveTransform(corners[None], self.view)[0] for corners, _ in laid]
        paper = rng.uniform(185, 255) * (
            1 - rng.random() ** 2 * np.array([0.22, 0.07, 0]) - 0.04 * rng.random(3)
        )
        back = rng.permutation([rng.uniform(0, 70), rng.uniform(30, 190), 230]) * rng.choice([0.1, 0.6, 1, 1])
        side = paper * rng.uniform(0.55, 1.05)
        depth = width * rng.normal(0, (0.16, 0.25) if self.photo else (0.03, 0.16))
        shadow = np.zeros((HEIGHT, WIDTH), np.uint8), depth + width * rng.normal(0, 0.25, 2)
        rim = paper * rng.uniform(0.05, 0.9)
        for canvas, offset, colour in [
            (*shadow, np.array([rng.uniform(0, 150)])),
            (self.image, depth * rng.uniform(1, 1.6), back if rng.random() < 0.7 else rim),
            (self.image, depth, side),
        ]:
            for quad in quads:
                hull = cv2.convexHull(np.rint(16 * np.vstack([quad, quad + offset])).astype(np.int32))
                cv2.fillConvexPoly(canvas, hull, colour.tolist(), cv2.LINE_AA, 4)
                if colour is side and not self.photo:
                    cv2.polylines(canvas, [hull], True, rim.tolist(), 1, cv2.LINE_AA, 4)
            if canvas is shadow[0] and rng.random() < 0.5:
                light = cv2.cvtColor(255 - cv2.blur(canvas, (9, 9)), cv2.COLOR_GRAY2BGR)
                self.image = cv2.multiply(self.image, light, scale=1 / 255)

        artist = self.artists[int(rng.integers(len(self.artists)))]
        shading = self._bevel()
        face_down = rng.random() < 0.12
        low = max(quad[:, 1].max() for quad in quads)
        sunk = not self.photo and rng.random() < 0.1
        floor = min(low - width * rng.uniform(0, 0.35), HEIGHT) if sunk else HEIGHT
        for quad, (_, turns) in zip(quads, laid, strict=True):
            if face_down and rng.random() < 0.93:
                self._paste((shading * back).astype(np.uint8), quad)
                continue
            tile = str(rng.choice(self.kinds))
            ink = (
                artist.ink(tile) if tile != STRANGE else artist.ink(str(rng.integers(10, 14)))
            ) / np.float32(255)
            face, tile = self._spoil(np.rot90(ink * shading, turns) * paper.astype("f4"), tile)
            self._paste(face, quad)
            self._keep(quad, tile, turns, floor)
            if rng.random() < (0.04 if self.photo else 0.12):  # Clients write hints on tiles.
                place = quad[0] + rng.uniform(-0.1, (0.3, 0.8)) * (quad[2] - quad[0])
                self._write(place, width * rng.uniform(0.12, 0.27), self._colour(rng.choice([0, 240, 240])))
        if sunk:  # The window ends, and cuts off the tiles' feet.
            left = quads[0][0, 0] - width / 3
            right = max(quad[2, 0] for quad in quads) + width / 3
            corners = np.rint([(left, floor), (right, low + abs(depth[1]) + 8)]).astype(int).tolist()
            cv2.rectangle(self.image, *corners, [int(rng.choice([0, 40, 250]))] * 3, -1)  # type: ignore[call-overload]
        return np.vstack([corners for corners, _ in laid]).max(axis=0)

    def _bevel(self) -> np.ndarray:
        """How light falls on a face: rounded corners, a seam from faint to black, and a slope."""
        rng = self.rng
        (rows, columns) = np.ogrid[: art.HEIGHT, : art.WIDTH]
        radius = rng.uniform(2, 10)
        outside = [np.abs(n + 0.5 - size / 2) - size / 2 + radius for n, size in ((rows, 90), (columns, 66))]
        inside = radius - np.hypot(*[np.maximum(each, 0) for each in outside])
        seam = rng.uniform(0.08, 0.55 if self.photo else 1) * np.clip(
            1.2 - inside / rng.uniform(1, 3.5), 0, 1
        )
        slope = 1 - rng.exponential(0.05) * np.abs(rows / art.HEIGHT - rng.random())
        slope *= 1 - (rows > rng.uniform(4, 16)) * max(rng.normal(-0.03, 0.08), 0)  # A paler top edge.
        return ((1 - seam) * slope)[..., None].astype("f4")

    def _spoil(self, face: np.ndarray, tile: str) -> tuple[np.ndarray, str]:
        """Now and then a face shines, and now and then it is greyed, tinted or covered."""
        rng = self.rng
        if rng.random() < 0.1:
            rows, columns = np.ogrid[0 : 1 : len(face) * 1j, 0 : 1 : face.shape[1] * 1j]
            band = (rows + rng.uniform(-1, 1.2) * columns - rng.uniform(0, 1.4)) / rng.uniform(0.1, 0.4)
            face = face + rng.uniform(0.3, 0.7) * np.exp(-(band**2))[..., None] * (255 - face)
        chance = rng.random()
        if chance < 0.06:
            face = face * rng.uniform(0.42, 0.8)
        elif chance < 0.14:
            tint = np.array([(0, 0, 1), (0, 0, 1), (0, 1, 1), (1, 0.4, 0), (0, 1, 0)][rng.integers(5)])
            # A colour may be laid over the ink, or only multiply the paper.
            face = face + rng.uniform(0.12, 0.38) * (tint * (255 if rng.random() < 0.6 else face) - face)
        elif chance < 0.165:
            x, y, width, height = rng.uniform((0, 0, 0.55, 0.25), (0.2, 0.6, 0.9, 0.5)) * (
                face.shape[1::-1] * 2
            )
            face[int(y) : int(y + height), int(x) : int(x + width)] = self._colour(0, 200)
            tile = STRANGE
        return np.ascontiguousarray(np.clip(face, 0, 255), np.uint8), tile

    def _paste(self, face: np.ndarray, quad: np.ndarray) -> None:
        size = np.linalg.norm(quad[[1, 3]] - quad[0], axis=1).astype(int) + 1
        left, top = np.maximum(quad.min(axis=0), 0).astype(int)
        right, bottom = np.maximum(quad.max(axis=0) + 2, 0).astype(int)
        patch = self.image[top:bottom, left:right]
        if patch.size:
            ends = (SQUARE * size - 0.5, quad - (left, top) - 0.5)
            matrix = cv2.getPerspectiveTransform(*[each.astype("f4") for each in ends])
            drawn = cv2.warpPerspective(resize(face, *size), matrix, patch.shape[1::-1], borderMode=1)
            cover = cv2.warpPerspective(np.ones(size[::-1], "f4"), matrix, patch.shape[1::-1])
            patch[:] = cv2.blendLinear(drawn, patch, cover, 1 - cover)

    def _expose(self) -> None:
        """Light, shadows, blur, grain and compression."""
        rng = self.rng
        image = self.image
        if self.photo:
            light = rng.uniform(rng.uniform(0.45, 1), 1.1, (*rng.integers(2, 7, 2), 1))
            light = light * np.exp(rng.normal(-0.04, 0.09) * np.array([1, 0, -1]) + rng.normal(0, 0.02, 3))
            light = cv2.resize(np.clip(200 * light, 0, 255).astype(np.uint8), (WIDTH, HEIGHT))
            grain = rng.integers(rng.integers(2, 14), size=(HEIGHT // 2, WIDTH // 2, 3), dtype=np.uint8)
            image = cv2.add(cv2.multiply(image, light, scale=1 / 200), cv2.resize(grain, (WIDTH, HEIGHT)))
        if rng.random() < 0.35:
            image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.4, 1.1))
        if rng.random() < 0.4:
            image = cv2.convertScaleAbs(image, alpha=rng.uniform(0.5, 1.1), beta=rng.exponential(12))
        if rng.random() < 0.5:
            packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 95))])[1]
            image = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        self.image = image
