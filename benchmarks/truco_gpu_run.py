"""The course's trainer, with its hands played on an NVIDIA GPU. It needs `pip install numba-cuda`.

Only `gather` differs from `Run`. The rules, the features, the judging of moves, the objective and the
optimisers are the library's own code, which numba and torch compile for the GPU. There each hand has a
thread of its own, and all the hands take their turns together.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numba import cuda
from torch import Tensor

from course_lib.chance import random_below, random_fraction
from course_lib.compiler import compiled
from course_lib.learning.networks import masked
from course_lib.truco import fast
from course_lib.truco.agents.trained import NetworkAgent
from course_lib.truco.fast.encoding import N_FEATURES, write_features, write_secrets
from course_lib.truco.training import scores
from course_lib.truco.training.experience import Sheet, judge_move
from course_lib.truco.training.hands import N_STATE, allowed
from course_lib.truco.training.objective import Experience
from course_lib.truco.training.self_play import Each, Run
from course_lib.truco.training.starting import new_network

TURNS = 17  # The longest hand: six cards, three trucos and their answers, four envido calls and an answer.
THREADS_A_BLOCK = 64


class Tables(NamedTuple):
    """All the hands in play. Turn `t` of hand `h` is row `t * hands + h` here and in the sheet."""

    games: Any  # A row for each hand.
    streams: Any
    ends: Any  # The score [before or after, hand], as in `Played`.
    states: Any  # A row for each turn.
    movers: Any  # Who had a choice to make, or NONE.
    starts: Any
    worth: Any
    points: Any


@compiled
def deal(hand: int, tables: Tables, sheet: Sheet, _: int) -> None:
    """Start a hand from a sampled score."""
    game = tables.games[hand]
    stream = tables.streams[hand]
    start = tables.starts[random_below(stream, len(tables.starts))]
    fast.start(game, start[0], start[1], stream)
    _note_score(game, game.mano, tables.ends[0, hand])


@compiled
def look(hand: int, tables: Tables, sheet: Sheet, turn: int) -> None:
    """Write down what the player to move is facing."""
    game = tables.games[hand]
    row = turn * len(tables.games) + hand
    bits = allowed(game, False)
    for action in range(fast.N_ACTIONS):
        sheet.legal[row, action] = bits >> action & 1
    tables.movers[row] = fast.NONE
    if bits & (bits - 1):  # More than one move is allowed.
        tables.movers[row] = game.player
        sheet.games[row] = game
        write_features(game, game.player, False, tables.states[row, :N_FEATURES])
        write_secrets(game, game.player, tables.states[row, N_FEATURES:])


@compiled
def move(hand: int, tables: Tables, sheet: Sheet, turn: int) -> None:
    """Draw a move by its chance, and make it."""
    game = tables.games[hand]
    row = turn * len(tables.games) + hand
    if game.player == fast.NONE:
        return
    luck = random_fraction(tables.streams[hand])
    for action in range(fast.N_ACTIONS):
        if luck >= 0 and sheet.chances[row, action] > 0:
            sheet.actions[row] = action
            luck -= sheet.chances[row, action]
    fast.step(game, sheet.actions[row])
    _note_score(game, 1 - game.mano, tables.ends[1, hand])


@compiled
def judge(hand: int, tables: Tables, sheet: Sheet, trace: float) -> None:
    """Judge a hand's decisions, from the last to the first."""
    end = tables.ends[1, hand]
    outcome = tables.worth[end[0], end[1], end[2]]
    for turn in range(TURNS - 1, -1, -1):
        row = turn * len(tables.games) + hand
        if tables.movers[row] != fast.NONE:
            outcome = judge_move(sheet, row, outcome, tables.worth, tables.points, trace)


@compiled
def _note_score(game: fast.Game, mano: int, out: np.ndarray) -> None:
    out[0] = mano
    out[1] = game.score[0]
    out[2] = game.score[1]


