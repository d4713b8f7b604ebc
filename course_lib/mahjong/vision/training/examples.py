"""What the networks study: views with heat maps for the finder, and crops with names for the namer."""

import cmath
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from course_lib.mahjong.notation import TILES, plain_tile
from course_lib.mahjong.vision.faces import STRIDE, Face, distances, encode_shapes, on_face
from course_lib.mahjong.vision.images import resize
from course_lib.mahjong.vision.naming import CROP, MARGIN, NAMES, NOTHING, STRANGE
from course_lib.mahjong.vision.tile_sets import reddened
from course_lib.mahjong.vision.training import art
from course_lib.mahjong.vision.training.photos import Photo
from course_lib.mahjong.vision.training.tables import HEIGHT, WIDTH, Placed, Tabletop

TABLES = 48  # Invented tables in each piece of a round,
ARTISTS = 12  # by so many new artists,
PHOTOS = 24  # and real photographs, which then give about a quarter of the examples.
VIEW = (224, 160)
VIEWS = {"invented": 5, "real": 3}  # Of each picture.
CROPS = {"invented": 3, "real": 4}  # Of each face.
HILL = 0.2  # The standard deviation of a hill in the heat map, as a share of the face.
LABELLED = 1.3  # In faces from a labelled centre. Further off, a photograph may have tiles with no box.
UNKNOWN_TURN = -100  # The label that torch's cross-entropy passes over.
FIVES = ("5m", "5p", "5s")


class Picture(NamedTuple):
    """A picture with its faces and their names. `decoys` are things of a tile's size that are no tiles."""

    image: np.ndarray
    faces: list[Face]
    tiles: list[str]
    kind: str  # "invented" or "real".
    decoys: Sequence[Face] = ()


class Collector(art.Artist):
    """An artist who copies the faces in photographs, so that invented tables have real carving too."""

    def __init__(self, seed: int, photos: list[Picture]) -> None:
        super().__init__(seed)
        self.collection = defaultdict(list)
        for photo in photos:
            for face, tile in zip(photo.faces, photo.tiles, strict=True):
                if face.across.real > abs(face.across.imag):  # Which way a sideways tile lies is not known.
                    self.collection[tile].append((photo.image, face))

    def _ink(self, tile: str) -> np.ndarray:
        found = self.collection[plain_tile(tile) if tile in TILES else STRANGE]
        if not found:
            return super()._ink(tile)
        image, face = found[self.rng.integers(len(found))]
        copy = face.cut(image, (art.WIDTH, art.HEIGHT), (0.9, 0.9))
        copy = reddened(copy) if tile[0] == "0" else copy
        paper = np.maximum(np.percentile(copy, 75, axis=(0, 1)), 1)
        return np.clip(255 * (copy / paper), 0, 255).astype(np.uint8)


