"""A view as numbers for a network, and a network's numbers as moves.

The first three actions play the card in a slot. With `order="rank"` the slots are the weakest, middle and
strongest of the cards dealt; with `order="dealt"` they are in the order dealt. A played card leaves its slot
empty. The features tell ranks, tantos and what the calls are worth, but never which moves are legal.
"""

import itertools

import numpy as np

from course_lib.arguments import one_of
from course_lib.compiler import compiled
from course_lib.truco import fast
from course_lib.truco.calls import ENVIDO_CALLS, FLOR_CALLS, MAZO, NO_QUIERO, QUIERO, TRUCO_CALLS
from course_lib.truco.cards import PLACE, flor_count, weakest_first
from course_lib.truco.fast import LEAN, N_ACTIONS, NONE, PIPS, RANK, Game
from course_lib.truco.rules import CHAINS, PARDA
from course_lib.truco.view import View

__all__ = ["observe"]

ORDERS = ("rank", "dealt")
ACTIONS = ("slot 1", "slot 2", "slot 3", *ENVIDO_CALLS, "truco", QUIERO, NO_QUIERO, MAZO)
NEAR = (1, 2, 3, 4, 5, 6, 7, 9, 12, 15, 20, 25)

# A "bar" for n is n ones and then zeros, so that close values look alike. "Each" is me, then the opponent.
_WIDTHS = {
    "held": 42,  # A bar for the rank in each slot.
    "against led": 6,  # Whether each slot beats the opponent's card in this trick; whether each ties it.
    "on table": 14,  # A bar for the rank of the card led to this trick, by either player.
    "played": 18,  # For each, by trick: whether played, rank / 14, pips / 7.
    "top cards seen": 4,  # Whether 7O, 7E, 1B and 1E have been played.
    "tricks": 6,  # The first two: won, lost, parda.
    "turn": 2,  # I am mano; I owe the next card.
    "tanto": 21,  # A bar over 1-7 and 20-33.
    "their tanto": 21,  # Likewise, if they announced it.
    "announced": 4,  # For each: announced; the cards that they played account for it.
    "chain": 4,  # Envido, a second envido, real envido, falta envido.
    "envido": 8,  # Pending, accepted, refused; opened by each; won by each; called in answer to a truco.
    "envido stakes": 5,  # If pending: its worth accepted, refused; ends the match if won, lost, refused.
    "truco": 6,  # A bar for the level; pending; last called by each.
    "called at": 18,  # For each level, how many cards were down: one of six.
    "truco stakes": 4,  # For each: the stake wins them the match; one more would.
    "to go": 26,  # For each: the points lacking / 30, and whether that is at most each of NEAR.
    "falta": 1,  # What falta envido would give me / 30.
}
_EDGES = [0, *itertools.accumulate(_WIDTHS.values())]
FEATURES = {name: slice(*edges) for name, edges in zip(_WIDTHS, itertools.pairwise(_EDGES), strict=True)}
N_FEATURES = _EDGES[-1]
N_SECRETS = 73
N_FLOR_FEATURES = 6
(_HELD, _AGAINST, _TABLE, _PLAYED, _TOP, _TRICKS, _TURN, _TANTO, _THEIR_TANTO) = _EDGES[:9]
(_ANNOUNCED, _CHAIN, _ENVIDO, _ENVIDO_STAKES, _TRUCO, _CALLED, _TRUCO_STAKES, _TO_GO, _FALTA) = _EDGES[9:-1]


_BARS = np.tri(22, 21, -1, np.float32)
_TO_GO_FEATURES = np.array([[n / 30, *(n <= near for near in NEAR)] for n in range(31)], np.float32)


@compiled(**LEAN)
def _copy(out: np.ndarray, at: int, width: int, source: np.ndarray) -> None:
    for i in range(width):
        out[np.uint64(at + i)] = source[i]  # An unsigned index spares numba its check for a negative one.


@compiled(**LEAN)
def _bar(out: np.ndarray, at: int, width: int, height: int) -> None:
    _copy(out, at, width, _BARS[max(height, 0)])


@compiled(**LEAN)
def _tanto_height(tanto: int) -> int:
    return tanto - 12 if tanto >= 20 else tanto


