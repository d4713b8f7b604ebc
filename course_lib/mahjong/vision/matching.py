"""Naming by a tile set: template matching, done as one matrix product.

Every face is brought to one small size and turned into *ink*. A tile set is cut differently from the faces
in a screenshot, so its templates are first *framed*: stretched and shifted until they fit the row.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from course_lib.mahjong.notation import TILES, plain_tile
from course_lib.mahjong.vision.faces import Face
from course_lib.mahjong.vision.images import Box, resize
from course_lib.mahjong.vision.naming import BLANK, STRANGE, SURE

FACE_WIDTH, FACE_HEIGHT = 28, 36  # Every face is brought to this size,
INSET = 2  # and compared without this many pixels around its edge,
SLACK = 2  # in every place within this many pixels of where it was found.
WIDTH = FACE_WIDTH - 2 * INSET
HEIGHT = FACE_HEIGHT - 2 * INSET
FAINT = 0.035  # Ink that varies less than this is as good as blank.
LUMA = (0.114, 0.587, 0.299)  # How bright blue, green and red look.
HUE = (-0.35, 1.05, -0.7)  # Red ink counts up and green ink down. Black and blue count for nothing.
RED = 0.4  # The share of a red five's hue that makes a five red. Compression bleeds some away.

LEAST_SCORE = 0.72  # A tile is sure with at least this correlation,
LEAST_LEAD = 0.3  # and this lead over every rival,
FOREIGN_LEAD = 0.62  # or this, if the art is unlike the set's or there is something on the tile.
FAMILIAR = (0.89, 0.95)  # The row's usual correlation, from unlike art to the set's own.
SPOILT = (0.75, 1.1)  # A face's largest local difference, from clean to spoilt. 1 is a stroke of ink.
TURNED = 0.03  # A face is taken to be upside down if it then matches this much better.
MOST_FLAW = 0.5  # With kinds missing from the set, a larger difference than this may be one of them.

# A frame is the part of a template that a face shows: its left, right, top and bottom, from 0 to 1.
FRAMES = np.array(
    [
        (side, 1 - side, top, bottom)
        for side, top, bottom in itertools.product(
            (-0.1, -0.03, 0.04), (-0.38, -0.27, -0.17, -0.08, 0, 0.09), (0.74, 0.82, 0.91, 1, 1.09)
        )
    ]
)


class Match(NamedTuple):
    """The best template for a face, what else it may be, a confidence from 0 to 1, and their correlation."""

    tile: str
    rival: str  # Another tile, or STRANGE.
    confidence: float
    score: float


class TileArt(Protocol):
    """What matching needs of a `TileSet`."""

    name: str
    pictures: dict[str, np.ndarray]

    @property
    def missing(self) -> list[str]: ...

    def picture(self, tile: str, width: int | None = None) -> np.ndarray: ...

    def __hash__(self) -> int: ...


def to_ink(picture: np.ndarray) -> np.ndarray:
    """How dark, and how red or green, each pixel is against the paper around it: `[row, column, 2]`.

    Closing a picture with a brush nearly as large as a face wipes out the ink and leaves the paper, with its
    shade, tint and shine. Dividing by that takes all three away.
    """
    brush = np.ones((FACE_HEIGHT - 11, FACE_WIDTH - 7), np.uint8)
    paper = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, brush)
    covered = cv2.subtract(paper, picture) / (paper + np.float32(8))
    ink = cv2.transform(covered, np.array([LUMA, HUE], np.float32))
    return cv2.GaussianBlur(ink, (5, 5), 0.8)


def to_vectors(inks: np.ndarray) -> np.ndarray:
    """Inks as rows of length 1, so that the product of two is their correlation.

    A blank face has no pattern to scale up. One extra, constant number gives it a direction of its own.
    """
    count = len(inks)
    area = inks[0, ..., 0].size
    vectors = np.empty((count, area + area // 4 + 1), np.float32)
    dark = vectors[:, :area]
    dark[:] = inks[..., 0].reshape(count, area)
    dark -= dark.sum(axis=1, keepdims=True) / area
    vectors[:, area:-1] = 2 * inks[:, ::2, ::2, 1].reshape(count, -1)  # Hue has less detail, as in a JPEG.
    vectors[:, -1] = FAINT * area**0.5
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]


def face_windows(image: np.ndarray, faces: Sequence[Face]) -> np.ndarray:
    """Each face's ink, in each place where it may be: `[face, place, row, column, 2]`."""
    size = (FACE_WIDTH + 2 * SLACK, FACE_HEIGHT + 2 * SLACK)
    margin = (size[0] / FACE_WIDTH, size[1] / FACE_HEIGHT)
    inks = np.stack([to_ink(face.cut(image, size, margin))[INSET:-INSET, INSET:-INSET] for face in faces])
    windows = sliding_window_view(inks, (HEIGHT, WIDTH, 2), axis=(1, 2, 3))
    return windows.reshape(len(inks), -1, HEIGHT, WIDTH, 2)