class BirdPainter(art.Artist):
    """An artist who draws another bird every time, since no tile varies more from set to set."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed, borrow=list(art.RIMS))
        self.weight = self.rng.uniform(-0.5, 1)
        self.usual_ink = self.ink
        self.ink = self._fresh_ink  # type: ignore[assignment]

    def _fresh_ink(self, tile: str) -> np.ndarray:
        if tile != "1s":
            return self.usual_ink(tile)
        lenders = self.lenders
        self.lenders = {"s": self.rng.choice(list(art.RIMS))} if self.rng.random() < 0.5 else {}
        bird = self._ink(tile)
        self.lenders = lenders
        return bird


class DrillTable(Tabletop):
    """A table that is rich in what the namer learns last: birds, and bamboos that must be counted."""

    kinds = (*Tabletop.kinds, "1s", "1s", "1s", "4s", "4s", "6s")


def draw_piece(seed: Sequence[int], photos: Sequence[Photo], drill: bool = False) -> dict[str, np.ndarray]:
    """Fresh examples for both networks. A `drill` has more of the hardest tiles."""
    rng = np.random.default_rng(seed)
    chosen = [photos[index] for index in rng.integers(len(photos), size=PHOTOS)] if photos else []
    pictures = [Picture(photo.image, photo.faces, photo.tiles, "real") for photo in chosen]
    seeds = rng.integers(10**9, 2 * 10**9, ARTISTS).tolist()  # Lessons and tests use lower seeds.
    artists = [BirdPainter(each) if drill else art.Artist(each, borrow=list(art.RIMS)) for each in seeds]
    for artist in artists[:1] if drill else artists[::3]:
        artist.zigzag = 0.5  # An eight of bamboo in two straight rows is rare, and is taken for a six.
    if pictures:
        artists += [Collector(each, pictures) for each in seeds[:2]]
    for _ in range(TABLES):
        table = DrillTable(rng, artists) if drill else Tabletop(rng, artists)
        faces = [_face_of(each) for each in table.placed]
        decoys = [Face.in_box(box) for box in table.decoys]
        pictures.append(Picture(table.image, faces, [each.tile for each in table.placed], "invented", decoys))

    views = [view_of(picture, rng) for picture in pictures for _ in range(VIEWS[picture.kind])]
    crops = [
        crop for picture in pictures for _ in range(CROPS[picture.kind]) for crop in crops_of(picture, rng)
    ]
    return {
        "finder inputs": np.stack([view for view, _ in views]),
        "finder targets": np.stack([target for _, target in views]),
        "namer inputs": np.stack([crop for crop, _, _ in crops]),
        "namer targets": np.array([(NAMES.index(name), turns) for _, name, turns in crops]),
    }


def _face_of(placed: Placed) -> Face:
    a, b, c, d = (placed.corners @ (1, 1j)).tolist()
    return Face((a + b + c + d) / 4, (b - a + c - d) / 2, (d - a + c - b) / 2).turned(-placed.turns)


def view_of(picture: Picture, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A part of a picture, turned, stretched and mirrored by chance, and its heat map."""
    if picture.kind == "real":
        face = picture.faces[rng.integers(len(picture.faces))]
        zoom = np.exp(rng.uniform(np.log(15), np.log(54))) / face.size
        middle = face.centre + complex(*rng.uniform(-0.4, 0.4, 2) * VIEW) / zoom
    else:
        zoom = 0.5 * np.exp(rng.normal(-0.03, 0.13))
        middle = complex(rng.uniform(0.2, 0.8) * WIDTH, rng.uniform(0.3, 0.7) * HEIGHT)
    degrees = rng.choice([0, rng.normal(0, 6), 90, rng.uniform(0, 360)], p=[0.42, 0.18, 0.06, 0.34])
    turn = cv2.getRotationMatrix2D((0, 0), float(degrees), zoom)[:, :2]
    stretch = np.exp(rng.normal(0, rng.choice([0.03, 0.18])))
    mirror = rng.choice([-1, 1])
    matrix = np.diag([mirror * stretch, 1 / stretch]) @ turn

    def moved(way: complex) -> complex:
        return complex(*(matrix @ (way.real, way.imag)))

    shift = complex(*VIEW) / 2 - moved(middle)
    faces = [
        Face(moved(face.centre) + shift, mirror * moved(face.across), moved(face.down))
        for face in picture.faces
    ]
    # It is drawn at twice its size and halved, as `resize` does. OpenCV counts from a pixel's middle.
    origin = 2 * (shift + moved(0.5 + 0.5j)) - (0.5 + 0.5j)
    double = np.column_stack([2 * matrix, (origin.real, origin.imag)])
    border = [0, 0, 0] if rng.random() < 0.4 else [int(rng.integers(256))] * 3
    view = cv2.warpAffine(picture.image, double, (2 * VIEW[0], 2 * VIEW[1]), borderValue=border)
    return resize(view, *VIEW), heat_map(faces, all_labelled=picture.kind == "invented")


