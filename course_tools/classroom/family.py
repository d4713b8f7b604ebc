"""A process and all that it has started: what they use between them, and an end to them all."""

import contextlib

import psutil


class Family:
    """Any member may end at any moment, so psutil's errors are expected."""

    def __init__(self, pid: int) -> None:
        self.head = psutil.Process(pid)
        self.members = [self.head]

    def refresh(self) -> None:
        """Look for new members. This reads the whole table of processes, so it is not done at every look."""
        with contextlib.suppress(psutil.Error):
            self.members = [*self.head.children(recursive=True), self.head]

    def usage(self) -> tuple[float, float]:
        """Seconds of processor time so far, and megabytes held now."""
        seconds = megabytes = 0.0
        for process in self.members:
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                megabytes += process.memory_info().rss / 1e6
        return seconds, megabytes

    def kill(self) -> None:
        self.refresh()
        for process in self.members:
            with contextlib.suppress(psutil.Error):
                process.kill()
