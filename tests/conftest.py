import os
import signal
from unittest import mock

import matplotlib
import pytest
from hypothesis import settings

settings.register_profile("course", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("course")


ON_REQUEST = {
    "slow": "add the long runs behind the headline figures",
    "install": "add the tests that install the course in a new environment, which need pip's index",
    "solved": "add every lesson with its solutions typed in",
}


def pytest_configure():
    # A background job ignores Ctrl-C, and so would the programs that these tests start and then interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    matplotlib.use("agg")  # `no_windows` comes too late for this process, and serves those that tests start.


def pytest_addoption(parser):
    for marker, about in ON_REQUEST.items():
        parser.addoption(f"--{marker}", action="store_true", help=about)


def pytest_collection_modifyitems(config, items):
    for marker in ON_REQUEST:
        if not config.getoption(f"--{marker}"):
            config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(marker)])
            items[:] = [item for item in items if not item.get_closest_marker(marker)]


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")


@pytest.fixture(scope="module")  # Even an idle cluster keeps a tenth of a core busy.
def cluster(tmp_path_factory):
    """The address of a real Dask cluster of two worker processes, on loopback."""
    from distributed import LocalCluster

    # Dask sets MALLOC_TRIM_THRESHOLD_ in this process. Kernels that inherited it would run at half speed.
    with (
        mock.patch.dict(os.environ),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",  # Even with no dashboard it answers HTTP, by default on 8787.
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as running,
    ):
        yield running.scheduler_address