@compiled(**LEAN)
def _write_cards(game: Game, me: int, as_dealt: bool, out: np.ndarray) -> None:
    trick = min(game.trick, 2)
    mine = game.played[me, trick]
    theirs = game.played[1 - me, trick]
    for position in range(3):
        slot = game.dealt[me, position] if as_dealt else position
        rank = RANK[game.cards[me, slot]] * game.held[me, slot]
        _bar(out, _HELD + 14 * position, 14, rank)
        if theirs != NONE:
            out[_AGAINST + position] = rank > RANK[theirs]
            out[_AGAINST + 3 + position] = rank == RANK[theirs]
    if (mine == NONE) != (theirs == NONE):
        _bar(out, _TABLE, 14, RANK[max(mine, theirs)])
    for side in range(2):
        shown = NONE
        first = game.played[me ^ side, 0]
        for turn in range(3):
            card = game.played[me ^ side, turn]
            at = _PLAYED + 9 * side + 3 * turn
            if card != NONE:
                out[at] = 1
                out[at + 1] = RANK[card] * (1 / 14)
                out[at + 2] = PIPS[card] * (1 / 7)
                shown = max(shown, fast.pair_tanto(first, card) if turn else PIPS[card])
                if RANK[card] > 10:
                    out[_TOP + RANK[card] - 11] = 1
        if game.announced[me ^ side] != NONE:
            out[_ANNOUNCED + 2 * side] = 1
            out[_ANNOUNCED + 2 * side + 1] = shown == game.announced[me ^ side]
    for turn in range(min(game.trick, 2)):
        out[_TRICKS + 3 * turn + (2 if game.tricks[turn] == PARDA else game.tricks[turn] ^ me)] = 1
    out[_TURN] = game.mano == me
    out[_TURN + 1] = game.owes == me
    _bar(out, _TANTO, 21, _tanto_height(game.tanto[me]))
    _bar(out, _THEIR_TANTO, 21, _tanto_height(game.announced[1 - me]))


@compiled(**LEAN)
def _write_bets(game: Game, me: int, out: np.ndarray) -> None:
    if game.chain:
        _bar(out, _CHAIN, 2, fast.CALL_COUNTS[game.chain, 0])
        out[_CHAIN + 2] = fast.CALL_COUNTS[game.chain, 1]
        out[_CHAIN + 3] = fast.CALL_COUNTS[game.chain, 2]
        out[_ENVIDO + game.envido - fast.PENDING] = out[_ENVIDO + 3 + (game.envido_opener ^ me)] = 1
        out[_ENVIDO + 7] = game.envido_over_truco
        if game.envido == fast.PENDING:
            won = fast.envido_points(game, game.chain, me)
            lost = fast.envido_points(game, game.chain, 1 - me)
            refused = fast.REFUSAL[game.house_table, game.chain]
            out[_ENVIDO_STAKES] = min(won, 10) * 0.1
            out[_ENVIDO_STAKES + 1] = refused * (1 / 7)
            out[_ENVIDO_STAKES + 2] = game.score[me] + won >= game.target
            out[_ENVIDO_STAKES + 3] = game.score[1 - me] + lost >= game.target
            out[_ENVIDO_STAKES + 4] = game.score[1 - me] + refused >= game.target
        else:
            out[_ENVIDO + 5 + (game.envido_winner ^ me)] = 1
    for level in range(game.level):
        out[_TRUCO + level] = out[_CALLED + 6 * level + game.called_at[level]] = 1
        out[_TRUCO + 3] = game.stake == game.level
        out[_TRUCO + 4 + (game.truco_caller ^ me)] = 1
    for side in range(2):
        to_go = game.target - game.score[me ^ side]
        at = _TRUCO_STAKES + 2 * side
        out[at] = game.stake >= to_go
        out[at + 1] = game.stake + 1 >= to_go
        _copy(out, _TO_GO + 13 * side, 13, _TO_GO_FEATURES[to_go])
    out[_FALTA] = fast.envido_points(game, fast.NEXT_CHAIN[0, 2], me) * (1 / 30)


@compiled(**LEAN)
def write_features(game: Game, player: int, as_dealt: bool, out: np.ndarray) -> None:
    """Fill `out` with the N_FEATURES numbers, all from 0 to 1, that say what this player knows."""
    for i in range(N_FEATURES):
        out[i] = 0
    _write_cards(game, player, as_dealt, out)
    _write_bets(game, player, out)


@compiled(**LEAN)
def write_secrets(game: Game, player: int, out: np.ndarray) -> None:
    """Fill `out` with N_SECRETS numbers that this player does not know, for a critic in training.

    They are bars for the opponent's held cards (weakest first) and tanto, whether the player would win the
    envido, and +1, 0 or -1 for each of the player's held cards against each of the opponent's.
    """
    other = 1 - player
    for slot in range(3):
        theirs = RANK[game.cards[other, slot]] * game.held[other, slot]
        _bar(out, 14 * slot, 14, theirs)
        for mine in range(3):
            both_held = game.held[player, mine] * game.held[other, slot]
            out[64 + 3 * mine + slot] = np.sign(RANK[game.cards[player, mine]] - theirs) * both_held
    _bar(out, 42, 21, _tanto_height(game.tanto[other]))
    out[63] = game.tanto[player] + (game.mano == player) > game.tanto[other]