def upside_down(windows: np.ndarray) -> np.ndarray:
    """Windows as they would be if the face made a half turn."""
    return windows[..., ::-1, ::-1, ::-1, :]


def match_faces(
    image: np.ndarray, faces: Sequence[Face], sets: Sequence[TileArt]
) -> tuple[TileArt, list[Match]]:
    """Whichever of the sets fits these faces best, and the tile that each face shows by it."""
    windows = face_windows(image, faces)
    middle = windows.shape[1] // 2
    samples = windows[:, middle]
    art = max(sets, key=lambda each: templates_of(each).glance(samples)[0] if sets[1:] else 0)
    templates = templates_of(art)
    # Pictures that the reader cut itself are faces already, and fit best just as they are.
    framings = [templates.framed(templates.fit(samples)), templates.whole]
    inks = max(framings, key=lambda each: (to_vectors(samples) @ to_vectors(each).T).max(axis=1).mean())
    coloured = to_vectors(inks)
    grey = to_vectors(inks * np.array([1, 0], np.float32))

    turned = upside_down(windows)
    gains = [(to_vectors(each[:, middle]) @ coloured.T).max(axis=1) for each in (windows, turned)]
    windows = np.where((gains[1] > gains[0] + TURNED)[:, None, None, None, None], turned, windows)

    # A face with no colour may have been greyed, so it meets the templates without theirs.
    versions = [grey if np.abs(window[middle, ..., 1]).max() < FAINT else coloured for window in windows]
    vectors = [to_vectors(window) for window in windows]
    best_scores = [(each @ version.T).max() for each, version in zip(vectors, versions, strict=True)]
    familiar = float(np.interp(np.median(best_scores), FAMILIAR, (0, 1)))
    return art, [
        _match(window, each, version, inks, templates, familiar)
        for window, each, version in zip(windows, vectors, versions, strict=True)
    ]


