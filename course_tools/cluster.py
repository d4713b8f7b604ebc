"""A Dask cluster as a joblib backend.

joblib has one of its own, with two faults. Given a single worker it quietly works on this machine, which is
no place for code that was sent away to isolate it. And it misses a task that kills its workers.
"""

import contextlib
import importlib.metadata
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

from distributed import Client, Future, KilledWorker
from joblib import ParallelBackendBase

from course_tools import PROJECT

PATIENCE = 20  # Seconds for a scheduler to answer, and then for its first worker to arrive.
EXAMPLE = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."


class Cluster(ParallelBackendBase):
    supports_retrieve_callback = True

    def __init__(self, client: Client) -> None:
        super().__init__(nesting_level=0)
        self.client = client

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(sum(self.client.nthreads().values()), 2)  # With 1, joblib would use no backend.

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Future:
        future = self.client.submit(func, pure=False)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future) -> Any:
        try:
            return future.result()
        except KilledWorker:
            raise ValueError("A task ended every worker that tried it. Do they have enough memory?") from None
        except CancelledError:
            raise ValueError("The cluster was lost. Start it again, and then this command.") from None


@contextlib.contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """The cluster whose scheduler is at this address, once it has a worker."""
    if not address.strip():  # Dask would start a cluster of its own.
        raise ValueError(f"The cluster's address is empty. {EXAMPLE}")
    try:
        client = Client(address.strip(), timeout=PATIENCE, set_as_default=False)
    except OSError:
        raise ValueError(f"No Dask scheduler answers at {address}. Is it running? {EXAMPLE}") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(f"Cannot use {address!r} as a cluster ({error}). {EXAMPLE}") from None
    with client:
        check_workers(client, address)
        yield Cluster(client)


def check_workers(client: Client, address: str) -> None:
    """A worker without this very version of the course would fail obscurely, or give other results."""
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise ValueError(f"The cluster has no workers. Start one with: dask worker {address}") from None
    ours = importlib.metadata.version(PROJECT)
    for worker, theirs in client.run(importlib.metadata.version, PROJECT, on_error="return").items():
        if theirs != ours:
            found = f"version {theirs}" if isinstance(theirs, str) else "no copy"
            raise ValueError(f"The worker {worker} has {found} of the course. Install version {ours} there.")
