"""The reader's third step: from a few faces to every tile of their row.

Faces get missed: text joins one to its neighbour, or ink cuts one in two. But tiles stand at a regular pitch,
so the reader walks along the row from a face that it has, and looks where the next tile ought to be.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from course_lib.mahjong.vision.faces import Face, examine, same_paper
from course_lib.mahjong.vision.images import Box, resize
from course_lib.mahjong.vision.matching import (
    BLANK,
    FACE_HEIGHT,
    FACE_WIDTH,
    HEIGHT,
    INSET,
    WIDTH,
    Match,
    Matcher,
    Templates,
    to_ink,
)

RISE = FACE_HEIGHT // 2  # How far a tile may stand above or below the rest,
SLACK = 2  # and how far from where it is expected, in the strip's pixels.
LONGEST = 18  # A walk stops here: this is no hand.

Place = tuple[int, int]  # A face's top left corner in the strip.


class Slot(NamedTuple):
    """One tile of a row. `centre` is across the screenshot, to a fraction of a pixel."""

    box: Box
    centre: float
    match: Match


class Row:
    """A strip of the screenshot along some faces, scaled so that a face is FACE_WIDTH by FACE_HEIGHT."""

    def __init__(self, image: np.ndarray, faces: list[Face]) -> None:
        self.image, self.faces = image, faces
        sizes = [(face.box.width, face.box.height, face.box.bottom) for face in faces]
        self.width, self.height, self.bottom = np.sort(sizes, axis=0)[len(faces) // 2].tolist()
        self.paper = sorted((face.paper for face in faces), key=sum)[len(faces) // 2]
        steps = np.diff([face.box.x + face.box.width / 2 for face in faces]) / self.width
        steps = steps[(steps > 0.95) & (steps < 1.35)]
        self.pitch = FACE_WIDTH * float(np.median(steps) if len(steps) > 1 else 1.06)

        reach = max(16 - len(faces), 4) * round(1.2 * self.width)
        left, right = max(faces[0].box.x - reach, 0), min(faces[-1].box.right + reach, image.shape[1])
        top = max(self.bottom - self.height * 3 // 2, 0)
        bottom = min(self.bottom + self.height // 2, len(image))
        size = (
            round((right - left) * FACE_WIDTH / self.width),
            round((bottom - top) * FACE_HEIGHT / self.height),
        )
        self._scale = np.divide(size, (right - left, bottom - top))
        self._origin = (left, top) - FACE_WIDTH / self._scale
        strip = resize(image[top:bottom, left:right], *size)
        self.strip = cv2.copyMakeBorder(strip, *(FACE_WIDTH, FACE_WIDTH) * 2, cv2.BORDER_CONSTANT)
        self.colour = int(cv2.absdiff(strip[..., 1], strip[..., 2]).max()) > 8
        self._ink = to_ink(self.strip)
        self._windows = sliding_window_view(self._ink[INSET:, INSET:], (HEIGHT, WIDTH, 2))[:, :, 0]
        self._known = [self._place_of(face.box) for face in faces]
        self._line = int(np.sort([y for _, y in self._known])[len(faces) // 2])
        self._regular = [
            place
            for place, face in zip(self._known, faces, strict=True)
            if self._stands_right(place[1], face.box.height)
            and abs(face.box.width - self.width) < 0.1 * self.width
            and same_paper(face.paper, self.paper)
            and (face.inked or face.paper.sum() > 0.9 * self.paper.sum() or self._papery(*place, FACE_WIDTH))
        ]

    def samples(self, faces: list[Face]) -> np.ndarray:
        """The ink of some of the row's faces."""
        return np.stack([self._windows[y, x] for x, y in (self._place_of(face.box) for face in faces)])

    def walk(self, templates: Templates, frame: np.ndarray, likeness: float) -> list[Slot]:
        """Every tile, left to right. `likeness` is how well the faces match, and so what to ask of others."""
        self._matcher = Matcher(templates, frame, self.colour)
        self._inked = np.array([tile != BLANK for tile in self._matcher.names])
        self._enough = max(likeness - 0.17, 0.7)
        starts = self._regular or self._known
        places = [starts[len(starts) // 2]]
        for direction in (1, -1):
            while len(places) < LONGEST and (place := self._next(places[-1], direction, len(places) == 1)):
                places.append(place)
            places.reverse()
        return [self._slot(place) for place in sorted(places)]

    def has_paper(self, left: float, right: float) -> bool:
        """Whether the row's line, between these two columns of the screenshot, has paper unlike the cloth."""
        left, right = (np.array([left, right]) - self._origin[0]) * self._scale[0]
        return self._papery(round(left), self._line, max(round(right - left), 1))

    def _stands_right(self, y: int, height: int) -> bool:
        """Whether a face is level or raised. In a row cut off by the window, a raised one is just taller."""
        taller = height / self.height - 1
        return taller < 0.07 if abs(y - self._line) <= SLACK else y < self._line and abs(taller) < 0.04

    def _next(self, place: Place, direction: int, alone: bool) -> Place | None:
        """The neighbour on one side, by the surest evidence there is. A tile `alone` may be the drawn one."""
        x = place[0]
        ahead = sorted((direction * (face[0] - x), face) for face in self._known)
        distance, face = next(((d, face) for d, face in ahead if d > 0.7 * self.pitch), (np.inf, (0, 0)))
        if distance < 1.7 * self.pitch and face in self._regular:
            return face
        expected = round(x + direction * self.pitch)
        beside = range(expected - SLACK, expected + SLACK + 1)
        level, raised = range(self._line - 1, self._line + 2), range(self._line - RISE, self._line + RISE, 2)
        # Across the gap before a drawn tile.
        apart = range(expected + direction * SLACK, expected + direction * (FACE_WIDTH * 2 // 3), direction)
        searches = [(beside, level), (beside[1::2], raised)]
        # Not if a face stands next door: the halves of two like tiles can look like a third.
        if (direction > 0 or alone) and abs(distance - self.pitch) > SLACK:
            searches.append((apart, level[1:2]))
        if distance < 1.7 * self.pitch:
            searches.append((range(face[0] - 1, face[0] + 2), raised))
        score, best = max(self._search(*search) for search in searches)
        beyond = [face for d, face in ahead if 0.7 < d / self.pitch < 4.4 and face in self._regular]
        between = bool(beyond) and abs(abs(beyond[0][0] - expected) - self.pitch) <= SLACK
        if score > self._enough - 0.25 * between:  # Between two tiles, a third is only to be expected.
            return best
        # It matches poorly, so it may be blank or covered. It is still a tile if it has paper and an edge.
        guesses = [best] * (score > 0.55) + [face] * (distance < 1.7 * self.pitch) + [(expected, self._line)]
        for guess in guesses:
            if self._papery(*guess, FACE_WIDTH, edge=direction):
                return guess
        return beyond[0] if beyond else None  # There is a hole, and the row goes on after it.

    def _search(self, xs: range, ys: range) -> tuple[float, Place]:
        """The best match with any tile but the blank one, which bare cloth matches too."""
        places, windows = self._around(xs, ys)
        if not places or windows[..., 0].max() < 0.15:
            return 0, (0, 0)
        scores = self._matcher.scores(windows)[:, self._inked].max(axis=1)
        x, y = places[scores.argmax()]
        # A window half on a tile and half on the cloth can match by luck. Its paper is uneven.
        bands = self.strip[y + INSET : y + INSET + HEIGHT, x : x + FACE_WIDTH, 1].reshape(4, -1)
        papers = np.sort(bands)[:, -FACE_WIDTH // 2]
        if papers.min() <= 0.65 * papers.max():
            return 0, (x, y)
        # So can the grain of a deep-coloured cloth, which is no paper at all.
        pale = examine(self.strip, [Box(x, y + INSET, FACE_WIDTH, HEIGHT)])
        return float(scores.max()) * bool(pale), (x, y)

    def _around(self, xs: range, ys: range) -> tuple[list[Place], np.ndarray]:
        rows, columns = self._windows.shape[:2]
        places = [(x, y) for y in ys if 0 <= y < rows for x in xs if 0 <= x < columns]
        return places, self._windows[[y for _, y in places], [x for x, _ in places]]

    def _papery(self, x: int, y: int, width: int, edge: int = 0) -> bool:
        """Whether a part of the strip is mostly paper, unlike what is above it. It may need an `edge` too."""
        inside = Box(x, y + FACE_HEIGHT // 6, width, FACE_HEIGHT * 3 // 4)
        face = next(iter(examine(self.strip, [inside])), None)
        if x < 0 or not face or not same_paper(face.paper, self.paper):
            return False

        def shares(box: Box) -> np.ndarray:
            return (np.abs(box.cut(self.strip) - face.paper).max(axis=2) < 0.14 * face.paper.max()).mean(
                axis=0
            )

        above = Box(x, max(y - FACE_HEIGHT // 3, 0), width, FACE_HEIGHT // 6)
        side = shares(inside._replace(x=x + width * (edge > 0) - 4, width=8))
        ends = not edge or side.min(initial=1) < 0.3
        return bool(ends and shares(inside).mean() > max(0.4, 3 * shares(above).mean()))

    def _slot(self, place: Place) -> Slot:
        x, y = place
        places, windows = self._around(range(x - SLACK, x + SLACK + 1), range(y - 1, y + 2))
        match = self._matcher.name(windows)
        if place in self._known:
            box = self.faces[self._known.index(place)].box
            centre, bottom = box.x + box.width / 2, box.bottom
        else:
            if match.tile != BLANK:  # The gap before a drawn tile may be no wider than the slack.
                x = places[self._matcher.scores(windows).max(axis=1).argmax()][0]
            centre, bottom = (x + FACE_WIDTH / 2, y + FACE_HEIGHT) / self._scale + self._origin
        left, top = max(round(centre - self.width / 2), 0), max(round(bottom - self.height), 0)
        width, height = min(self.width, self.image.shape[1] - left), min(self.height, len(self.image) - top)
        return Slot(Box(left, top, max(width, 1), max(height, 1)), float(centre), match)

    def _place_of(self, box: Box) -> Place:
        """Faces agree on their bottom edge. The top one may or may not take in the tile's upper side."""
        x, y = (((box.x + box.width / 2, box.bottom) - self._origin) * self._scale).tolist()
        rows, columns = self._windows.shape[:2]
        left, top = round(x - FACE_WIDTH / 2), round(y - FACE_HEIGHT)
        return min(max(left, 0), columns - 1), min(max(top, 0), rows - 1)