def _match(
    window: np.ndarray,
    face: np.ndarray,
    vectors: np.ndarray,
    inks: np.ndarray,
    templates: "Templates",
    familiar: float,
) -> Match:
    """One face, as a `window` and as vectors, against the templates as `inks` and as `vectors`."""
    score = face @ vectors.T  # [place, tile]
    by_kind: dict[str, int] = {}  # A five stands once, red or plain, and its hue is judged below.
    for each in np.argsort(-score.max(axis=0)):
        by_kind.setdefault(plain_tile(templates.names[each]), each)
    kinds = list(by_kind)
    likely = list(by_kind.values())[:5]
    places = score[:, likely].argmax(axis=0)
    errors = (face[places] - vectors[likely]) ** 2
    lead = leads(vectors[likely], errors)
    winner = int(lead.min(axis=1).argmax())
    tile = kinds[winner]
    rival = kinds[lead[winner].argmin()]
    margin = lead[winner].min()
    best = score[places[winner], likely[winner]]
    pair = [tile, tile.replace("5", "0")]
    if tile in ("5m", "5p", "5s"):
        is_red = tile not in templates.names  # The set may have been shown only the red one.
        if not is_red:
            redness = _redness(window[places[winner]], *inks[[templates.names.index(each) for each in pair]])
            is_red = redness > 0
            if abs(redness) < margin:
                rival = pair[not is_red]
                margin = abs(redness)
        tile = pair[is_red]
        chosen = templates.names.index(tile)
        best = score[:, chosen].max()
        errors[winner] = (face[score[:, chosen].argmax()] - vectors[chosen]) ** 2

    patchy = cv2.blur(errors[winner, : HEIGHT * WIDTH].reshape(HEIGHT, WIDTH), (5, 3))
    flaw = np.sqrt(patchy.max() * HEIGHT * WIDTH) / 2
    trust = min(familiar, np.interp(flaw, SPOILT, (1, 0)))
    needed = np.interp(trust, (0, 1), (FOREIGN_LEAD, LEAST_LEAD))
    clear = np.interp(margin, (0, needed, 1), (0, SURE, 1))
    close = np.interp(best, (0, LEAST_SCORE, 1), (0, SURE, 1))
    if templates.missing:
        close = min(close, np.interp(flaw, (0, MOST_FLAW, 1), (1, SURE, 0)))
    return Match(tile, rival if clear < close else STRANGE, float(min(clear, close)), float(best))


def _redness(ink: np.ndarray, plain: np.ndarray, red: np.ndarray) -> float:
    """From -1 to 1. Fives are told apart by hue alone, where a plain one is not red. Shapes would mislead."""
    where = np.maximum(plain[..., 0] - 2 * np.maximum(plain[..., 1], 0) - 0.1, 0) + 1e-6
    seen, low, high = (
        max(float((where * each[..., 1]).sum() / ((where * each[..., 0]).sum() + 1e-6)), 0)
        for each in (ink, plain, red)
    )
    return float(np.clip((seen - low) / max(high - low, RED) / RED - 1, -1, 1))


