"""A table at which a person plays Truco against any agent, in JupyterLab."""

import functools
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from course_lib.display.frame import Frame, row
from course_lib.files import PathLike
from course_lib.truco import calls, logs, words
from course_lib.truco.agents import Agent, as_agent, name_of
from course_lib.truco.cards import RANK, flor_count
from course_lib.truco.display import coaching, felt
from course_lib.truco.display.art import card_url
from course_lib.truco.hand import Hand
from course_lib.truco.match import Match
from course_lib.truco.rules import STANDARD, Rules
from course_lib.truco.view import View

STYLE = """<style>
.course-frame .truco-card { padding: 0; color: transparent; border-radius: 8px;
  background-size: 100% 100%; background-color: transparent; transition: transform 0.1s; }
.course-frame .truco-card:disabled { opacity: 0.8; }
.course-frame .truco-card:is(:hover, :focus-visible):enabled { transform: translateY(-4px); }
.course-frame .truco-call { height: 48px; padding: 0; white-space: pre; line-height: 1.25;
  font-size: 11px; text-overflow: clip; }
.course-frame .truco-call:enabled { box-shadow: inset 0 0 0 1.5px #0072B2; }
.truco-prompt { font-weight: 700; min-height: 2.8em; display: flex; align-items: center; }
.truco-call::first-line { font-weight: 700; font-size: 13px; }
</style>"""

HELP = """Win two of the three tricks to score the hand. Play any card; the higher rank takes the trick.
<b>Truco</b> raises what the tricks are worth. <b>Envido</b>, before your first card, is a side bet on your
<b>tanto</b>: 20 plus two cards of one suit, or else your highest card, with 10, 11 and 12 counting 0.
You may bluff at both. <b>Falta envido</b> bets all the points that the leader still lacks.<br>
The <b>coach</b> knows how your opponent plays, but not its cards. It supposes that you play the rest of this
hand perfectly, and later hands as well as your opponent does. "Usually" is the chance by the cards that you
have seen alone, so the difference is what your opponent's play has revealed."""


