"""Our end of a guest: starting it, asking it things, and ending it when it passes a limit."""

import contextlib
import itertools
import json
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from typing import Any

from course_tools.classroom.running import confinement
from course_tools.classroom.running.family import GLANCE, Family
from course_tools.classroom.running.limits import DISK_MEGABYTES, MOST_FILES, Limits
from course_tools.classroom.running.lodging import Lodging

STARTING = 120  # Seconds for Python and the course to load, which is not the student's doing.
GRACE = 1.0  # Seconds that an interrupted guest has to answer.
REPLY_LIMIT = 200_000
GLANCES_AT_DISK = 5  # Its folder is measured at every fifth glance.
CRASHED = "It made Python crash or quit."
OVERFULL = f"It wrote more than the {DISK_MEGABYTES} MB or {MOST_FILES:,} files allowed."


class Stopped(Exception):
    """Why the guest gave no answer."""


class Host:
    """Asking blocks, which is fast. A thread watches meanwhile, and ends the wait by killing the guest.

    `role` is the dotted name of the class that answers there. With `gently`, a guest that runs out of time is
    first interrupted, as by Ctrl-C, so that it may live on.
    """

    def __init__(self, role: str, limits: Limits, sleep_costs: float = 1.0, gently: bool = False) -> None:
        if limits.confined:
            confinement.require()
        self.ended = ""  # Why the guest is no more.
        self._gently = gently and sys.platform != "win32"
        self._asking = False
        self._interrupted_at = math.inf
        self._lodging = lodging = Lodging(limits)
        account: dict[str, Any] = {}
        if limits.user and sys.platform != "win32":
            import pwd

            account = {"user": limits.user, "group": pwd.getpwnam(limits.user).pw_gid, "extra_groups": []}
        self._guest = subprocess.Popen(
            [sys.executable, "-P", "-m", "course_tools.classroom.running.guest"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=lodging.work,
            env=lodging.environment,
            # Ctrl-C is for us alone, or it would count as the student's error. The second is for Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **account,
        )
        self._family = Family(self._guest.pid, limits.megabytes, sleep_costs)
        self._looking = threading.Lock()
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self.allow(STARTING, "It did not start in time.")
        self._watcher.start()
        may_read = lodging.may_read if limits.confined else []
        try:
            if fault := self.ask(os.getpid(), role, str(lodging.folder), may_read).get("fault"):
                raise Stopped(fault)
        except Stopped as stop:
            self.close()
            raise ValueError(f"Cannot start {sys.executable} for students' code. {stop}") from None

    def allow(self, seconds: float, too_slow: str, until: float = math.inf) -> None:
        """Set its clock, and the reason to give if that runs out. `until` is by `time.monotonic`."""
        with self._looking:
            self._too_slow = too_slow
            self._family.allow(seconds, until)

    def ask(self, *request: Any) -> dict[str, Any]:
        assert self._guest.stdin and self._guest.stdout
        self._interrupted_at = math.inf
        self._asking = True
        try:
            self._guest.stdin.write(pickle.dumps(request))
            self._guest.stdin.flush()
            reply = dict(json.loads(self._guest.stdout.readline(REPLY_LIMIT)))
        except (OSError, ValueError, TypeError, RecursionError):
            self._kill(CRASHED)
            raise Stopped(self.ended) from None
        finally:
            with self._looking:
                self._asking = False
        if self._interrupted_at < math.inf:
            raise Stopped(self._too_slow)
        return reply

    def check_room(self) -> None:
        """Stop a guest that holds too much memory or disk now, so that its next request is not blamed."""
        with self._looking:
            if self._family.usage()[1] > self._family.megabytes:
                self._kill(self._family.too_large)
            elif self._lodging.is_overfull():
                self._kill(OVERFULL)
        if self.ended:
            raise Stopped(self.ended)

    def close(self) -> None:
        self._closing.set()
        self._watcher.join()
        self._kill("It was sent away.")
        self._guest.wait()
        for pipe in filter(None, (self._guest.stdin, self._guest.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()
        self._lodging.remove()

    def _watch(self) -> None:
        for glance in itertools.count(1):
            if self._closing.wait(GLANCE) or self.ended:
                return
            with self._looking:
                if self._asking:
                    self._look()
                if glance % GLANCES_AT_DISK == 0 and self._lodging.is_overfull():
                    self._kill(OVERFULL)

    def _look(self) -> None:
        passed = self._family.look()
        if passed == "memory":
            self._kill(self._family.too_large)
        elif self._family.is_headless():  # A process that it started may still hold the pipe open.
            self._kill(CRASHED)
        elif passed == "time" and self._gently and self._interrupted_at == math.inf:
            self._interrupted_at = time.monotonic()
            self._guest.send_signal(signal.SIGINT)
        elif passed == "time" and (not self._gently or time.monotonic() > self._interrupted_at + GRACE):
            self._kill(self._too_slow)

    def _kill(self, reason: str) -> None:
        self.ended = self.ended or reason
        self._family.kill()
