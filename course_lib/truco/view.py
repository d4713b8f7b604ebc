"""What one player knows. An agent gets a view, never the match."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from course_lib.truco.cards import tanto
from course_lib.truco.rules import Chain, Rules


class Event(NamedTuple):
    """Something that both players saw or heard.

    kind is "move" (value: the action), "count" (the tanto or flor announced), "son buenas", "trick" (player
    is its winner, or PARDA), or what the player scored for: "envido", "flor", "hand" or "forfeit".
    """

    player: int
    kind: str
    value: Any = None


@dataclass(frozen=True)
class View:
    """A copy of all that `player` knows. Pairs are indexed by player, 0 and 1."""

    rules: Rules
    player: int
    score: tuple[int, ...]
    mano: int
    dealt: tuple[str, ...]  # The player's three cards, in the order dealt.
    played: tuple[tuple[str, ...], ...]
    tricks: tuple[int, ...]  # The winner of each finished trick, or PARDA.
    owes: int  # Who owes the next card.
    to_move: int | None  # None once the hand is over.
    pending: str | None  # The call that awaits an answer.
    envido: Chain
    flor: Chain
    announced: tuple[int | None, ...]  # The counts said aloud.
    level: int  # How many of truco, retruco and vale cuatro have been called.
    stake: int  # What the hand is worth by the calls accepted so far.
    mazo_cost: int
    events: tuple[Event, ...]
    legal: tuple[str, ...]  # Empty when it is not this player's move.
    earlier: tuple["View", ...] = ()  # How each earlier hand of the match ended.

    @property
    def opponent(self) -> int:
        """The other player."""
        return 1 - self.player

    @property
    def cards(self) -> tuple[str, ...]:
        """The cards still held, in the order dealt."""
        return tuple(card for card in self.dealt if card not in self.played[self.player])

    @property
    def tanto(self) -> int:
        """The player's envido count."""
        return tanto(self.dealt)

    @property
    def led(self) -> str | None:
        """The opponent's card in the unfinished trick, if they have played it."""
        theirs = self.played[self.opponent]
        return theirs[-1] if len(theirs) > len(self.tricks) else None

    @property
    def moves(self) -> tuple[tuple[int, str], ...]:
        """Every card and call of this hand, as (player, action)."""
        return tuple((event.player, event.value) for event in self.events if event.kind == "move")

    def __repr__(self) -> str:
        shown = ("player", "score", "mano", "cards", "moves", "announced", "stake", "legal")
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"
