"""Play a match of Truco against a bot or a trained agent.

Choose a move by its number, or type it: "7O", "envido", "vale 4". "ranks" lists the cards; "quit" leaves.
"""

import argparse
from typing import TYPE_CHECKING

from course_tools import truco_rules

if TYPE_CHECKING:
    from course_lib.truco import Agent, Match, View

INTRODUCTION = """\
Win two of three tricks to score the hand; the higher rank takes a trick. Truco raises what the tricks are
worth. Envido is a side bet on your tanto: 20 plus two cards of one suit, with 10, 11 and 12 counting 0.
Choose a move by its number, or type it. Type "ranks" for the order of the cards, or "quit" to leave."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--opponent",
        default="master",
        help="a trained agent (master, the default; champion, cfr, ppo), a bot (rule_based, random, "
        "random_no_mazo, tight, always_raise, always_real_envido, always_truco, always_accept), or a file",
    )
    parser.add_argument("--seed", type=int, help="deal the same cards each time")
    parser.add_argument("--no-coach", action="store_true", help="do not say what each move is worth")
    parser.add_argument("--log", metavar="FILE", help="add the finished match to this log")
    truco_rules.add_arguments(parser, flor=True)


def run(arguments: argparse.Namespace) -> None:
    from course_lib import truco
    from course_lib.truco.agents import name_of
    from course_lib.truco.logs import prepare_log

    rules = truco_rules.chosen(arguments)
    match = truco.Match(arguments.seed, rules=rules)
    opponent = truco.load_agent(arguments.opponent, match.seed)
    names = ("You", name_of(opponent))
    if arguments.log:
        prepare_log(arguments.log)
    print(INTRODUCTION)
    coaching = not arguments.no_coach
    if coaching and rules.flor:
        print("There is no coach at a table with flor.")
        coaching = False
    try:
        while match.winner is None:
            play_hand(match, opponent, names, coaching)
    except EOFError:
        print(f"\nYou left the table at {match.score[0]} to {match.score[1]}.")
        return
    result = "You win" if match.winner == 0 else f"{names[1]} wins"
    print(f"\n{result} the match, {max(match.score)} to {min(match.score)}.")
    if arguments.log:
        truco.append_match(arguments.log, match, names)


def play_hand(match: "Match", opponent: "Agent", names: tuple[str, str], coaching: bool) -> None:
    from course_lib.truco import IllegalAction, words

    hand = match.hand
    print(f"\n=== Hand {len(match.history)}, to {match.rules.target} points. Mano: {names[hand.mano]} ===")
    for name, score in zip(names, match.score, strict=True):
        print(f"{name:>16} {score:2}  {'||||/ ' * (score // 5)}{'|' * (score % 5)}".rstrip())
    while not hand.over:
        seen = len(hand.events)
        if match.player == 0 and coaching:
            match.step(ask_with_coach(match.view(0), opponent, names[1]))
        elif match.player == 0:
            match.step(ask(match.view(0), names[1], {}))
        else:
            try:
                match.step(opponent.act(match.view(1)))
            except IllegalAction:
                match.forfeit()
        for line in words.commentary(hand.view(0), names)[seen:]:
            print(f"  {line}")


def ask_with_coach(view: "View", opponent: "Agent", name: str) -> str:
    """`ask`, with the opponent's tells before it, a value beside each move, and a verdict afterwards."""
    from course_lib.truco import exact, move_values

    values = move_values(view, opponent)
    print(f"\nCoach: {name} may hold")
    for tell in exact.tells(view, opponent):
        print(f"  {tell.what}: {tell.chance:.0%} (by the cards alone, {tell.by_the_cards:.0%})")
    print(
        f"Beside each move is your chance of the match after it ({'exact' if values.exact else 'sampled'})."
    )
    move = ask(view, name, values)
    print(f"Coach: {values.review(move)}")
    return move


def ask(view: "View", opponent: str, values: dict[str, float]) -> str:
    """A legal move from the keyboard. Leaving raises EOFError, as the end of the input does."""
    from course_lib.truco import RANK, IllegalAction, read_action, words
    from course_lib.truco.cards import LADDER

    held = ", ".join(f"{words.card_name(card)} (rank {RANK[card]})" for card in view.cards)
    print(f"\nYou hold {held or 'no cards'}. Your tanto is {view.tanto}.\n{words.prompt(view, opponent)}")
    menu = dict(zip(map(str, range(1, 20)), view.legal, strict=False))
    for number, move in menu.items():
        call = move in words.MEANINGS
        about = f"{words.MEANINGS[move]}, {words.stake(move, view)}" if call else words.card_name(move[5:])
        worth = f"{values[move]:6.1%}  " if values else ""
        print(f"  {number}) {move:20}{worth}{about}")
    while True:
        typed = input("> ").strip().lower()
        if typed in ("quit", "q", "exit"):
            raise EOFError
        if typed in ("ranks", "help", "?"):
            print(INTRODUCTION, "Strongest first: " + " > ".join(reversed(LADDER)), sep="\n")
            continue
        try:
            move = menu.get(typed) or read_action(typed)
        except IllegalAction:
            move = typed
        if move in view.legal:
            return move
        print(f"{move[:40]!r} is not allowed now. Type 1 to {len(menu)}, or: {', '.join(view.legal)}.")
