"""A guest and all the processes that it has started: their time and their memory."""

import contextlib
import math
import os
import signal
import sys
import time
from typing import Literal

import psutil

GLANCE = 0.1  # Seconds between looks.
PATIENCE = 10  # Times the limit, by the clock: not all sleep can be seen.
# Windows calls a sleeping process running. There, one that gets no processor for this many seconds is asleep.
TELLS_SLEEP = sys.platform != "win32"
STILLNESS = 1.0
DYING = 5  # Seconds that a killed process may take to go.


class Family:
    """Holds a process and its descendants to a limit of time and of memory.

    Time is processor time, plus sleep at `sleep_costs` a second. Waiting for a processor is free. Any member
    may end at any moment, so psutil's errors are expected.
    """

    def __init__(self, pid: int, megabytes: int, sleep_costs: float = 1.0) -> None:
        self.head, self.megabytes, self.sleep_costs = psutil.Process(pid), megabytes, sleep_costs
        self.members = [self.head]
        self.allow(0)

    @property
    def too_large(self) -> str:
        return f"It used more than the {self.megabytes:,} MB of memory allowed."

    def allow(self, seconds: float, until: float = math.inf) -> None:
        """Set the clock. At `until`, by `time.monotonic`, the time is up whatever has been used."""
        self._until = until
        self.seconds = seconds
        self._slept = self._waited = self._still = 0.0
        self._used_before = self._used = self.usage()[0]
        self._looked_at = time.monotonic()

    def look(self) -> Literal["memory", "time", ""]:
        """The limit that has been passed, if any. Call it at each glance while an answer is awaited."""
        self._refresh()
        (used, megabytes), now = self.usage(), time.monotonic()
        passed = min(now - self._looked_at, 2 * GLANCE)  # In a longer gap, nobody was waiting for it.
        self._still = self._still + passed if used == self._used else 0.0
        if self._still and self._asleep():
            self._slept += passed
        self._used, self._looked_at, self._waited = used, now, self._waited + passed
        if megabytes > self.megabytes:
            return "memory"
        charged = used - self._used_before + self._slept * self.sleep_costs
        out_of_time = max(charged, self._waited / PATIENCE) > self.seconds or now > self._until
        return "time" if out_of_time else ""

    def is_headless(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return self.head.status() == psutil.STATUS_ZOMBIE
        return True

    def usage(self) -> tuple[float, float]:
        """Seconds of processor time so far, and megabytes held now."""
        seconds = megabytes = 0.0
        for process in self.members:
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                megabytes += process.memory_info().rss / 1e6
        return seconds, megabytes

    def kill(self) -> None:
        self._refresh()
        for process in self.members:
            with contextlib.suppress(psutil.Error):
                process.kill()
        if sys.platform == "win32":  # Until they are gone, their folder cannot be removed.
            with contextlib.suppress(psutil.Error):
                psutil.wait_procs(self.members, timeout=DYING)
        else:  # Also those whose parent has gone. The head leads a session of its own.
            with contextlib.suppress(OSError):
                os.killpg(self.head.pid, signal.SIGKILL)

    def _refresh(self) -> None:
        """One whose parent has gone is nobody's child, but it is still a member."""
        with contextlib.suppress(psutil.Error):
            known = [process for process in self.members if process.is_running()]
            self.members = list(dict.fromkeys([*self.head.children(recursive=True), *known, self.head]))

    def _asleep(self) -> bool:
        """Waiting of its own accord, and not for a processor or the disk."""
        if not TELLS_SLEEP:
            return self._still > STILLNESS
        with contextlib.suppress(psutil.Error):
            states = {process.status() for process in self.members}
            return not states & {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}
        return False
