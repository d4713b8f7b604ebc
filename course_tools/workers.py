"""Where long work runs: in this process, in several, or on a Dask cluster.

Work is written once, as `joblib.Parallel(return_as="generator")(tasks)` with no number of jobs, and `spread`
decides where it goes. A worker may be another machine, so a task takes and returns content, never a path.
"""

import argparse
import contextlib
import importlib.metadata
from collections.abc import Iterator
from typing import Any

from course_lib.arguments import whole_number

PROJECT = "learning-at-the-table"
MOST_JOBS = 256
PATIENCE = 20  # Seconds for a scheduler to answer, and then for its first worker to arrive.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --jobs and --cluster, whose values go to `spread`."""
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", type=int, default=1, help="how many processes work side by side (default: 1)"
    )
    where.add_argument(
        "--cluster", metavar="ADDRESS", help="work on this Dask scheduler, such as tcp://127.0.0.1:8786"
    )


@contextlib.contextmanager
def spread(jobs: int = 1, cluster: str | None = None) -> Iterator[None]:
    """Within this block joblib uses `jobs` processes, or else every worker of the cluster at that address."""
    from joblib import parallel_config

    jobs = whole_number("jobs", jobs, least=1, most=MOST_JOBS)
    if cluster is None:
        with parallel_config(backend="loky", n_jobs=jobs):
            yield
    else:
        with _connect(cluster) as client, parallel_config(backend="dask", n_jobs=-1, client=client):
            _check_workers(client, cluster)
            yield


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError(
            'A cluster needs Dask. In the course\'s folder, run: pip install ".[cluster]"'
        ) from None
    example = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    if not address.strip():  # Dask would start a cluster of its own.
        raise ValueError(f"The cluster's address is empty. {example}")
    try:
        return Client(address.strip(), timeout=PATIENCE, set_as_default=False)
    except OSError:
        raise ValueError(f"No Dask scheduler answers at {address}. Is it running? {example}") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(f"Cannot use {address!r} as a cluster ({error}). {example}") from None


def _check_workers(client: Any, address: str) -> None:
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