class TrucoTable(Frame):
    """You are player 0. `seed=None` deals new cards each time; otherwise match k uses `seed + k`.

    coach: whether the coach starts switched on. It shows what each move is worth against this opponent.
    log: a file to which each match is added the moment it ends. If that fails, it waits in `unsaved`.
    on_hand(table, hand), on_match(table, match): called when one ends. They may read `table.decisions`,
        the opponent's (view, move) pairs in this hand, and write HTML to `table.notes.value`.
    """

    def __init__(
        self,
        opponent: Agent | PathLike = "master",
        seed: int | None = None,
        *,
        rules: Rules = STANDARD,
        name: str = "You",
        coach: bool = True,
        log: PathLike | None = None,
        on_hand: Callable[["TrucoTable", Hand], Any] | None = None,
        on_match: Callable[["TrucoTable", Match], Any] | None = None,
    ) -> None:
        self.seed = Match(seed, rules=rules).seed
        self.rules = rules
        self.opponent = as_agent(opponent, self.seed)
        self.name = str(name)
        self.log_path = log
        self.on_hand = on_hand
        self.on_match = on_match
        self.matches: list[Match] = []  # Those finished at this table.
        self.unsaved: list[logs.LoggedMatch] = []
        self.on_again: Callable[[], None] = self.new_match  # What the New match button does.
        if log is not None:
            logs.prepare_log(log)
        super().__init__(f"Truco against {name_of(self.opponent)}", max_width=780)

        self.felt, self.prompt, self.notes, self._faces, self._tanto = (widgets.HTML() for _ in range(5))
        self.cards = [self._button(functools.partial(self._play_slot, i), "truco-card") for i in range(3)]
        self._ranks = [widgets.HTML() for _ in range(3)]
        offered = [call for call in calls.CALLS if rules.flor or call not in calls.FLOR_CALLS]
        self.calls = {
            call: self._button(functools.partial(self.play, call), "truco-call") for call in offered
        }
        self.next = self.button("Next hand", self.next_hand, button_style="primary")
        self.again = self.button("New match", lambda: self.on_again(), button_style="primary")
        self.warning = widgets.HTML(layout={"flex": "1 1 300px"})
        self.save_again = self.button("Save again", self.save, button_style="primary")
        self._alarm = row(self.warning, self.save_again)
        self._alarm.layout.display = "none"
        self.prompt.layout.flex = "1 1 300px"
        self.coach = coaching.Coach(self.opponent, bool(coach))
        self.coach.switch.observe(self.guard(lambda _: self.coach.show(self.hand.view(0))), "value")

        held = [
            widgets.VBox(pair, layout={"align_items": "center", "padding": "4px 0 0"})
            for pair in zip(self.cards, self._ranks, strict=True)
        ]
        mine = widgets.VBox([row(*held), self._tanto], layout={"align_items": "center", "flex": "1 0 220px"})
        # Three calls to a row, or fewer in a narrow window.
        grid = {
            "grid_template_columns": "repeat(auto-fit, minmax(max(96px, 30%), 1fr))",
            "flex": "3 1 300px",
        }
        how_to_play = widgets.HTML(
            f"<details><summary>How to play, and the cards from the strongest down</summary>"
            f"{felt.crib()}{HELP}</details>",
            layout={"flex": "1 1 0"},
        )
        self.fill(
            widgets.HTML(felt.STYLE + coaching.STYLE + STYLE),
            self.felt,
            self._alarm,
            row(self.prompt, self.next, self.again),
            row(mine, widgets.GridBox(list(self.calls.values()), layout=grid)),
            self.coach.advice,
            self.notes,
            widgets.HBox([how_to_play, self.coach.switch]),
            self._faces,
        )
        self.guard(self.new_match)()

    def new_match(self) -> None:
        """Start the next match."""
        self.match = Match(self.seed + len(self.matches), rules=self.rules)
        self.coach.given_away = 0.0
        self.next_hand()

    def next_hand(self) -> None:
        """Clear the finished hand away and show the new one."""
        self.hand = self.match.hand  # It stays on the table after it ends, while the match deals the next.
        self.decisions: list[tuple[View, str]] = []
        self.notes.value = ""
        self.coach.remark = ""
        self._carry_on(0)

    def play(self, action: str) -> None:
        """Make your move, and let the opponent make theirs."""
        if self.hand.player != 0:
            raise calls.IllegalAction("It is not your move. Deal the next hand, or start a new match.")
        seen = len(self.hand.events)
        self.match.step(action)
        self.coach.review(self.hand.events[seen].value)  # The move as the engine spells it.
        self._carry_on(seen + 1)

    def save(self) -> None:
        """Add the unsaved matches to the log. If that fails, say so beside a button that tries again."""
        self.warning.value = ""
        try:
            while self.unsaved and self.log_path is not None:
                logs.append_match(self.log_path, self.unsaved[0])
                del self.unsaved[0]
        except ValueError as failure:
            which = "The last match is" if len(self.unsaved) == 1 else f"{len(self.unsaved)} matches are"
            self.warning.value = (
                f'<div class="course-error" role="alert"><b>{which} not saved.</b> {escape(str(failure))} '
                "Or repair the file or its folder, and save again.</div>"
            )
        self._alarm.layout.display = None if self.unsaved else "none"

    def _play_slot(self, slot: int) -> None:
        self.play(f"play {self.hand.dealt[0][slot]}")

    def _button(self, action: Callable[[], None], style: str) -> widgets.Button:
        layout = {"width": "68px", "height": "105px"} if style == "truco-card" else {"width": "auto"}
        return self.button("", action, layout=layout).add_class(style)

    def _carry_on(self, seen: int) -> None:
        try:
            while self.hand.player == 1:
                view = self.match.view(1)
                self.decisions.append((view, self.opponent.act(view)))
                try:
                    self.match.step(self.decisions[-1][1])
                except calls.IllegalAction:
                    self.match.forfeit()
        finally:
            self._show(len(self.hand.events) - seen)
        try:
            if self.hand.over:
                self._report()
        finally:
            self.coach.show(self.hand.view(0))  # Last, so that the table does not wait while it thinks.

    def _report(self) -> None:
        """The log comes first and on_match always runs, so that a fault in on_hand cannot lose a match."""
        match = self.match
        ended = self.match.winner is not None
        try:
            if ended:
                self.matches.append(match)
                if self.log_path is not None:
                    self.unsaved.append(logs.log_entry(match, (self.name, name_of(self.opponent))))
                    self.save()
            if self.on_hand:
                self.on_hand(self, self.hand)
        finally:
            if ended and self.on_match:
                self.on_match(self, match)

    def _show(self, news: int) -> None:
        view = self.hand.view(0)
        names = (self.name, name_of(self.opponent))
        self.felt.value = felt.felt(view, names, news=news)
        self.prompt.value = f'<div role="status" class="truco-prompt">{escape(self._ask(view, names))}</div>'
        flor = flor_count(view.dealt) if self.rules.flor else None
        self._tanto.value = (
            f"Your flor: <b>{flor}</b>" if flor else f"Your tanto for envido: <b>{view.tanto}</b>"
        )
        faces = "".join(
            f".truco-{card} {{ background-image: url({card_url(card)}); }}" for card in view.dealt
        )
        self._faces.value = f"<style>{faces}</style>"
        for card, button, rank in zip(view.dealt, self.cards, self._ranks, strict=True):
            button.description = button.tooltip = f"Play {words.card_name(card)}"
            button._dom_classes = ("truco-card", f"truco-{card}")
            button.disabled = f"play {card}" not in view.legal
            button.layout.visibility = rank.layout.visibility = "visible" if card in view.cards else "hidden"
            rank.value = f"rank {RANK[card]}"
        for call, button in self.calls.items():
            button.disabled = call not in view.legal
            # Flor is rare, so its buttons take room only when they can be used.
            button.layout.display = "none" if button.disabled and call in calls.FLOR_CALLS else None
            stake = "\N{NO-BREAK SPACE}" if button.disabled else words.stake(call, view)
            label = call.removeprefix("con flor ").removeprefix("contraflor ")  # As tables shorten them.
            button.description = f"{label.capitalize()}\n{words.MEANINGS[call]}\n{stake}"
        ended = self.match.winner is not None
        # If the opponent's code failed, it is still their move, and a new match is the only way on.
        for button, wanted in (
            (self.next, self.hand.over and not ended),
            (self.again, ended or view.to_move == 1),
        ):
            button.disabled = not wanted
            button.layout.display = None if wanted else "none"

    def _ask(self, view: View, names: tuple[str, str]) -> str:
        if self.hand.over:
            news = words.summary(view, names)
            if self.match.winner is None:
                return news
            result = "You win" if self.match.winner == 0 else f"{names[1]} wins"
            return f"{result} the match, {max(view.score)} to {min(view.score)}. {news}"
        return words.prompt(view, names[1]) if view.legal else f"{names[1]} could not move."
