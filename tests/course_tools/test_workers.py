import contextlib
import importlib.metadata
import os
import shutil
import socket
import sys
import time
from unittest import mock

import psutil
import pytest
from distributed import Client, LocalCluster
from joblib import Parallel, delayed

from course_lib.blackjack.training import studies
from course_lib.paths import ROOT
from course_tools import cluster as clusters
from course_tools import workers
from course_tools.cli import main


def processes_used(**where):
    with workers.spread(**where):
        return set(Parallel(return_as="generator")(delayed(os.getpid)() for _ in range(8)))


@contextlib.contextmanager
def own_cluster(**options):
    quiet = {"dashboard": False, "allowed_failures": 0}
    with (
        mock.patch.dict(os.environ),  # As for the `cluster` fixture.
        LocalCluster(
            host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_kwargs=quiet, **options
        ) as running,
    ):
        yield running


def test_work_goes_where_it_is_sent(cluster):
    with Client(cluster, set_as_default=False) as client:
        theirs = set(client.run(os.getpid).values())
    assert len(theirs) == 2 and processes_used(cluster=cluster) <= theirs
    assert processes_used() == {os.getpid()}
    assert not processes_used(jobs=2) & {os.getpid(), *theirs}


@pytest.mark.parametrize(
    "settings",
    [{"hands": 10_000}, pytest.param({"method": "reinforce", "updates": 5}, marks=pytest.mark.slow)],
    ids=["table", "network"],
)
def test_a_study_is_the_same_on_a_cluster(settings, cluster, tmp_path, monkeypatch):
    monkeypatch.setitem(studies.STUDIES, "small", {"learner": settings})
    study = ["train", "blackjack", "--study", "small", "--out"]
    assert main([*study, str(tmp_path / "here.csv")]) == 0
    monkeypatch.setattr(studies, "train", None)  # From here on, only a worker can train.
    assert main([*study, str(tmp_path / "there.csv"), "--cluster", cluster]) == 0
    here = (tmp_path / "here.csv").read_text()
    assert here == (tmp_path / "there.csv").read_text() and "learner,4," in here


def test_the_test_cluster_listens_on_loopback_only(cluster):
    with Client(cluster, set_as_default=False) as client:
        theirs = client.run(os.getpid).values()
    sockets = [each for pid in (os.getpid(), *theirs) for each in psutil.Process(pid).net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_an_error_in_a_task_comes_back(cluster):
    with pytest.raises(ValueError, match="invalid literal"), workers.spread(cluster=cluster):
        Parallel()(delayed(int)(text) for text in ("1", "one"))


@pytest.mark.parametrize(
    ("where", "reason"),
    [({"jobs": 0}, "from 1 to"), ({"cluster": " "}, "empty"), ({"cluster": "tpc://127.0.0.1"}, "Cannot use")],
)
def test_bad_arguments(where, reason):
    with pytest.raises(ValueError, match=reason):
        processes_used(**where)


def test_no_scheduler_no_workers_and_no_dask(monkeypatch):
    with own_cluster(n_workers=0) as empty:
        monkeypatch.setattr(clusters, "PATIENCE", 0.5)
        with Client(empty, set_as_default=False) as client, pytest.raises(ValueError, match="no workers"):
            clusters.check_workers(client, empty.scheduler_address)
    with socket.socket() as deaf, pytest.raises(ValueError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        processes_used(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ValueError, match=r"pip install \"\.\[cluster\]"):
        processes_used(cluster=empty.scheduler_address)


def test_a_single_worker_still_does_the_work_and_its_end_is_told():
    with own_cluster(n_workers=1, threads_per_worker=1) as small:
        address = small.scheduler_address
        assert os.getpid() not in processes_used(cluster=address)
        with pytest.raises(ValueError, match="ended every worker"), workers.spread(cluster=address):
            Parallel()([delayed(os._exit)(1)])


def test_a_lost_cluster_is_told():
    with (
        own_cluster(n_workers=1, threads_per_worker=1) as small,
        workers.spread(cluster=small.scheduler_address),
    ):
        small.scale(0)
        deadline = time.monotonic() + 60
        # A task that landed on the leaving worker would be blamed for its end.
        while small.scheduler.workers:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        waiting = Parallel(return_as="generator")([delayed(time.sleep)(100)])
        small.close()
        with pytest.raises(ValueError, match="cluster was lost"):
            list(waiting)


def test_workers_need_the_same_packages(cluster, monkeypatch):
    real = importlib.metadata.version
    monkeypatch.setattr(importlib.metadata, "version", lambda name: "0.1" if name == "numba" else real(name))
    with pytest.raises(ValueError, match="another version of numba\\. Install"):
        processes_used(cluster=cluster)


def test_workers_need_the_same_course(cluster, monkeypatch, tmp_path):
    for package in ("course_lib", "course_tools"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(clusters, "__file__", str(tmp_path / "course_tools" / "cluster.py"))
    assert processes_used(cluster=cluster)
    rules = tmp_path / "course_lib" / "truco" / "rules.py"
    rules.write_bytes(rules.read_bytes().replace(b"BUENAS = 15", b"BUENAS = 12"))
    with pytest.raises(ValueError, match="another version of course_lib\\. Install"):
        processes_used(cluster=cluster)


def test_a_worker_without_the_course_is_named(cluster, monkeypatch):
    def absent(here=os.getpid()):  # noqa: B008
        return {} if os.getpid() == here else __import__("no_such_course")

    monkeypatch.setattr(clusters, "what_runs", absent)
    with pytest.raises(ValueError, match="has no copy"):
        processes_used(cluster=cluster)