@compiled(**LEAN)
def by_rank(game: Game, action: int) -> int:
    """An action whose slots are in the order dealt, as the engine numbers it."""
    return game.dealt[game.player, action] if 0 <= action < 3 else action


@compiled(**LEAN)
def _observe(games: np.ndarray, as_dealt: bool, features: np.ndarray, masks: np.ndarray) -> None:
    for i in range(len(games)):
        game = games[i]
        write_features(game, max(game.player, 0), as_dealt, features[i])
        bits = fast.legal_bits(game)
        for action in range(N_ACTIONS):
            masks[i, action] = bits >> action & 1
        if as_dealt:
            for action in range(3):
                masks[i, action] = bits >> by_rank(game, action) & 1


def is_dealt_order(order: str) -> bool:
    """True for "dealt", False for "rank"."""
    return one_of("order", order, ORDERS) == "dealt"


def observe(games: np.ndarray, order: str = "rank") -> tuple[np.ndarray, np.ndarray]:
    """The features and the mask of legal actions of the player to move, in each game or packed view."""
    features = np.empty((len(games), N_FEATURES), np.float32)
    masks = np.empty((len(games), N_ACTIONS), bool)
    _observe(games, is_dealt_order(order), features, masks)
    return features, masks


def pack(view: View) -> np.ndarray:
    """A view as an array of one compiled game, in which the opponent's cards are unknown."""
    games = fast.new_games(1, view.rules)
    game = games[0]
    me = view.player
    ordered = weakest_first(view.dealt)
    for name in ("cards", "held", "dealt", "tanto", "played", "tricks", "called_at"):
        game[name] = NONE
    game["truco_caller"] = game["envido_opener"] = game["envido_winner"] = NONE
    for name in ("score", "mano", "owes", "level", "stake"):
        game[name] = getattr(view, name)
    game["player"] = NONE if view.to_move is None else view.to_move
    game["winner"] = view.score.index(view.rules.target) if view.rules.target in view.score else NONE
    game["cards"][me] = [PLACE[card] for card in ordered]
    game["held"][me] = [card not in view.played[me] for card in ordered]
    game["dealt"][me] = [ordered.index(card) for card in view.dealt]
    game["tanto"][me] = view.tanto
    for player, played in enumerate(view.played):
        game["played"][player, : len(played)] = [PLACE[card] for card in played]
    game["tricks"][: len(view.tricks)] = view.tricks
    game["trick"] = len(view.tricks)

    down = level = 0
    for player, kind, value in view.events:
        if kind == "envido":
            game["envido_winner"] = player
        elif value in TRUCO_CALLS:
            game["called_at"][level] = down
            game["truco_caller"] = player
            level += 1
        elif value in ENVIDO_CALLS and game["envido_opener"] == NONE:
            game["envido_opener"] = player
            game["envido_over_truco"] = level
        down += kind == "move" and value.startswith("play")
    game["chain"] = CHAINS.index(view.envido)
    game["announced"] = [NONE if count is None or view.flor else count for count in view.announced]
    if view.flor:
        game["envido"] = fast.CLOSED
    elif game["envido_winner"] != NONE:
        game["envido"] = fast.REFUSED if view.announced[view.mano] is None else fast.ACCEPTED
    elif view.envido:
        game["envido"] = fast.PENDING
    return games


def encode(view: View, order: str = "rank") -> np.ndarray:
    """The view as N_FEATURES numbers; `FEATURES` names their parts.

    Under flor there are six more: the player's flor count / 38, the opponent's if announced, and each call.
    """
    features = np.empty(N_FEATURES, np.float32)
    write_features(pack(view)[0], view.player, is_dealt_order(order), features)
    if not view.rules.flor:
        return features
    counts = (flor_count(view.dealt), view.announced[view.opponent] if view.flor else None)
    flor = [*((count or 0) / 38 for count in counts), *(call in view.flor for call in FLOR_CALLS)]
    return np.concatenate([features, flor], dtype=np.float32)


def action_names(view: View, order: str = "rank") -> list[str]:
    """The move that each action number stands for now, legal or not. Flor adds four."""
    slots = view.dealt if is_dealt_order(order) else weakest_first(view.dealt)
    calls = [*ENVIDO_CALLS, TRUCO_CALLS[min(view.level, 2)], QUIERO, NO_QUIERO, MAZO]
    return [*(f"play {card}" for card in slots), *calls, *(FLOR_CALLS if view.rules.flor else ())]


def action_mask(view: View, order: str = "rank") -> np.ndarray:
    """Which action numbers are legal."""
    return np.array([name in view.legal for name in action_names(view, order)])
