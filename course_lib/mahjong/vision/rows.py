"""Group: tiles that stand side by side make a row. It may run at any angle, be ragged, or have gaps."""

import functools
import itertools
import statistics
from collections.abc import Iterable, Sequence

import numpy as np

from course_lib.mahjong.vision.faces import Face, on_face
from course_lib.mahjong.vision.naming import Named

ALIKE = 1.17  # Tiles of one row differ in size by less than this. A client's melds are smaller by more.
ALIKE_IF_TOUCHING = 1.4  # The finder may misjudge a tile that has words on it, or that a window cuts off.
TOUCHING = 1.5  # In tiles, from one centre to the next, as is the next.
LONGEST_STEP = 4.6  # Three tiles between two may be missing.
RAISED = 0.55  # In heights. A tile under the mouse, or in a ragged row, stands off its neighbour's line.
APART = 0.25  # In widths. A gap larger than this is more than a ragged row's,
APART_IF_RULED = 0.15  # and so is this in a row that a client has drawn.
DRAWN = 0.04  # In widths. Clients leave more than this before a drawn tile, and the finder errs by less.
# A tile on its side is about 1.8 times as wide for its height as its neighbours. If the networks see it lie,
# the first of these confirms that. If not, it takes the second.
WIDER, MUCH_WIDER = 1.25, 1.6
VERTICAL = 0.04  # A row that moves less than this to the right for each step has no left end.


