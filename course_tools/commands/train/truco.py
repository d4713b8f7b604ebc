"""Train a Truco agent.

With no options this trains an agent like the champion, in under an hour of one core. --agent master trains
one that is harder to exploit, and takes several hours. Stop it when you like: the same command goes on from
its last checkpoint, and ends with the same agent. (`cfr` alone starts afresh.)
"""

import argparse
import dataclasses
from pathlib import Path
from typing import Any

from course_tools import truco_rules

AGENTS = ("champion", "master", "ppo", "cfr", "exploiter")
WIDEST = 2048


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--agent", choices=AGENTS, default="champion", help="which one (default: champion)")
    parser.add_argument("--against", metavar="AGENT", help="the exploiter's target (default: champion)")
    parser.add_argument("--start", metavar="AGENT", help="a network, or a run's checkpoint, to begin from")
    parser.add_argument(
        "--width", type=int, help="units in each hidden layer (default: as the shipped agent)"
    )
    parser.add_argument("--hands", type=int, help="hands to train on (default: as many as the shipped agent)")
    parser.add_argument("--out", type=Path, help="the file to write (default: my_AGENT.safetensors here)")
    parser.add_argument("--replace", action="store_true", help="write over the file if it exists")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=4, help="cores; changes no result (default: 4)")
    truco_rules.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from course_lib import truco
    from course_lib.arguments import whole_number
    from course_lib.files import check_new, check_output, delete

    out = (arguments.out or Path(f"my_{arguments.agent}.safetensors")).expanduser()
    check_output(out, arguments.against, arguments.start)
    check_new(out, arguments.replace)
    if arguments.against and arguments.agent != "exploiter":
        raise ValueError("Only an exploiter trains against another agent. Add --agent exploiter.")
    if arguments.agent == "cfr" and (arguments.start or arguments.width is not None):
        raise ValueError("cfr is a table, which has no --start and no --width. Leave them out.")
    if arguments.width is not None:
        whole_number("--width", arguments.width, least=1, most=WIDEST)
    whole_number("--jobs", arguments.jobs, least=1)
    if arguments.hands is not None:
        whole_number("--hands", arguments.hands, least=1)
    whole_number("--seed", arguments.seed)
    target = (arguments.against or "champion") if arguments.agent == "exploiter" else None
    checkpoint = out.with_name(f"{out.name}.checkpoint")

    agent = _by_cfr(arguments) if arguments.agent == "cfr" else _by_rounds(arguments, target, checkpoint)
    agent.save(out)
    if arguments.agent != "cfr":
        delete(checkpoint)
    print(f"Saved {out}. Open it with truco.load_agent({str(out)!r}).")
    rules = truco_rules.chosen(arguments)
    print(truco.evaluate(out, target or "rule_based", matches=4000, seed=arguments.seed, rules=rules))


def _by_cfr(arguments: argparse.Namespace) -> Any:
    from course_lib.truco.training import mccfr

    return mccfr.train(arguments.hands or mccfr.DEALS, arguments.seed, rules=truco_rules.chosen(arguments))


def _by_rounds(arguments: argparse.Namespace, target: str | None, checkpoint: Path) -> Any:
    from course_lib.learning import progress
    from course_lib.truco.training import recipes, self_play

    recipe = recipes.RECIPES[arguments.agent]
    if arguments.hands:
        recipe = recipe.for_hands(arguments.hands)
    if arguments.width:
        widths = (arguments.width,) * len(recipe.actor)
        recipe = dataclasses.replace(recipe, actor=widths, critic=widths)
    rules = truco_rules.chosen(arguments)
    training = self_play.Run(recipe, arguments.seed, target, arguments.start, arguments.jobs, rules=rules)
    if checkpoint.exists():
        training.restore(checkpoint)
        print(f"Going on from {checkpoint}, at round {training.played:,} of {training.rounds:,}.", flush=True)
    else:
        training.save(checkpoint)
        print(f"Training for {training.rounds:,} rounds. Checkpoints go to {checkpoint}.", flush=True)
    with progress(label="Rounds", total=training.rounds, initial=training.played) as bar:
        for played in training.train(checkpoint):
            bar.update()
            if bar.disable and played % self_play.ROUNDS_A_CHECKPOINT == 0:  # A log shows no bar.
                print(f"Round {played:,} of {training.rounds:,} is saved.", flush=True)
    return training.agent()