def heat_map(faces: list[Face], all_labelled: bool) -> np.ndarray:
    """For each cell: its heat, the way to the nearest centre, that face's shape, and if all this is known."""
    rows, columns = np.indices((VIEW[1] // STRIDE, VIEW[0] // STRIDE)) + 0.5
    cells = STRIDE * (columns + 1j * rows)
    target = np.zeros((*cells.shape, 11), np.float32)
    target[..., 10] = all_labelled
    if not faces:
        return target
    centres, across, down = np.array([face[:3] for face in faces]).T
    every = Face(centres[:, None, None], across[:, None, None], down[:, None, None])
    right, low = on_face(cells, every)
    far = (right**2 + low**2) / (2 * HILL**2)
    inside = (centres.real >= 0) & (centres.real < VIEW[0]) & (centres.imag >= 0) & (centres.imag < VIEW[1])
    # Every face whose centre is in view has one cell of heat 1.
    heats = np.exp(inside[:, None, None] * far.min(axis=(1, 2), keepdims=True) - far)
    nearest = heats.argmax(axis=0)
    ways = (centres[nearest] - cells) / STRIDE
    target[..., :3] = np.dstack([heats.max(axis=0), ways.real, ways.imag])
    target[..., 3:10] = encode_shapes(across, down)[nearest]
    if not all_labelled:
        target[..., 10] = np.maximum(np.abs(right), np.abs(low)).min(axis=0) < LABELLED
    return target


def crops_of(picture: Picture, rng: np.random.Generator) -> list[tuple[np.ndarray, str, int]]:
    """Each face, cut as sloppily as the finder might, and some things that are no face.

    With each crop come its name, and the quarter turns that would stand it upright.
    """
    real = picture.kind == "real"
    crops = []
    for face, tile in zip(picture.faces, picture.tiles, strict=True):
        if face.size < 26 and rng.random() < 0.4:
            continue
        if rng.random() < 0.13:
            miss = _near_miss(face, picture, rng)
            if miss:
                crops.append((_worn(miss.cut(picture.image, CROP, MARGIN), miss, rng), NOTHING, UNKNOWN_TURN))
            continue
        turns = int(rng.choice(4, p=[0.55, 0.05, 0.35, 0.05]))
        crop = _jolted(face.turned(-turns), rng).cut(picture.image, CROP, MARGIN)
        if real and tile in FIVES and rng.random() < 0.35:  # Few of the photographed sets have red fives.
            crop[4:-4, 3:-3] = reddened(crop[4:-4, 3:-3])
            tile = tile.replace("5", "0")
        crop, tile = _spoilt(_worn(crop, face, rng), tile, rng)
        crops.append((crop, tile, UNKNOWN_TURN if real or tile == STRANGE else turns))

    centres = np.array([face.centre for face in picture.faces])
    for decoy in picture.decoys:
        if (distances(centres, decoy) > 1).all() and rng.random() < 0.5:
            crop = _jolted(decoy.turned(rng.choice([0, 0, 1])), rng).cut(picture.image, CROP, MARGIN)
            crops.append((crop, NOTHING, UNKNOWN_TURN))
    return crops


def _jolted(face: Face, rng: np.random.Generator) -> Face:
    """A face with the errors that the finder makes: usually small, and sometimes not."""
    errors = rng.normal(0, (0.035, 0.04, 0.05, 0.06, 0.04, 0.035)) * (1 if rng.random() < 0.75 else 1.9)
    right, low, wider, taller, spin, shear = errors.tolist()
    return Face(
        face.centre + right * face.across + low * face.down,
        face.across * cmath.exp(wider + 1j * spin),
        face.down * cmath.exp(taller + 1j * (spin + shear)),
    )


def _near_miss(face: Face, picture: Picture, rng: np.random.Generator) -> Face | None:
    """A place between tiles, beside them or far from any, or of the wrong size. None if it hits a tile."""
    reach = rng.choice([0.7, 1.2, 1.2] if picture.kind == "real" else [0.7, 1.5, 4, 4])
    right = rng.uniform(-reach, reach)
    low = rng.uniform(-reach, reach) * rng.choice([0.1, 0.6, 1])
    zoom = rng.choice([1, 1, 1, 1, 1, 0.5, 2])
    centre = face.centre + right * face.across + low * face.down
    miss = _jolted(Face(centre, zoom * face.across, zoom * face.down), rng)
    alike = [other.centre for other in picture.faces if 0.6 < other.size / miss.size < 1.65]
    return None if (distances(np.array(alike), miss) < 0.36).any() else miss


def _worn(crop: np.ndarray, face: Face, rng: np.random.Generator) -> np.ndarray:
    """Now and then, a large face is made as small and as compressed as a discard in a small window."""
    if face.size < 36 or rng.random() > 0.18:
        return crop
    width = int(rng.integers(14, 28))
    small = cv2.resize(crop, (width, round(width * rng.uniform(1.1, 1.5))), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.6:
        packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 90))])[1]
        small = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return cv2.resize(small, CROP)


def _spoilt(crop: np.ndarray, tile: str, rng: np.random.Generator) -> tuple[np.ndarray, str]:
    """Now and then a crop has no colour, is blurred past reading, or is cut off by the picture's edge."""
    chance = rng.random()
    if chance < 0.03 and plain_tile(tile) not in FIVES:
        crop[:] = crop.mean(axis=2, keepdims=True)
    elif 0.03 < chance < 0.045:
        return cv2.GaussianBlur(crop, (0, 0), rng.uniform(3.8, 8)), STRANGE
    elif chance > 0.94:
        lost = rng.uniform(0.05, 0.2) if chance > 0.955 else rng.uniform(0.38, 0.55)
        from_edge = np.rot90(crop, int(rng.integers(4)))
        from_edge[: round(lost * len(from_edge))] = 0
        return crop, tile if lost < 0.3 else STRANGE
    return crop, tile
