"""A discard trainer, for a notebook."""

from functools import partial

import ipywidgets as widgets
import numpy as np

from course_lib.arguments import whole_number
from course_lib.display.frame import Frame, row
from course_lib.mahjong.display.pictures import show_tiles
from course_lib.mahjong.fast.hands import Discard, rank_discards, shanten
from course_lib.mahjong.notation import Tiles, parse_hand, tile_name
from course_lib.mahjong.vision.scenes import random_hand
from course_lib.mahjong.vision.tile_sets import TILE_SETS

# A tile is a real button, so it works from the keyboard. Its picture lies over it and lets clicks through.
STYLE = """<style>
.mahjong-tile { position: relative; flex: 0 1 48px; min-width: 0; overflow: visible; margin-top: 8px; }
.mahjong-tile:hover, .mahjong-tile:focus-within { transform: translateY(-5px); }
.mahjong-tile.drawn { margin-left: 14px; }
.mahjong-tile .widget-html { position: relative; pointer-events: none; margin: 0; }
.mahjong-tile img { display: block; }
.course-frame .mahjong-tile .jupyter-button { position: absolute; left: 0; top: 0; margin: 0;
  padding: 0; color: transparent; background: none; }
.mahjong-ranking td, .mahjong-ranking th { padding: 2px 10px; text-align: left; vertical-align: middle; }
.mahjong-ranking img { display: block; }
.mahjong-ranking .chosen { outline: 2px solid #0072B2; }
</style>"""


class DiscardTrainer(Frame):
    """What would you discard? Click a tile, and see how it compares with the others."""

    def __init__(self, hand: Tiles | None = None, seed: int | None = None) -> None:
        super().__init__("What would you discard?")
        self.rng = np.random.default_rng(None if seed is None else whole_number("seed", seed))
        self.asked = self.right = 0
        self.row = widgets.HBox()
        self.verdict = widgets.HTML()
        self.ranking = widgets.HTML()
        whole = {"width": "100%", "height": "100%"}  # Of the tile, however long its name is.
        self.buttons = [self.button("", partial(self.discard, place), layout=whole) for place in range(14)]
        self.faces = [widgets.HTML() for _ in self.buttons]
        self.slots = [
            widgets.Box(pair).add_class("mahjong-tile") for pair in zip(self.buttons, self.faces, strict=True)
        ]
        self.art = widgets.Dropdown(
            options=TILE_SETS,
            value="numbered",
            description="Tiles",
            style={"description_width": "initial"},
            layout={"width": "150px"},
        )
        self.art.observe(self.guard(lambda _: self._draw()), "value")
        self.typed = widgets.Text(placeholder="or type a hand: 123m456p789s11223z", layout={"width": "290px"})
        self.next = self.button("Next hand", self._next, button_style="primary")
        self.fill(
            widgets.HTML(STYLE), self.row, self.verdict, self.ranking, row(self.next, self.typed, self.art)
        )
        self.deal(hand)

    def deal(self, hand: Tiles | None = None) -> None:
        """Ask about this hand, or about a random one that is two tiles or fewer from tenpai."""
        while hand is None:
            dealt = random_hand(int(self.rng.integers(2**31)))
            hand = dealt if 0 <= shanten(dealt) <= 2 else None
        tiles = parse_hand(hand)
        if len(tiles) % 3 != 2:
            raise ValueError(
                f"A player with {len(tiles)} tiles draws before discarding. "
                f"Add the drawn tile, to make {len(tiles) + 1}."
            )
        self.choices = rank_discards(tiles)
        self.hand = tiles
        self.answered = False
        self.complete = shanten(self.hand) < 0
        self.ranking.value = ""
        self.verdict.value = (
            "<b>This hand is complete.</b> It wins as it is, so there is nothing to discard."
            if self.complete
            else "Click the tile that leaves the most ways forward."
        )
        self._draw()

    def discard(self, place: int) -> None:
        """Answer with the tile at this place. Only the first answer to a hand is scored."""
        best = self.choices[0]
        chosen = next(choice for choice in self.choices if choice.tile == self.hand[place])
        right = (chosen.shanten, chosen.acceptance) == (best.shanten, best.acceptance)
        if not self.answered:
            self.asked, self.right, self.answered = self.asked + 1, self.right + right, True
        if right:
            words = f"<b>✓ No discard does better.</b> {_outlook(chosen)}"
        else:
            fault = "steps back from a win" if chosen.shanten > best.shanten else "leaves fewer ways forward"
            words = f"<b>✗ That {fault}.</b> {_outlook(chosen)}<br><b>Better.</b> {_outlook(best)}"
        self.verdict.value = f"{words}<br>Score: {self.right} of {self.asked}."
        shown = self.choices[:4] + [chosen] * (chosen not in self.choices[:4])
        lines = "".join(self._line(choice, choice is chosen) for choice in shown)
        heads = (
            "<tr><th>Discard<th>Tiles from a win<br>(shanten + 1)<th>Helpful draws<br>(acceptance)<th>Which"
        )
        self.ranking.value = f'<table class="mahjong-ranking">{heads}{lines}</table>'

    def _next(self) -> None:
        self.deal(self.typed.value.strip() or None)
        self.typed.value = ""

    def _line(self, choice: Discard, chosen: bool) -> str:
        def picture(tiles: Tiles) -> str:
            return show_tiles(tiles, tiles=self.art.value, width=24).html() if tiles else ""

        cells = [picture(choice.tile), choice.shanten + 1, choice.acceptance, picture(list(choice.accepts))]
        return f'<tr class="{"chosen" * chosen}">' + "".join(f"<td>{cell}" for cell in cells)

    def _draw(self) -> None:
        for tile, button, face, slot in zip(self.hand, self.buttons, self.faces, self.slots, strict=False):
            button.description = button.tooltip = tile_name(tile)
            button.disabled = self.complete
            face.value = show_tiles(tile, tiles=self.art.value, width=48).html()
            slot.remove_class("drawn")
        self.row.children = self.slots[: len(self.hand)]
        self.row.children[-1].add_class("drawn")


def _outlook(choice: Discard) -> str:
    away = "one tile" if choice.shanten == 0 else f"{choice.shanten + 1} tiles"
    return (
        f"Without the {tile_name(choice.tile)} you are {away} from a win, "
        f"and {choice.acceptance or 'none'} of the unseen tiles would help."
    )
