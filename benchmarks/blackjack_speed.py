"""The blackjack simulator and solver beside their peers: python -m benchmarks.blackjack_speed

OpenSpiel joins in when the `bench` extra is installed.
"""

import dataclasses
import importlib.util
import random
import subprocess
import sys
import time
import tracemalloc

import gymnasium

from benchmarks.timing import race
from course_lib.blackjack import CASINO, Rules, expected_return, simulate, solve
from course_lib.learning import estimate_mean

SHOE_GAME = dataclasses.replace(CASINO, penetration=0.75)
FIRST_USE = """
import time
start = time.perf_counter()
from course_lib import blackjack
blackjack.simulate(blackjack.solve(blackjack.CASINO), blackjack.CASINO, hands=1000)
print(time.perf_counter() - start)
"""


def gymnasium_hands(hands: int = 10_000) -> int:
    env = gymnasium.make("Blackjack-v1")
    env.reset(seed=0)
    for _ in range(hands):
        observation, over = env.reset()[0], False
        while not over:
            observation, _, over, _, _ = env.step(int(observation[0] < 17))
    return hands


def open_spiel_hands(hands: int = 20_000) -> int:
    import pyspiel

    game, rng = pyspiel.load_game("blackjack"), random.Random(0)
    for _ in range(hands):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
    return hands


def solving_time(rules: Rules) -> float:
    start = time.perf_counter()
    expected_return(solve(rules), rules)
    return time.perf_counter() - start


def peak_memory(hands: int) -> float:
    tracemalloc.start()
    simulate(solve(SHOE_GAME), SHOE_GAME, hands)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def main() -> None:
    chart = solve(SHOE_GAME)
    peers = {"Gymnasium Blackjack-v1": gymnasium_hands}
    if importlib.util.find_spec("pyspiel"):
        peers["OpenSpiel blackjack"] = open_spiel_hands
    ours = {
        "simulate, one thread": lambda: simulate(chart, SHOE_GAME, 40_000_000).n,
        "simulate, two threads": lambda: simulate(chart, SHOE_GAME, 80_000_000, threads=2).n,
    }
    rates = race({**peers, **ours}, "hands")
    speed_up = rates["simulate, two threads"] / rates["simulate, one thread"]
    print(f"two threads over one: {estimate_mean(speed_up):.2f}")

    new_rules = [
        Rules(hit_soft_17=h17, surrender=surrender, resplit_aces=True)
        for h17 in (False, True)
        for surrender in (False, True)
    ]
    seconds = [solving_time(rules) for rules in new_rules]
    print("solve and expected_return for new rules, seconds:", *(f"{s:.2f}" for s in seconds))
    first = [float(subprocess.check_output([sys.executable, "-c", FIRST_USE])) for _ in range(3)]
    print("import, solve and simulate in a new process, seconds:", *(f"{s:.2f}" for s in first))
    print(f"peak kB for 20 and 200 million hands: {peak_memory(2 * 10**7):.0f} {peak_memory(2 * 10**8):.0f}")


if __name__ == "__main__":
    main()
