"""Two tables for meeting a trained agent: one that shows its thinking, and one for a class study."""

from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from course_lib.arguments import whole_number
from course_lib.display.frame import Frame, row
from course_lib.files import PathLike
from course_lib.truco import logs, words
from course_lib.truco.agents import Agent, as_agent, name_of, study
from course_lib.truco.cards import tanto
from course_lib.truco.display.art import cards_html
from course_lib.truco.display.table import TrucoTable
from course_lib.truco.hand import Hand

LONGEST_NICKNAME = 24


def open_table(opponent: Agent | PathLike = "master", seed: int | None = None, **options: Any) -> TrucoTable:
    """A table that shows, after each hand, the opponent's cards and the probabilities it chose from."""
    table = TrucoTable(opponent, seed, on_hand=_reveal, **options)
    if not hasattr(table.opponent, "probabilities"):
        raise ValueError(f"{name_of(table.opponent)} has no probabilities to show. Try 'master' or 'cfr'.")
    return table


def _reveal(table: TrucoTable, hand: Hand) -> None:
    agent: Any = table.opponent
    held = hand.dealt[1]
    lines = []
    for view, chosen in table.decisions:
        chances = sorted(agent.probabilities(view).items(), key=lambda pair: -pair[1])
        moves = "".join(_chip(move, p, move == chosen) for move, p in chances if p >= 0.005 or move == chosen)
        when = f"facing {view.pending}" if view.pending else f"trick {len(view.tricks) + 1}"
        lines.append(f'<div><span style="display:inline-block;width:10.5em">{when}</span>{moves}</div>')
    table.notes.value = (
        '<div style="display:flex;flex-wrap:wrap;gap:4px 16px;padding:8px 0"><div>'
        f"<b>{escape(name_of(agent))} held</b> (tanto {tanto(held)})<br>{cards_html(held, 66)}"
        f"</div><div><b>Its chances at each turn, with its choice ticked</b>{''.join(lines)}</div></div>"
    )


def _chip(move: str, chance: float, chosen: bool) -> str:
    label = words.move_name(move).lower()
    style = (
        f"background:linear-gradient(to right,#56B4E977 {chance:.0%},#8882 0);"
        f"font-weight:{'bold' if chosen else 'normal'};"
        "display:inline-block;padding:1px 6px;margin:1px 4px 1px 0;border-radius:4px"
    )
    return f'<span style="{style}">{"✓ " * chosen}{escape(label)} {chance:.0%}</span>'


class Study(Frame):
    """People take turns to play `matches` matches each, under a nickname. `study.report(path)` sums them up.

    Each match is added to the log the moment it ends, and whoever comes back goes on from their count there.
    """

    def __init__(
        self, path: PathLike = "truco_study.jsonl", opponent: Agent | PathLike = "master", matches: int = 3
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        self.opponent = opponent
        self.opponent_name = name_of(as_agent(opponent))
        self.matches = whole_number("matches", matches, least=1)
        self.table: TrucoTable | None = None
        super().__init__(f"A study: {self.matches} matches each against {self.opponent_name}", max_width=810)
        self.nickname = widgets.Text(description="Nickname", placeholder="not your real name")
        self.start = self.button("Sit down", self._sit_down, button_style="primary")
        self.status = widgets.HTML()
        self._seat = widgets.VBox()
        self.fill(row(self.nickname, self.start), self.status, self._seat)
        self._show_counts()

    def _people(self) -> dict[str, list[logs.LoggedMatch]]:
        entries = study.merge(self.path) if self.path.exists() else []
        return study.by_person(entry for entry in entries if entry.players[1] == self.opponent_name)

    def _played(self, name: str) -> int:
        return sum(len(games) for who, games in self._people().items() if who.casefold() == name.casefold())

    def _sit_down(self) -> None:
        """Every match starts here, so it is credited to the nickname that is in the box."""
        if self.table and self.table.unsaved:
            raise ValueError(f"{self.table.name}'s match is not saved yet. Press Save again first.")
        name = study.tidy(self.nickname.value)
        if not 0 < len(name) <= LONGEST_NICKNAME or name == study.EVERYONE:
            raise ValueError(f"Type a nickname of your own, of 1 to {LONGEST_NICKNAME} characters.")
        if self._played(name) >= self.matches:
            raise ValueError(
                f"{name} has played all {self.matches} matches. If that is not you, pick another."
            )
        if self.table and self.table.name == name:
            self.table.new_match()
        else:
            self.table = table = TrucoTable(
                self.opponent,
                name=name,
                coach=False,
                log=self.path,
                on_match=lambda table, _: self._saved(table),
            )
            table.coach.switch.disabled = True  # The study measures people, and not the coach.
            table.coach.switch.layout.display = "none"
            table.on_again = self._sit_down
            table.heading.value = ""
            table.save_again.on_click(self.guard(lambda _: self._saved(table)))
            self._seat.children = [table]
        # Nobody may walk away from a bad match by sitting down again, which would flatter the class.
        self._lock(True)
        self._show_counts()

    def _lock(self, locked: bool) -> None:
        self.start.disabled = self.nickname.disabled = locked

    def _saved(self, table: TrucoTable) -> None:
        if table.unsaved:
            return
        self._lock(False)
        if self._played(table.name) >= self.matches:
            table.again.disabled = True
            table.again.layout.display = "none"
            table.notes.value = f"<b>Thank you, {escape(table.name)}.</b> The next player may sit down."
            self.nickname.value = ""
        self._show_counts()

    def _show_counts(self) -> None:
        counts = [f"{name} {len(games)} of {self.matches}" for name, games in self._people().items()]
        self.status.value = escape(f"Saved in {self.path.name}: {', '.join(counts) or 'no match yet'}.")