class Row:
    """Tiles in order, in a row that runs roughly in the direction `way`.

    `faces` are theirs, each turned so that `across` runs along the row. `usual` is its typical upright face.
    """

    def __init__(self, tiles: Sequence[Named], way: complex) -> None:
        self.tiles = list(tiles)
        self.turns = [_turns_towards(tile.face, way) for tile in tiles]
        self.faces = [tile.face.turned(turn) for tile, turn in zip(tiles, self.turns, strict=True)]
        self.sideways = _sideways(self.faces, self.turns)

        upright = [face for face, lies in zip(self.faces, self.sideways, strict=True) if not lies]
        upright = upright or self.faces
        across = median_of(face.across for face in upright)
        # Distant tiles give the direction best, and the median takes no notice of a raised one.
        steps = [far.centre - near.centre for near, far in zip(upright, upright[3:], strict=False)]
        way = median_of(step / abs(step) for step in steps) if len(steps) > 2 else across
        self.way = way / abs(way)
        centre = median_of(face.centre / self.way for face in upright) * self.way
        self.usual = Face(centre, self.way * abs(across), median_of(face.down for face in upright))
        self.size = self.usual.size

    def __len__(self) -> int:
        return len(self.tiles)

    def part(self, start: int, end: int) -> "Row":
        """The row from one place up to another."""
        return self if (start, end) == (0, len(self)) else Row(self.tiles[start:end], self.way)

    def locate(self, tiles: Sequence[Named]) -> tuple[np.ndarray, np.ndarray]:
        """How far along the row and how far below its line each tile is, in its widths and heights."""
        return on_face(np.array([tile.face.centre for tile in tiles], complex), self.usual)

    @property
    def inverted(self) -> bool:
        """Whether the art on its tiles is upside down, and not just on one or two."""
        turns = [turn for tile, turn in zip(self.tiles, self.turns, strict=True) if tile.shows_top]
        return turns.count(2) > turns.count(0) + 2

    @property
    def even_faces(self) -> list[Face]:
        """Each tile's face, the right way up, and shaped as those around it are, less the finder's errors."""
        faces = []
        for place, face in enumerate(self.faces):
            around = range(max(place - 3, 0), min(place + 4, len(self)))
            near = [self.faces[each] for each in around if self.sideways[each] == self.sideways[place]]
            across = median_of(each.across for each in near)
            down = median_of(each.down for each in near)
            faces.append(Face(face.centre, across, down).turned(-self.turns[place]))
        return faces

    @functools.cached_property
    def gaps(self) -> list[float]:
        """How much further than is usual each tile stands from the one before, in tiles."""
        along = self.locate(self.tiles)[0]
        widths = np.array([abs(face.across) for face in self.faces]) / abs(self.usual.across)
        upright = ~np.array(self.sideways)
        even = np.ones(len(self))
        if upright.sum() > 4 and not self.is_ruled:  # In a photograph, tiles grow towards the camera.
            even = np.polyval(np.polyfit(along[upright], widths[upright], 1), along)
        widths = np.where(upright, even, widths)
        spaces = (np.diff(along) - (widths[1:] + widths[:-1]) / 2) / ((even[1:] + even[:-1]) / 2)
        usual = np.sort(spaces[:-1])[(len(spaces) - 2) // 2] if len(spaces) > 2 else 0.06  # A seam.
        return ((spaces - usual) / (1 + usual)).tolist()

    @property
    def apart(self) -> float:
        """The least gap that parts two groups of its tiles."""
        return APART_IF_RULED if self.is_ruled else APART

    @property
    def groups(self) -> list[range]:
        """The places in the row, cut at its gaps."""
        cuts = [place for place, gap in enumerate(self.gaps, 1) if gap > self.apart]
        return [range(start, end) for start, end in itertools.pairwise([0, *cuts, len(self)])]

    @property
    def last_apart(self) -> bool:
        """Whether the last tile stands apart, as one that has just been drawn does."""
        if len(self) < 2 or not self.is_ruled:
            return len(self) > 1 and self.gaps[-1] > 3 * DRAWN
        if len(self) < 7 or max(self.gaps[:-1]) > self.apart or any(self.sideways):
            return self.gaps[-1] > DRAWN
        # A line through all the other tiles says where it should be, better than its neighbour alone does.
        along = self.locate(self.tiles)[0]
        step, first = np.polyfit(range(len(self) - 1), along[:-1], 1)
        return bool((along[-1] - first) / step - (len(self) - 1) > DRAWN)

    @functools.cached_property
    def is_ruled(self) -> bool:
        """Whether it is as level and as even as a client draws it. Few photographs are."""
        off_line = [abs(face.centre.imag - self.usual.centre.imag) / self.size for face in self.faces]
        half = max(len(self) // 2, 1)
        left = statistics.median(face.size for face in self.faces[:half])
        right = statistics.median(face.size for face in self.faces[-half:])
        return statistics.median_low(off_line) < 0.03 and (len(self) < 6 or abs(left / right - 1) < 0.07)


def median_of(ways: Iterable[complex]) -> complex:
    """The median of some places or directions, taken across and down."""
    points = list(ways)
    return complex(statistics.median(p.real for p in points), statistics.median(p.imag for p in points))


def _turns_towards(face: Face, way: complex) -> int:
    """The quarter turns that bring a face's `across` nearest to a direction."""
    across = (face.across / way).real / abs(face.across)
    down = (face.down / way).real / abs(face.down)
    agreement = [across, down, -across, -down]
    return agreement.index(max(agreement))


def _sideways(faces: list[Face], turns: list[int]) -> list[bool]:
    """Which faces of a row lie on their sides. A blank or a circle may only seem to, so shapes count too."""
    seems = [turn % 2 == 1 for turn in turns]
    if 2 * sum(seems) >= len(faces):
        return seems
    shapes = [abs(face.across) / abs(face.down) for face in faces]
    sideways = []
    for place, shape in enumerate(shapes):
        usual = statistics.median_low(shapes[max(place - 3, 0) : place + 4])
        sideways.append(shape / usual > (WIDER if seems[place] else MUCH_WIDER))
    return sideways


def group_rows(tiles: Sequence[Named]) -> list[Row]:
    """Every row in which most tiles stand upright, from left to right."""
    faces = [tile.face for tile in tiles]
    neighbours = _neighbours(faces) if tiles else []
    rows = []
    placed: set[int] = set()
    for start, tile in enumerate(tiles):
        if start in placed:
            continue
        before = _walk(faces, neighbours, start, side=2)
        after = _walk(faces, neighbours, start, side=0)
        line = [*reversed(before), start, *after]
        members = [tiles[index] for index in dict.fromkeys(line)]
        way = members[-1].face.centre - members[0].face.centre if len(members) > 2 else tile.face.across
        upright = [index for index in line if _turns_towards(tiles[index].face, way) % 2 == 0]
        placed.update(upright)
        if 2 * len(upright) >= len(members):
            rows.append(_from_the_left(members, way))
    return rows


def _neighbours(faces: list[Face]) -> list[list[int]]:
    """For each face, the next one on each side, or -1. Sides 0 to 3 are its right, foot, left and top."""
    centres, across, down = np.array([face[:3] for face in faces]).T
    right, below = on_face(centres, Face(centres[:, None], across[:, None], down[:, None]))
    sizes = np.log([face.size for face in faces])
    widths = np.log(np.abs(across))  # Where a window cuts off a row's feet, only the widths agree.
    unlike = np.exp(np.minimum(np.abs(sizes - sizes[:, None]), np.abs(widths - widths[:, None])))
    sides = []
    for ahead, aside in ((right, below), (below, right), (-right, below), (-below, right)):
        alike = unlike < np.where(ahead < TOUCHING, ALIKE_IF_TOUCHING, ALIKE)
        in_line = alike & (ahead > 0.55) & (ahead < LONGEST_STEP) & (np.abs(aside) < RAISED)
        far = np.where(in_line, ahead + 2 * np.abs(aside) + 4 * (unlike - 1), np.inf)
        sides.append(np.where(in_line.any(axis=1), far.argmin(axis=1), -1))
    return np.column_stack(sides).tolist()


def _walk(faces: list[Face], neighbours: list[list[int]], here: int, side: int) -> list[int]:
    """Go straight on from one side of a face, from neighbour to neighbour."""
    path = [here]
    way = faces[here].turned(side).across
    while (here := neighbours[here][side]) >= 0 and here not in path:
        path.append(here)
        side = _turns_towards(faces[here], way)
    return path[1:]


def _from_the_left(tiles: list[Named], way: complex) -> Row:
    """The row from the picture's left, or from its player's if it is vertical or its drawn tile is first."""
    row = Row(tiles, way) if way.real >= 0 else Row(tiles[::-1], -way)
    if row.inverted:
        players = Row(row.tiles[::-1], -row.way)
        if row.way.real < VERTICAL or (players.gaps[-1] > max(2 * DRAWN, *players.gaps[:2])):
            return players
    return row
