"""Running a student's code in a Jupyter kernel of its own, within limits of time and memory.

nbgrader's own runner gives up on a notebook when its kernel dies, has no limit on memory, and holds all that
a cell prints. This one listens only for how each cell ended, so printing costs the grader nothing.
"""

import contextlib
import os
import queue
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_lib.arguments import whole_number

GLANCE = 0.1  # Seconds between looks at a running cell.
GRACE = 1.0  # Seconds that an interrupted cell has to stop.
PATIENCE = 5  # A cell that only waits is stopped after this many times its limit, by the clock.

ENVIRONMENT = {
    # The same work gives the same result, and is charged the same time, on any number of cores.
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "MKL", "OPENBLAS")},
    "PYTHONHASHSEED": "0",
    "PYTHONOPTIMIZE": "",  # It would switch every assert off.
    "MPLBACKEND": "agg",
    # A forgotten `%pip install` must not change the packages that the next student is graded with.
    "PIP_NO_INDEX": "1",
    "PIP_DRY_RUN": "1",
}
# IPython's own exit() ends the kernel a moment later, and the next cell would take the blame.
PREAMBLE = "from sys import exit, exit as quit"
NOT_ATTEMPTED = "Not attempted: it reached a `raise NotImplementedError`."


@dataclass(frozen=True)
class Limits:
    """Processor time for each cell, so that a busy machine fails nobody, and memory for the notebook."""

    seconds: int = 120
    megabytes: int = 2000

    def __post_init__(self) -> None:
        whole_number("The limit in seconds", self.seconds, least=1)
        whole_number("The limit in megabytes", self.megabytes, least=200)


@dataclass(frozen=True)
class Failure:
    """`reason` is in the grader's own words. `error` comes from the code, and so might say anything."""

    reason: str = ""
    error: str = ""
    stopped: bool = False  # The cell never finished, so it is not worth running again.


class Kernel:
    def __init__(self, manager: Any, client: Any, limits: Limits) -> None:
        from course_tools.classroom.family import Family  # It needs the classroom extra.

        self.manager, self.client, self.limits = manager, client, limits
        self.family = Family(manager.provisioner.pid)
        self.usable = True

    def run(self, code: str) -> Failure | None:
        """Run one cell. If the kernel is not `usable` afterwards, start another."""
        request = self.client.execute(code, store_history=False, allow_stdin=False, stop_on_error=False)
        began, (spent_before, _) = time.monotonic(), self.family.usage()
        while True:
            if (reply := self._reply(request, GLANCE)) is None:
                self.family.refresh()
            spent, megabytes = self.family.usage()
            if megabytes > self.limits.megabytes:
                return self._lost(f"It used more than the {self.limits.megabytes:,} MB of memory allowed.")
            if reply is not None:
                return None if reply["status"] == "ok" else _explain(reply)
            if not self.manager.is_alive():
                return self._lost("It made Python crash or quit.")
            if max(spent - spent_before, (time.monotonic() - began) / PATIENCE) > self.limits.seconds:
                self.manager.interrupt_kernel()
                self.usable = self._reply(request, GRACE) is not None
                late = f"It was still running after the {self.limits.seconds} s allowed. Is a loop endless?"
                return Failure(late, stopped=True)

    def _lost(self, reason: str) -> Failure:
        self.usable = False
        return Failure(reason, stopped=True)

    def _reply(self, request: str, seconds: float) -> dict[str, Any] | None:
        with contextlib.suppress(queue.Empty):
            while True:
                message = self.client.get_shell_msg(timeout=seconds)
                if message["parent_header"].get("msg_id") == request:
                    return message["content"]
        return None


def _explain(reply: dict[str, Any]) -> Failure:
    kind, message = reply.get("ename", "Error"), reply.get("evalue", "")
    reasons = {
        "NotImplementedError": NOT_ATTEMPTED,
        "StdinNotImplementedError": "It asked for input(), and nobody is there to type.",
        "SystemExit": "It called exit().",
        "MemoryError": "It asked for more memory than there is.",
    }
    if kind in reasons:
        return Failure(reasons[kind])
    message = re.sub(r"\(\d+\.py, (line \d+)\)$", r"(\1)", message)  # A cell's made-up file name.
    error = message if kind == "AssertionError" and message else f"{kind}: {message}".removesuffix(": ")
    return Failure(error=error[:600].encode(errors="replace").decode())


@contextlib.contextmanager
def start_kernel(limits: Limits) -> Iterator[Kernel]:
    """A new kernel of this very Python, in an empty folder that is removed with it."""
    for _ in range(3):  # Two kernels that start together can pick the same port.
        with _launch(limits) as kernel:
            if kernel is not None:
                yield kernel
                return
    raise ValueError(f"Cannot start a Jupyter kernel with {sys.executable}. Run `course doctor`.")


@contextlib.contextmanager
def _launch(limits: Limits) -> Iterator[Kernel | None]:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (folder / "work").mkdir()
        manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), connection_file=str(folder / "kernel.json")
        )
        manager.start_kernel(
            cwd=folder / "work",
            env={**os.environ, **ENVIRONMENT, "IPYTHONDIR": str(folder / "ipython")},
            extra_arguments=["--HistoryManager.enabled=False", "--InteractiveShell.xmode=Minimal"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        stack.callback(manager.shutdown_kernel, now=True)
        client = manager.client()
        stack.callback(client.stop_channels)
        client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        kernel = Kernel(manager, client, Limits())  # Starting up is not charged to the student.
        stack.callback(kernel.family.kill)
        ready = kernel.run(PREAMBLE) is None
        kernel.limits = limits
        yield kernel if ready else None
