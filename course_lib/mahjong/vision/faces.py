"""The reader's first step: patches of a screenshot that have the shape of a tile's face."""

from typing import NamedTuple

import cv2
import numpy as np

from course_lib.mahjong.vision.images import Box, resize

SMALLEST = 12  # Pixels across, in the reduced picture. A narrower face is not worth reading.
UPRIGHT = (0.4, 0.97)  # Width over height. A tile cut off by the window's edge is nearly square.
MOST_FACES = 250
LUMA = np.array([0.114, 0.587, 0.299], np.float32)  # How bright blue, green and red look.


class Face(NamedTuple):
    """A patch, the colour of the *paper* that its ink lies on, whether it has ink, and a rim free of ink."""

    box: Box
    paper: np.ndarray
    inked: bool
    rimmed: bool

    @property
    def upright(self) -> bool:
        """Whether it is taller than it is wide."""
        return self.box.width < UPRIGHT[1] * self.box.height

    @property
    def size(self) -> int:
        """The width of the tile, whichever way it lies."""
        return min(self.box.width, self.box.height)


def paper_mask(grey: np.ndarray, contrast: float = 0.8) -> np.ndarray:
    """Pixels nearly as bright as the brightest near them. Ink, and the seams between tiles, are not.

    No fixed level of brightness is involved, so a greyed tile or a dimmed screen gives the same mask.
    """
    brightest = cv2.dilate(grey, np.ones((5, 5), np.uint8))
    return cv2.compare(grey, cv2.convertScaleAbs(brightest, alpha=contrast, beta=5), cv2.CMP_GT)


