"""The coach at the table: what each move is worth, what the last one cost, and the opponent's tells."""

from html import escape

import ipywidgets as widgets

from course_lib.truco import words
from course_lib.truco.agents import Agent, name_of
from course_lib.truco.exact import coach
from course_lib.truco.view import View

STYLE = """<style>
.truco-coach { font-size: 12px; line-height: 16px; min-height: 80px; overflow-wrap: anywhere; }
.truco-worth { padding: 0 4px; border-radius: 4px; background: #8882; white-space: nowrap; }
.truco-worth.truco-best { background: #009E7344; font-weight: 700; }
.truco-switch label { line-height: 20px; }
</style>"""


class Coach:
    """It knows the opponent's way of playing, and only what the player can see of its cards."""

    def __init__(self, opponent: Agent, on: bool) -> None:
        self.opponent = opponent
        self.switch = widgets.Checkbox(on, description="Coach", indent=False).add_class("truco-switch")
        self.switch.layout = {"width": "auto", "height": "20px", "flex": "0 0 auto"}
        self.advice = widgets.HTML(layout={"margin": "0 2px"})
        self.values: coach.MoveValues | None = None  # Of the moves that the player is choosing from.
        self.given_away = 0.0  # By the moves of this match that the coach saw.
        self.remark = ""

    def review(self, move: str) -> None:
        """Judge the move that the player has just made."""
        self.remark = ""
        if self.values is not None:
            self.remark = self.values.review(move)
            self.given_away += self.values.cost(move)
        self.values = None

    def show(self, view: View) -> None:
        """Advise on this view, if the coach is switched on."""
        self.values = None
        if not self.switch.value:
            self.advice.value = ""
            return
        if not view.legal:
            self._say(f"In this match your moves have given away {self.given_away:.1%} in all, luck apart.")
            return
        self._say("Thinking…")
        try:
            coach.check_quick(self.opponent, view.rules)
            self.values = coach.move_values(view, self.opponent)
        except ValueError as reason:
            self.advice.value = f"There is no coach at this table. {escape(str(reason))}"
            return
        self._say(_worths(self.values), self._tells(view))

    def _say(self, *lines: str) -> None:
        paragraphs = "".join(f"<div>{line}</div>" for line in (escape(self.remark), *lines))
        self.advice.value = f'<div class="truco-coach">{paragraphs}</div>'

    def _tells(self, view: View) -> str:
        parts = []
        for tell in coach.tells(view, self.opponent):
            part = f"{tell.what}: <b>{tell.chance:.0%}</b>"
            if abs(tell.chance - tell.by_the_cards) >= 0.05:
                part += f" (usually {tell.by_the_cards:.0%})"
            parts.append(part)
        return f"<b>{escape(name_of(self.opponent))} holds</b> {' · '.join(parts)}"


def _worths(values: coach.MoveValues) -> str:
    chips = []
    for move in sorted(values, key=values.cost):
        style = "truco-worth truco-best" if values.cost(move) < coach.TOO_SMALL else "truco-worth"
        chips.append(f'<span class="{style}">{words.move_name(move)} {values[move]:.1%}</span>')
    how = "exact" if values.exact else "sampled"
    return f"<b>Your chance of the match</b> ({how}): {' '.join(chips)}"