class GpuRun(Run):
    """A run of a recipe that has no league and no mazo. An opponent must be a network, such as `master`."""

    device = "cuda"

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.recipe.mazo or self.recipe.generations:
            raise ValueError("A recipe with a league or the mazo is trained by `course train truco` alone.")
        if self.opponent is not None:
            if not isinstance(self.opponent, NetworkAgent) or self.opponent.style != "sample without mazo":
                raise ValueError("The opponent must be a network that never goes to the mazo.")
            self.rival = new_network(N_FEATURES, [1], 0, self.opponent.layers).to(self.device)
            self.rivals_floor = self.opponent.floor
        for network in self.learner.children():
            network.to(self.device)
        self.tables, self.sheet = self._make_room(self.recipe.hands_a_round)
        self.launch = self._launcher()
        self.play_hands = self._recorded(self._play_hands)

    def gather(self, each: Each) -> tuple[Sequence[Experience], np.ndarray, np.ndarray]:
        """Play a round's hands, all in one shard."""
        tables, sheet = self.tables, self.sheet
        hands = len(tables.games)
        streams = np.random.default_rng([self.seed, self.played]).integers(2**63, size=(hands, 1))
        tables.streams.view(torch.int64).copy_(torch.from_numpy(streams))
        tables.worth.copy_(torch.from_numpy(self.chances))
        self.play_hands()
        if self.opponent is not None:
            tables.movers.masked_fill_(tables.movers == 1, fast.NONE)
        before, after = tables.ends.cpu().numpy().copy()

        rows = (tables.movers != fast.NONE).nonzero()[:, 0]
        states = tables.states.index_select(0, rows)
        with torch.no_grad():
            sheet.guesses[rows] = self.learner.critic(states)
        self.launch(judge, self.recipe.trace)
        for_critic = sheet.goes_on[rows] & (rows % hands % 2 == 1)
        columns = (sheet.legal, sheet.actions, sheet.chances, sheet.advantages, sheet.targets)
        seen = Experience._make([states, *(column[rows] for column in columns), for_critic])
        return [seen], before, after

    @torch.no_grad()
    def _play_hands(self) -> None:
        hands = len(self.tables.games)
        self.launch(deal, 0)
        for turn in range(TURNS):
            rows = slice(turn * hands, (turn + 1) * hands)
            self.launch(look, turn)
            features = self.tables.states[rows, :N_FEATURES]
            legal = self.sheet.legal[rows]
            chances = masked(self.learner.actor(features), legal).softmax(dim=1)
            if self.opponent is not None:
                theirs = _floored(masked(self.rival(features), legal).softmax(dim=1), self.rivals_floor)
                chances = torch.where(self.tables.movers[rows, None] == 1, theirs, chances)
            self.sheet.chances[rows] = chances
            self.launch(move, turn)

    def _make_room(self, hands: int) -> tuple[Any, Any]:
        """The tables and the sheet, as tensors. Torch has no records, so a game is a row of bytes."""
        rows = TURNS * hands
        tables = Tables(
            games=fast.new_games(hands, self.rules)[:, None].view(np.int8),
            streams=np.zeros((hands, 1), np.uint64),
            ends=np.zeros((2, hands, 3), np.int64),
            states=np.zeros((rows, N_STATE), np.float32),
            movers=np.zeros(rows, np.int8),
            starts=scores.starts(self.rules.target),
            worth=self.chances,
            points=scores.point_values(self.rules.target),
        )
        sheet = Sheet(
            games=np.zeros((rows, fast.GAME.itemsize), np.int8),
            legal=np.zeros((rows, fast.N_ACTIONS), bool),
            chances=np.zeros((rows, fast.N_ACTIONS), np.float32),
            actions=np.zeros(rows, np.int64),
            guesses=np.zeros((rows, fast.N_ACTIONS), np.float32),
            tried=np.zeros((rows, fast.GAME.itemsize), np.int8),
            advantages=np.zeros((rows, fast.N_ACTIONS), np.float32),
            targets=np.zeros(rows, np.float32),
            goes_on=np.zeros(rows, bool),
        )
        upload = functools.partial(torch.tensor, device=self.device)
        return Tables(*map(upload, tables)), Sheet._make(map(upload, sheet))

    def _for_numba(self, share: Callable[[Tensor], Any]) -> tuple[Tables, Sheet]:
        """The same memory as numba's arrays, in which games are records again."""

        def records(array: Any) -> Any:
            return array.view(fast.GAME).reshape(len(array))

        tables = Tables(*map(share, self.tables))
        sheet = Sheet(*map(share, self.sheet))
        return (
            tables._replace(games=records(tables.games)),
            sheet._replace(games=records(sheet.games), tried=records(sheet.tried)),
        )

    def _launcher(self) -> Callable[[Any, float], None]:
        """A function that does one of the jobs above for every hand at once."""
        tables, sheet = self._for_numba(cuda.as_cuda_array)
        kernels = {job: _kernel(job) for job in (deal, look, move, judge)}
        blocks = -(-len(tables.games) // THREADS_A_BLOCK)

        def launch(job: Any, argument: float) -> None:
            stream = cuda.external_stream(torch.cuda.current_stream().cuda_stream)
            kernels[job][blocks, THREADS_A_BLOCK, stream](tables, sheet, argument)

        return launch

    def _recorded(self, work: Callable[[], None]) -> Callable[[], None]:
        """Record the work's hundreds of small steps, so that one call starts them all."""
        work()  # Nothing can be compiled while it is being recorded.
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            work()
        return graph.replay


@functools.cache
def _kernel(job: Any) -> Any:
    def for_my_hand(tables: Tables, sheet: Sheet, argument: float) -> None:
        hand: int = cuda.grid(1)  # type: ignore[call-arg]
        if hand < len(tables.games):
            job(hand, tables, sheet, argument)

    return cuda.jit(for_my_hand)


def _floored(chances: Tensor, floor: float) -> Tensor:
    """The chances of an agent that drops its unlikely moves."""
    kept = chances * (chances >= chances.amax(dim=1, keepdim=True).clamp(max=floor))
    return kept / kept.sum(dim=1, keepdim=True)
