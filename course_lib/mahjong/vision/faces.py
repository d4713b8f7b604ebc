"""Find: every tile that lies face up in a picture, by a network that draws a heat map of their centres.

A place or a direction in a picture is one complex number, x + yj. So `abs` gives a length, multiplying by 1j
makes a quarter turn clockwise, and dividing by a direction turns that direction to point right.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from course_lib.mahjong.vision import layers
from course_lib.mahjong.vision.images import Box, resize

STRIDE = 8  # Pixels to each cell of the heat map.
USUAL = 24  # The finder gives a face's size as the logarithm of its ratio to this.
COMFORTABLE = (19, 46)  # If the largest faces are smaller or larger than this, it looks again,
BEST_SIZE = 32  # with the picture resized to make them this size.
SHAPELY = (0.92, 1.85)  # It also looks again if their height over their width is outside these,
TALLNESS = 1.35  # with the picture stretched to make it this.
WORKING_PIXELS = 640 * 360  # A whole screen's tiles are comfortable at this size,
LONGEST_SIDE = 720  # and so are those of a strip of this length that shows only the hand.
CLOSEST = 2.2  # A second look magnifies no more than this, since time goes with its square.
FAINT, STRONG = 0.2, 0.5  # The least heat of a peak, and the heat from which it is surely a tile.
SAME_FACE = 0.55  # Peaks nearer than this share of a face's width or height belong to one face.
MOST_FACES = 300  # There are 144 tiles.


class Face(NamedTuple):
    """The front of a tile, as a parallelogram, and the heat of its peak.

    `across` runs from the tile's own left edge to its right edge, and `down` from its top to its foot.
    """

    centre: complex
    across: complex
    down: complex
    heat: float = 1

    @classmethod
    def in_box(cls, box: Box) -> "Face":
        """An upright face that fills a box."""
        return cls(complex(box.x + box.width / 2, box.y + box.height / 2), box.width, box.height * 1j)

    @property
    def size(self) -> float:
        """The square root of its area, which is the same whichever way the tile lies."""
        return abs((self.down * self.across.conjugate()).imag) ** 0.5

    @property
    def corners(self) -> list[complex]:
        """Clockwise from the tile's own top left."""
        signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        return [self.centre + (right * self.across + low * self.down) / 2 for right, low in signs]

    @property
    def box(self) -> Box:
        """The upright rectangle through the middles of its edges, in whole pixels."""
        width = max(abs(self.across.real), abs(self.down.real))
        height = max(abs(self.across.imag), abs(self.down.imag))
        left = max(round(self.centre.real - width / 2), 0)
        top = max(round(self.centre.imag - height / 2), 0)
        return Box(left, top, max(round(width), 1), max(round(height), 1))

    def turned(self, quarters: int) -> "Face":
        """The same parallelogram, for a tile that lies so many quarter turns further clockwise."""
        across, down = self.across, self.down
        for _ in range(quarters % 4):
            across, down = down, -across
        return Face(self.centre, across, down, self.heat)

    def paper(self, image: np.ndarray) -> np.ndarray:
        """Its colour where it has no ink."""
        step = max(round(self.size / 28), 1)
        pixels = self.box.cut(image)[::step, ::step].reshape(-1, 3)
        if len(pixels) < 25:
            return np.zeros(3)
        by_brightness = np.argsort(pixels @ np.ones(3, np.float32))
        # The brightest fifth, but for the very brightest, which may be a shine.
        return pixels[by_brightness[-len(pixels) // 5 : -len(pixels) // 25]].mean(axis=0)

    def cut(
        self, image: np.ndarray, size: tuple[int, int], margin: tuple[float, float] = (1, 1)
    ) -> np.ndarray:
        """The face stood upright, at this width and height. A `margin` above 1 takes in more around it."""
        across = self.across * margin[0]
        down = self.down * margin[1]
        finer = min(math.ceil(abs(across) / size[0] - 0.3) or 1, 6)  # Sampled finely, then averaged.
        columns = finer * size[0]
        rows = finer * size[1]
        right = across / columns
        below = down / rows
        first = self.centre - (across + down - right - below) / 2 - (0.5 + 0.5j)
        matrix = np.array([[right.real, below.real, first.real], [right.imag, below.imag, first.imag]])
        crop = cv2.warpAffine(image, matrix, (columns, rows), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return cv2.resize(crop, size, interpolation=cv2.INTER_AREA)


def encode_shapes(across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Each face's shape as the seven numbers that the finder learns: size, stretch, slant and axis.

    A network that cannot tell whether a tile stands or lies must still give its outline. So only the last two
    numbers change when a tile makes a quarter turn, and none when it makes a half turn.
    """
    square = (across - 1j * down) / 2  # The top edge of the square that is most like the face.
    rest = (across + 1j * down) / 2
    size = np.abs(square)
    way = square / size
    pairs = np.column_stack([rest * way / size, way**4, way**2])
    return np.column_stack([np.log(size / USUAL), pairs.view(float)])


def decode_shapes(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`across` and `down` from those numbers. Any tile may come out upside down."""
    size = USUAL * np.exp(shapes[:, 0])
    stretch, slant, axis = (shapes[:, 1::2] + 1j * shapes[:, 2::2]).T
    way = np.exp(1j * np.angle(slant) / 4)
    way = np.where((axis / way**2).real < 0, 1j * way, way)
    square = size * way
    rest = size * stretch / way
    return square + rest, 1j * (square - rest)


def softened(pictures: np.ndarray) -> np.ndarray:
    """Pictures of floats as the finder takes them. A square root keeps a dimmed tile's edges strong."""
    return pictures**0.5 / 4 - 2


def find_faces(image: np.ndarray) -> list[Face]:
    """The faces in a picture, hottest first."""
    height, width = image.shape[:2]
    scale = min((WORKING_PIXELS / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height), 1)
    faces = _look(image, scale)
    largest = sorted((face for face in faces if face.heat > STRONG), key=lambda face: -face.size)[:7]
    if not largest:  # Any tiles are too small to have been seen, or too large.
        looks = [_look(image, scale * CLOSEST), _look(image, scale / CLOSEST)]
        return max(looks, key=lambda found: sum(face.heat for face in found))
    size = scale * largest[:2][-1].size  # The very largest may be a mistake.
    stretch = _stretch(largest)
    if COMFORTABLE[0] < size < COMFORTABLE[1] and stretch == 1:
        return faces
    return _look(image, scale * min(BEST_SIZE / size, CLOSEST), stretch)


def _stretch(faces: list[Face]) -> float:
    """How many times too tall the picture is, to judge by these faces, or 1 if they are near enough."""
    tallness = float(np.median([face.box.height / face.box.width for face in faces]))
    centres = np.array([face.centre for face in faces])
    # A flattened tile seems to lie on its side, so it is the row that shows which way is up.
    is_level = np.ptp(centres.real) > 4 * np.ptp(centres.imag)
    if SHAPELY[0] < tallness < SHAPELY[1] or not is_level:
        return 1
    return float(np.clip(tallness / TALLNESS, 0.5, 2))


def _look(image: np.ndarray, scale: float, stretch: float = 1) -> list[Face]:
    height, width = image.shape[:2]
    columns = max(round(scale * stretch**0.5 * width / STRIDE), 1)
    rows = max(round(scale / stretch**0.5 * height / STRIDE), 1)
    small = resize(image, STRIDE * columns, STRIDE * rows).astype(np.float32)
    cells = layers.run("finder", softened(small)[None])[0]
    heats, centres, shapes = _peaks(cells)
    parts = np.array([centres, *decode_shapes(shapes)])
    parts = parts.real * width / small.shape[1] + 1j * parts.imag * height / small.shape[0]
    return list(map(Face, *parts.tolist(), heats.tolist()))


def _peaks(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each face's heat, centre and shape. The cells that point at one face vote on them."""
    heat = (1 + np.tanh(cells[..., 0] / 2)) / 2  # The logistic function, which cannot overflow this way.
    rows, columns = np.nonzero(heat > FAINT)
    hottest = np.argsort(-heat[rows, columns])[: 9 * MOST_FACES]
    rows = rows[hottest]
    columns = columns[hottest]
    warm = cells[rows, columns].astype(float)
    heats = heat[rows, columns]
    centres = STRIDE * (columns + 0.5 + warm[:, 1] + 1j * (rows + 0.5 + warm[:, 2]))
    across, down = decode_shapes(warm[:, 3:])

    peaks: list[int] = []
    votes = []
    free = np.ones(len(warm), bool)
    while free.any() and len(peaks) < MOST_FACES:
        peak = int(free.argmax())
        far = distances(centres, Face(centres[peak], across[peak], down[peak]))
        peaks.append(peak)
        votes.append(free * (far < SAME_FACE / 4) * heats**2)
        free &= far > SAME_FACE
    shares = np.reshape(votes, (len(peaks), len(warm)))
    shares /= shares.sum(axis=1, keepdims=True)
    return heats[peaks], shares @ centres, shares @ warm[:, 3:]


def on_face(places: np.ndarray, face: Face) -> tuple[np.ndarray, np.ndarray]:
    """How far across and how far down from a face's centre each place is, in its widths and heights."""
    ways = places - face.centre
    area = (face.down * face.across.conjugate()).imag
    return -(ways * face.down.conjugate()).imag / area, (ways * face.across.conjugate()).imag / area


def distances(places: np.ndarray, face: Face) -> np.ndarray:
    """How far each place is from a face's centre. Its edge is at 0.5, and its neighbours' centres at 1."""
    across, down = on_face(places, face)
    return np.maximum(np.abs(across), np.abs(down))


def around(faces: list[Face]) -> Face:
    """The least face that holds these, with the slant of the first, and standing on its shorter edge."""
    first = faces[0]
    right, low = on_face(np.ravel([face.corners for face in faces]), first)
    middle = first.across * (right.min() + right.max()) / 2 + first.down * (low.min() + low.max()) / 2
    across = complex(first.across * np.ptp(right))
    down = complex(first.down * np.ptp(low))
    whole = Face(complex(first.centre + middle), across, down, first.heat)
    return whole.turned(1) if abs(across) > abs(down) else whole