def without_pages(mask: np.ndarray, grey: np.ndarray, longest: int) -> np.ndarray:
    """The mask less its long bright runs. Tiles cut off by a window's edge would merge with a page below."""
    bright = cv2.bitwise_and(mask, cv2.threshold(grey, 0.7 * grey[::4, ::4].max(), 255, cv2.THRESH_BINARY)[1])
    blocks = cv2.erode(bright, np.ones((1, 8), np.uint8))[:, ::8]
    runs = cv2.morphologyEx(
        blocks, cv2.MORPH_OPEN, np.ones((1, longest // 16 * 2 + 1), np.uint8), borderValue=0
    )
    if not cv2.countNonZero(runs):
        return mask
    return cv2.subtract(mask, cv2.resize(runs, mask.shape[::-1], interpolation=cv2.INTER_NEAREST))


def patches(mask: np.ndarray) -> list[Box]:
    """The connected patches of paper that could be a tile, or several run together, largest first."""
    stats = cv2.connectedComponentsWithStats(mask, connectivity=4)[2][1:]
    w, h, area = stats[:, 2:].T
    stats = stats[(np.minimum(w, h) >= SMALLEST) & (area > 0.2 * w * h) & (w > UPRIGHT[0] * h) & (w < 14 * h)]
    return sorted((Box(*box) for box in stats[:, :4].tolist()), key=lambda box: -min(box.width, box.height))


def examine(image: np.ndarray, boxes: list[Box]) -> list[Face]:
    """The faces in these boxes, less those too dark or too colourful for a tile, even a tinted one."""
    x, y, width, height = np.reshape(boxes, (-1, 4)).T[..., None]
    grid = (np.arange(13) + 0.5) / 13  # A sample of 13 by 13 pixels from each box is plenty.
    rows = np.clip((y + height * grid).astype(int), 0, len(image) - 1)
    columns = np.clip((x + width * grid).astype(int), 0, image.shape[1] - 1)
    pixels = image[rows[:, :, None], columns[:, None]].reshape(-1, 13 * 13, 3).astype(np.float32)
    levels = pixels @ LUMA
    order, each = levels.argsort(axis=1), np.arange(len(boxes))
    ink, paper = pixels[each, order[:, 5]], pixels[each, order[:, 126]]  # The very brightest may be a glint.
    pale = (paper.min(axis=1) > 0.5 * paper.max(axis=1)) & (paper.max(axis=1) > 45)
    inked = (ink @ LUMA < 0.72 * paper @ LUMA).tolist()
    sides = levels.reshape(-1, 13, 13)[:, :, ::12]
    rimmed = ((sides > 0.72 * (paper @ LUMA)[:, None, None]).mean(axis=(1, 2)) > 0.6).tolist()
    return [Face(boxes[index], paper[index], inked[index], rimmed[index]) for index in np.flatnonzero(pale)]


def find_faces(
    image: np.ndarray, shrink: int = 1, contrast: float = 0.8, page: float | None = 1
) -> list[Face]:
    """The largest faces, upright or not. They are looked for in a picture `shrink` times smaller.

    Paper that runs on for `page` times the picture's height is no tile.
    """
    height, width = len(image) // shrink, image.shape[1] // shrink
    if min(height, width) < SMALLEST:
        return []
    blue, green, red = cv2.split(resize(image[: height * shrink, : width * shrink], width, height))
    grey = cv2.min(cv2.min(blue, green), red)  # Only pale things are bright in all three: not a bright cloth.
    mask = paper_mask(grey, contrast)
    boxes = patches(without_pages(mask, grey, int(page * height)) if page else mask)[: 4 * MOST_FACES]
    boxes = [Box(shrink * x, shrink * y, shrink * w, shrink * h) for x, y, w, h in boxes]
    return examine(image, boxes)[:MOST_FACES]


def mended(image: np.ndarray, faces: list[Face]) -> list[Face]:
    """The faces that text has cut in two: short pieces of one width, the one close above the other."""
    flat = [face.box for face in faces if face.box.width >= max(face.box.height / 1.25, 2 * SMALLEST)]
    boxes = [
        Box(top.x, top.y, top.width, foot.bottom - top.y)
        for top in flat
        for foot in flat
        if 0.04 < (foot.y - top.bottom) / top.width < 0.4
        and abs(foot.x - top.x) + abs(foot.right - top.right) < 0.1 * top.width
        and foot.bottom - top.y < top.width / UPRIGHT[0]
    ]
    return [face for face in examine(image, boxes) if face.upright]


def split(image: np.ndarray, face: Face, faces: list[Face]) -> list[Face]:
    """Tiles with faint seams make one long face. It is cut into equal parts, through the least ink."""
    x, y, width, height = face.box
    if not face.inked or width < 1.8 * height:
        return []
    if any(0.4 * height < other.box.height < height and other.box.overlap(face.box) == 1 for other in faces):
        return []  # A pale cloth or a panel, with tiles on it.
    grey = cv2.cvtColor(face.box.cut(image)[height // 6 : -height // 12], cv2.COLOR_BGR2GRAY)
    ink = (grey < 0.6 * face.paper @ LUMA).mean(axis=0)
    cuts = [np.linspace(0, width, count + 1).astype(int) for count in range(3, 15)]
    cuts = [edges for edges in cuts if UPRIGHT[0] < edges[1] / height < UPRIGHT[1]]
    if not cuts:
        return []
    edges = min(
        cuts, key=lambda edges: ink[edges[1:-1]].mean() + 0.05 * abs(edges[1] / height - 0.7)
    ).tolist()
    if ink[edges[1:-1]].mean() > 0.25:
        return []
    return examine(image, [Box(x + left, y, edges[1], height) for left in edges[:-1]])


def same_paper(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two colours could be one paper, in more light or less."""
    ratios = (a / np.maximum(b, 1)).tolist()
    return min(ratios) > 0.8 * max(ratios) and 0.3 < max(ratios) < 3


def group_rows(faces: list[Face]) -> list[list[Face]]:
    """Upright faces of one size that stand side by side, each row from left to right."""
    # Cut off by a window's edge, tiles may be square. So may tiles on their sides, but not in a long row.
    square = [face for face in faces if not face.upright and face.box.width < 1.15 * face.box.height]
    return _chains([face for face in faces if face.upright]) + [
        row for row in _chains(square) if len(row) > 6
    ]


def _chains(faces: list[Face]) -> list[list[Face]]:
    rows: list[list[Face]] = []
    for face in sorted(faces, key=lambda face: face.box.x):
        row = next((row for row in rows if follows(row[-1].box, face.box)), None)
        if row is None:
            rows.append([face])
        else:
            row.append(face)
    return rows


def follows(left: Box, right: Box) -> bool:
    """Whether two faces belong to one row. One may be raised, and up to three between them may be missed."""
    return (
        0.8 * left.width < right.x - left.x < 4.6 * left.width
        and abs(right.bottom - left.bottom) < 0.5 * left.height
        and abs(right.width - left.width) < 0.12 * max(left.width, right.width)
        and abs(right.height - left.height) < 0.22 * max(left.height, right.height)
    )
