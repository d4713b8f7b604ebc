"""A stand-in for the grader's kernel, which saves starting Python and loading the libraries each time."""

import ast
import contextlib
import copy
import functools
import io
import linecache
import signal
import sys
import warnings
from unittest import mock

import matplotlib.pyplot as plt

from course_tools.assignments import heirloom
from course_tools.checks.patience import TooSlow, time_limit
from course_tools.classroom import Limits
from course_tools.classroom.running import in_kernel, steps
from course_tools.classroom.running.kernel import Failure, explain


@contextlib.contextmanager
def processor_seconds(seconds):
    def stop(*_):
        raise TooSlow

    if not hasattr(
        signal, "setitimer"
    ):  # Windows. A thread for each cell is slow, so only a short limit is kept.
        with time_limit(seconds) if seconds < Limits.seconds else contextlib.nullcontext():
            yield
        return
    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@functools.lru_cache(maxsize=512)
def compiled(code):
    """The cell's statements, and the expression that it ends in."""
    name, tree = f"<cell {abs(hash(code))}>", ast.parse(code)
    linecache.cache[name] = (0, None, code.splitlines(True), name)
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    return compile(tree, name, "exec"), compile(ast.Expression(last) if last else "None", name, "eval")


class Kernel:
    usable = True

    def __init__(self, seconds):
        self.seconds, self.names, self.value = seconds, {"__name__": "__main__"}, ("", "")

    def run(self, code, valued=False):
        try:
            with processor_seconds(self.seconds):
                body, last = compiled(code)
                exec(body, self.names)
                self.value = in_kernel.describe(eval(last, self.names)).partition(" ")[::2]
        except TooSlow:
            return Failure("It was still running.", stopped=True)
        except Exception as error:
            return explain(type(error).__name__, str(error))
        return None


def remembered(draw):
    """Drawing the heirloom's photographs takes longer than reading them."""
    kept = {}

    def again(own, *arguments, **trouble):
        key = own.seed, *arguments, *trouble.items()
        return copy.deepcopy(kept.get(key) or kept.setdefault(key, draw(own, *arguments, **trouble)))

    return again


PHOTOGRAPHS = {name: remembered(getattr(heirloom.Heirloom, name)) for name in ("photo", "album")}


@contextlib.contextmanager
def start_kernel(limits):
    sys.modules["_grader"] = in_kernel
    with (
        mock.patch.multiple(heirloom.Heirloom, **PHOTOGRAPHS),
        plt.rc_context(),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield Kernel(limits.seconds)
    plt.close("all")


def in_process():
    """Within `with`, grading runs here. Only for code that is known to do no harm."""
    return mock.patch.object(steps, "start_kernel", start_kernel)
