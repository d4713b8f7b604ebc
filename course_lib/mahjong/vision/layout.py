"""Whether a row is the hand, judged by what lies around it. Rivers, melds and dialogs are rows of tiles too."""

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
        alike = [face for face in faces if same_paper(face.paper, paper)]
        self.others = [
            face
            for face in alike
            if (face.inked or abs(face.paper.sum() / paper.sum() - 1) < 0.1)
            and 0.35 * self.width < face.size < 1.3 * self.width
            and not (face.box.overlap(self.span) and any(_same_place(face.box, box) for box in boxes))
        ]
        self.larger = [face for face in alike if face.inked and 1.3 < face.size / self.width < 4]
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
        return reach > tallest * self.width / self.height * (2.6 * self._called - 0.6)

    @property
    def vouched_for(self) -> bool:
        """Whether what lies to the right is so plainly four melds that even a blank rectangle is a hand."""
        melds = [face for face in self._melds() if face.inked]
        sideways = [face for face in melds if 1.1 < face.box.width / face.size < 2]
        brightest = max((face.paper.sum() for face in melds), default=0)
        return (
            len(sideways) > 1
            and all(0.45 < face.size / self.width < 1 for face in sideways)
            and max(abs(face.box.bottom - self.span.bottom) for face in sideways) < 0.45 * self.height
            and self.paper.sum() > 0.9 * brightest
            and self.melds_add_up
        )

    def could_be_hand(self) -> bool:
        """False for a river, a meld, a dora indicator or the choices in a dialog."""
        reach = self.width // 3
        near = Box(
            self.span.x - reach, self.span.y - reach, self.span.width + 2 * reach, self.height + 2 * reach
        )
        touching = [face for face in self.peers if face.box.overlap(near)]
        steps = np.diff([box.x for box in self.boxes])[:-1] / self.width
        if len(steps) and np.sum(np.abs(steps / steps.min() - np.rint(steps / steps.min())) > 0.25) > (
            len(self.boxes) > RIVER
        ):
            return False  # In groups, or with tiles on their sides. A hand's holes are whole tiles wide.
        if len(self.boxes) > RIVER:
            sideways = [face for face in touching if face.box.width > 1.2 * self.width and not face.upright]
            return len(sideways) < 2 and len(touching) < RIVER - 1
        rivers = [face for face in self.peers if not face.upright and not self._in_line(face)]
        if touching or len(rivers) > 1 or len(self.larger) > 3:
            return False
        low = self.span.bottom + self.height > len(self.image) / 2
        return self.melds_seen or (low and sum(face.inked for face in self.others) < 4)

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


def _same_place(face: Box, tile: Box) -> bool:
    """Whether a face is this tile, a part of it, or it and its neighbours run together."""
    return face.overlap(tile) > 0.8 or tile.overlap(face) > 0.85
