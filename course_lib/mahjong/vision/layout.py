"""Whether a row is the hand, judged by what lies around it. Rivers, melds and dialogs are rows too."""

import numpy as np

from course_lib.mahjong.vision.faces import Face, same_paper
from course_lib.mahjong.vision.images import Box

RIVER = 6  # Discards lie in rows of six, so a longer row is no river.


class Layout:
    """A row's boxes, among the other faces of its screenshot."""

    def __init__(self, image: np.ndarray, faces: list[Face], boxes: list[Box], paper: np.ndarray) -> None:
        self.image, self.boxes, self.paper = image, boxes, paper
        self.width, self.height = boxes[len(boxes) // 2][2:]
        top = sorted(box.y for box in boxes)[len(boxes) // 2]
        self.span = Box(boxes[0].x, top, boxes[-1].right - boxes[0].x, self.height)
        self._middles = np.array([box.x + box.width / 2 for box in boxes])
        sized = [face for face in faces if 0.35 < face.size / self.width < 4]
        alike = [face for face in sized if not self._is_own(face.box) and same_paper(face.paper, paper)]
        # A blank face counts if it is as bright as the row or, since that may be greyed, as its melds.
        levels = [
            paper.sum(),
            *[face.paper.sum() for face in alike if face.inked and self._in_line(face)][:1],
        ]
        self.others = [
            face
            for face in alike
            if face.size < 1.3 * self.width
            and (face.inked or any(abs(face.paper.sum() / level - 1) < 0.1 for level in levels))
        ]
        self.larger = [
            face
            for face in alike
            if face.inked and face.rimmed and face.upright and face.size > 1.3 * self.width
        ]
        # A tile on its side is known by its shape or, since a stretched window changes that, by its area.
        self.lying = {
            face.box
            for face in self.others
            if face.inked
            and not face.upright
            and face.size > 0.75 * self.width
            and 1.2 * self.width < face.box.width < 2.2 * face.size
        } | {
            face.box
            for face in alike
            if face.inked
            and face.box.height < 0.85 * self.height
            and abs(face.box.width * face.box.height / (self.width * self.height) - 1) < 0.15
        }
        self.giants = [face for face in faces if face.inked and face.rimmed and face.size > 3 * self.width]
        self.peers = [
            face
            for face in self.others
            if face.inked and face.size > 0.9 * self.width and face.box.width < 2 * face.size
        ]

    @property
    def melds_seen(self) -> bool:
        """Whether tiles that could be this hand's melds lie to its right."""
        return sum(face.box.width for face in self._melds()) >= 0.9 * self._called * self.width

    @property
    def melds_add_up(self) -> bool:
        """Whether those tiles reach far enough to be all of its melds. One meld is over three tiles long."""
        melds = self._melds()
        if not melds:
            return not self._called
        tallest = max(melds, key=lambda face: (face.inked, face.box.height)).box.height
        reach = max(face.box.right for face in melds) - min(face.box.x for face in melds)
        return reach > tallest * self.width / self.height * (2.8 * self._called - 1.3)

    @property
    def melds_counted(self) -> bool:
        """Whether they add up, and there is at least one face for each."""
        return self.melds_add_up and len(self._melds()) >= self._called

    @property
    def plainly_melds(self) -> bool:
        """Whether the faces to the right are melds beyond doubt: smaller, level, and some on their sides."""
        melds = [face for face in self._melds() if face.inked]
        sideways = [face for face in melds if 1.1 < face.box.width / face.size < 2]
        return (
            len(sideways) > 1
            and all(0.45 < face.size / self.width < 1 for face in sideways)
            and max(abs(face.box.bottom - self.span.bottom) for face in sideways) < 0.45 * self.height
            and self.melds_add_up
        )

    @property
    def vouched_for(self) -> bool:
        """Whether even a blank rectangle is a hand: it has such melds, and is as bright as they are."""
        brightest = max((face.paper.sum() for face in self._melds() if face.inked), default=0)
        return self.plainly_melds and self.paper.sum() > 0.9 * brightest

    def could_be_hand(self) -> bool:
        """False for a river, a meld, a dora indicator or the choices in a dialog."""
        count, reach = len(self.boxes), self.width // 3
        steps = np.diff([box.x for box in self.boxes])[:-1]
        tiles_wide = steps / max(steps.min(initial=2 * self.width), 1)
        if np.sum(np.abs(tiles_wide - np.rint(tiles_wide)) > 0.25) > (count > RIVER):
            return False  # In groups, or with tiles on their sides. A hand's holes are whole tiles wide.
        x, y, width, height = self.span
        near = Box(x - reach, y - reach, width + 2 * reach, height + 2 * reach)
        touching = [face for face in self.peers if face.box.overlap(near)]
        if sum(bool(box.overlap(near)) for box in self.lying) > 1:
            return False  # Among melds.
        if count >= 10:
            return True
        if len(self.giants) > 8:
            return False  # Specks of ink on real tiles.
        if len(touching) > (4 if count > RIVER else 0):
            return False  # Packed among its like.
        melds = self._melds()
        if count <= 2 and any(face.inked and face.box.x < near.right + 4 * reach for face in melds):
            return False  # The first of a line of melds. A hand this short stands well clear of its own.
        if melds and self.melds_add_up and np.median([face.size for face in melds]) < 0.88 * self.width:
            return count > 2 or len(self.larger) < 8  # Its smaller melds speak for it.
        rivers = [face for face in self.peers if not face.upright and not self._in_line(face)]
        if len(rivers) > 1 or len(self.larger) > 3:
            return False  # No larger than the discards.
        alone = (
            sum(face.inked for face in self.others) < 4 and self.span.bottom + height > len(self.image) / 2
        )
        return count > RIVER or self.melds_seen or alone

    @property
    def is_table(self) -> bool:
        """Whether the picture shows a table, and not just a hand, cropped or on a plain ground."""
        above = self.image[: max(self.span.y - self.height, 0) : self.width // 2, :: self.width // 2]
        return len(self.image) > 3 * self.height and above.size > 0 and above.std(axis=(0, 1)).max() > 12

    def is_outdone_by(self, row: list[Face]) -> bool:
        """Whether another row has larger tiles, as a hand should."""
        return row[len(row) // 2].box.width > 1.12 * self.width

    def is_above(self, row: list[Face]) -> bool:
        """Whether another row, of tiles not much smaller, lies lower, as a hand should."""
        return row[0].box.y > self.span.bottom and row[0].box.width > 0.6 * self.width

    @property
    def _called(self) -> int:
        return max(4 - len(self.boxes) // 3, 0)

    def _melds(self) -> list[Face]:
        beside = [face for face in self.others if face.box.x > self.span.right and self._in_line(face)]
        # Tiles as large as the row's and all upright are a dialog's choices: a meld has one on its side.
        if all(face.upright for face in beside):
            return [face for face in beside if face.size < 0.85 * self.width]
        return beside

    def _in_line(self, face: Face) -> bool:
        return -0.2 < (face.box.y + face.box.height / 2 - self.span.y) / self.height < 1.2

    def _is_own(self, face: Box) -> bool:
        """Whether a face is one of the row's tiles, a part of one, or several run together."""
        if not face.overlap(self.span):
            return False
        tile = self.boxes[np.abs(self._middles - (face.x + face.width / 2)).argmin()]
        return face.overlap(tile) > 0.8 or tile.overlap(face) > 0.85
