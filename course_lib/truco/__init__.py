"""Argentine Truco for two players. docs/truco.md is the reference.

The widgets and figures are in `table`, `replay` and `plots`, which are imported by name.
"""

from course_lib.truco.agents import Agent, EncodedAgent, load_agent
from course_lib.truco.batch import Batch
from course_lib.truco.calls import IllegalAction, read_action
from course_lib.truco.cards import DECK, RANK, tanto
from course_lib.truco.encoding import action_mask, action_names, encode
from course_lib.truco.evaluation import evaluate, play_match, round_robin
from course_lib.truco.match import Match
from course_lib.truco.rules import PARDA, Rules
from course_lib.truco.view import View

__all__ = [
    "DECK",
    "PARDA",
    "RANK",
    "Agent",
    "Batch",
    "EncodedAgent",
    "IllegalAction",
    "Match",
    "Rules",
    "View",
    "action_mask",
    "action_names",
    "encode",
    "evaluate",
    "load_agent",
    "play_match",
    "read_action",
    "round_robin",
    "tanto",
]
