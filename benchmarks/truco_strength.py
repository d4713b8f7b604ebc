"""Measures `master` and `champion` against bots, each other and their exploiters: data/truco/strength.csv.

The six exploiters take about an hour of processor time. They are kept in a folder (the first argument,
or `truco_exploiters` here), so a second run only measures. Empty it when an agent changes.
"""

import sys
from pathlib import Path

import pandas as pd

from course_lib import truco
from course_lib.files import write_atomically
from course_lib.paths import DATA
from course_lib.truco.agents import HABITS
from course_tools.cli import main as course

AGENTS = ("master", "champion")
STARTS = {"master": 101, "champion": 102, "ppo": 103}  # Where each exploiter starts, and its seed.
SEED, MATCHES = 2027, 20_000


def exploiter(agent: str, start: str, folder: Path) -> Path:
    """The file of one exploiter, trained now if it is not there."""
    path = folder / f"{agent}_hunted_from_{start}.safetensors"
    options = f"train truco --agent exploiter --against {agent} --start {start} --seed {STARTS[start]} --out"
    if not path.exists() and (status := course([*options.split(), str(path)])):
        sys.exit(status)
    return path


def main() -> None:
    folder, rows = Path(sys.argv[1] if sys.argv[1:] else "truco_exploiters"), []
    for agent, other in (AGENTS, AGENTS[::-1]):
        opponents: dict[str, str | Path] = {name: name for name in (other, "rule_based", "cfr", *HABITS)}
        opponents |= {f"exploiter from {start}": exploiter(agent, start, folder) for start in STARTS}
        for name, opponent in opponents.items():
            wins = truco.evaluate(agent, opponent, MATCHES, SEED).win_rate
            rows.append((agent, name, wins.mean, wins.low, wins.high, MATCHES))
    table = pd.DataFrame(rows, columns=["agent", "opponent", "wins", "low", "high", "matches"]).round(4)
    write_atomically(DATA / "truco" / "strength.csv", table.to_csv(index=False, lineterminator="\n"))
    print(table.to_string(index=False))


if __name__ == "__main__":
    main()
