"""Where long work runs: in this process, in several, or on a Dask cluster.

Work is written once, as `joblib.Parallel(return_as="generator")(tasks)` with no number of jobs, and `spread`
decides where it goes. A worker may be another machine, so a task takes and returns content, never a path.
"""

import argparse
import contextlib
import importlib.util
from collections.abc import Iterator

from course_lib.arguments import whole_number

MOST_JOBS = 256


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
        return
    if not importlib.util.find_spec("distributed"):
        raise ValueError('A cluster needs Dask. In the course\'s folder, run: pip install ".[cluster]"')
    from course_tools.cluster import connect

    with connect(cluster) as backend, parallel_config(backend=backend, n_jobs=-1):
        yield