def leads(templates: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """How clearly each template beats each other one, from -1 to 1, given its squared errors on a face.

    2m and 3m share most of their ink, so two tiles are compared only where they differ. Something that
    covers that place fits neither of them, and the lead shrinks.
    """
    differences = (templates[:, None] - templates[None]) ** 2
    misfit = (differences @ errors[..., None])[..., 0] + 0.01 / errors.shape[1]
    return (misfit.T - misfit) / (misfit.T + misfit) + np.eye(len(templates))


def _halved(inks: np.ndarray) -> np.ndarray:
    """The darkness alone at half the size, which is enough for a first look."""
    dark = inks[..., 0]
    small = (dark[:, ::2, ::2] + dark[:, 1::2, ::2] + dark[:, ::2, 1::2] + dark[:, 1::2, 1::2]) / 4
    small = small.reshape(len(inks), -1)
    small = small - small.mean(axis=1, keepdims=True)
    return small / np.sqrt((small**2).sum(axis=1, keepdims=True) + FAINT**2 * small.shape[1])


class Templates:
    """A tile set made ready for matching."""

    def __init__(self, tiles: TileArt) -> None:
        self.names = [tile for tile in TILES if {tile, plain_tile(tile)} & set(tiles.pictures)]
        self.missing = tiles.missing
        pictures = [tiles.picture(tile, 2 * FACE_WIDTH) for tile in self.names]
        faces = [box.cut(picture) for box, picture in zip(_face_boxes(pictures), pictures, strict=True)]
        self.inks = np.stack([to_ink(resize(face, FACE_WIDTH, FACE_HEIGHT)) for face in faces])
        whole = [to_ink(resize(picture, FACE_WIDTH, FACE_HEIGHT)) for picture in pictures]
        self.whole = np.stack(whole)[:, INSET:-INSET, INSET:-INSET]
        self._inked = [
            index for index, tile in enumerate(self.names) if tile in tiles.pictures and tile != BLANK
        ]
        sketches = np.concatenate([_halved(self.framed(frame, self._inked)) for frame in FRAMES])
        self._sketches = np.ascontiguousarray(sketches.T)

    def framed(self, frame: np.ndarray, chosen: list[int] | slice = slice(None)) -> np.ndarray:
        """The templates as a face with this frame would show them."""
        left, right, top, bottom = frame
        down = _stretcher(top, bottom, FACE_HEIGHT)
        across = _stretcher(left, right, FACE_WIDTH)
        return _stretched(self.inks[chosen], down, across)

    def glance(self, inks: np.ndarray) -> tuple[float, np.ndarray]:
        """How like this set some faces of one row are, and the frame that suits them best, roughly."""
        each = (_halved(inks) @ self._sketches).reshape(len(inks), len(FRAMES), -1).max(axis=2)
        scores = each.max(axis=0) if len(inks) == 2 else each.mean(axis=0)  # One of two may be spoilt.
        return float(scores.max()), FRAMES[scores.argmax()]

    def fit(self, inks: np.ndarray) -> np.ndarray:
        """The frame that suits these faces: the best at a glance, nudged while they match better."""
        faces = to_vectors(inks)
        frame = self.glance(inks)[1]
        likely = np.unique(np.argsort(faces @ to_vectors(self.framed(frame)).T)[:, -1:]).tolist()

        def likeness(frame: np.ndarray) -> float:
            return float((faces @ to_vectors(self.framed(frame, likely)).T).max(axis=1).mean())

        best = likeness(frame)
        for step in (0.03, 0.012):
            for nudge in step * np.array([(1, -1, 0, 0), (1, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)]):
                for sign in (1, -1):
                    before = best
                    while (score := likeness(frame + sign * nudge)) > best + 1e-4:
                        best = score
                        frame = frame + sign * nudge
                    if best > before:
                        break
        return frame


@functools.lru_cache(maxsize=16)
def templates_of(tiles: TileArt) -> Templates:
    """A set's templates, made once."""
    return Templates(tiles)


def _stretched(inks: np.ndarray, down: np.ndarray, across: np.ndarray) -> np.ndarray:
    return (down @ np.ascontiguousarray(inks.transpose(0, 3, 1, 2)) @ across.T).transpose(0, 2, 3, 1)


@functools.lru_cache(maxsize=1024)
def _stretcher(start: float, end: float, size: int) -> np.ndarray:
    """A matrix that resamples `size` pixels between these two shares of their length, less the inset."""
    places = start * size + (end - start) * (np.arange(INSET, size - INSET) + 0.5) - 0.5
    return np.maximum(1 - np.abs(places[:, None] - np.arange(size)), 0).astype(np.float32)


def _face_boxes(pictures: list[np.ndarray]) -> list[Box]:
    """Each picture's face, inside whatever border it has. An odd one out is cut as the others are."""
    shares = []
    shapes = [(picture.shape[1], picture.shape[0]) * 2 for picture in pictures]
    for picture, shape in zip(pictures, shapes, strict=True):
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        paper = (grey > 0.85 * cv2.dilate(grey, np.ones((5, 5), np.uint8))) & (grey > grey.max() / 2)
        patches = cv2.connectedComponentsWithStats(paper.astype(np.uint8), connectivity=4)[2][1:]
        large = [patch for patch in patches if (patch[2:4] / shape[:2]).min() > 0.55]
        large = [patch[:4] for patch in large if patch[4] > 0.2 * patch[2] * patch[3]]  # Not a thin frame.
        shares.append(min(large, key=lambda box: box[2]) / shape if large else np.array([0, 0, 1, 1]))
    boxes = np.multiply(shares, shapes)
    aspects = boxes[:, 2] / boxes[:, 3]
    odd = np.abs(aspects / np.median(aspects) - 1) > 0.05
    boxes[odd] = (np.median(shares, axis=0) * shapes)[odd]
    return [Box(*box) for box in np.rint(boxes).astype(int).tolist()]
