"""What Windows does to files, acted out so that it is tested on every system."""

import os

import pytest

from course_lib import files, truco
from course_lib.files import can_write_in, check_output, delete, read_bytes, write_atomically


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    monkeypatch.setattr(files, "WINDOWS", True)
    monkeypatch.setattr(files, "PAUSES", (0, 0, 0))


@pytest.fixture
def chart(tmp_path):
    write_atomically(tmp_path / "chart.csv", "old")
    return tmp_path / "chart.csv"


def denied(action, times):
    """This action, refused so many times before it works."""
    refusals = [PermissionError(13, "Access is denied")] * times

    def attempt(*arguments, **options):
        if refusals:
            raise refusals.pop()
        return action(*arguments, **options)

    return attempt


def test_a_file_that_a_scanner_holds_is_waited_for(chart, monkeypatch):
    monkeypatch.setattr(os, "replace", denied(os.replace, 3))
    write_atomically(chart, "new")
    monkeypatch.setattr(files, "open", denied(open, 3), raising=False)
    assert read_bytes(chart, 10) == b"new"
    monkeypatch.setattr(os, "unlink", denied(os.unlink, 3))
    delete(chart)
    assert not list(chart.parent.iterdir())


def test_a_match_is_logged_once_the_scanner_lets_go(tmp_path, monkeypatch):
    match, log = truco.Match(seed=0), tmp_path / "log.jsonl"
    while match.winner is None:
        match.step(match.legal_actions()[0])
    truco.append_match(log, match)
    monkeypatch.setattr(truco.logs, "open", denied(open, 3), raising=False)
    truco.append_match(log, match)
    assert len(truco.read_log(log)) == 2


def test_a_file_that_stays_open_is_named_and_left_whole(chart, monkeypatch):
    with monkeypatch.context() as patch:
        for name in ("replace", "open"):
            patch.setattr(os, name, denied(getattr(os, name), 99))
        for attempt in (check_output, lambda path: write_atomically(path, "new")):
            with pytest.raises(ValueError, match=r"chart\.csv: it is open in another program"):
                attempt(chart)
    assert [path.read_bytes() for path in chart.parent.iterdir()] == [b"old"]
    monkeypatch.setattr(os, "unlink", denied(os.unlink, 99))
    with pytest.raises(ValueError, match="open in another program"):
        delete(chart)


@pytest.mark.skipif(os.name != "nt", reason="Other systems replace a file that is open")
def test_a_file_that_is_really_open(chart):
    with open(chart, "rb"), pytest.raises(ValueError, match="open in another program"):
        write_atomically(chart, "new")
    assert [path.read_bytes() for path in chart.parent.iterdir()] == [b"old"]


def test_a_folder_that_only_seems_writable_is_tried_once(tmp_path, monkeypatch):
    assert os.access(tmp_path, os.W_OK)  # As it says whatever the access list holds.
    monkeypatch.setattr(os, "open", denied(os.open, 1))
    assert not can_write_in(tmp_path)
    assert can_write_in(tmp_path / "not" / "yet") and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name", ["run 10:30", "best?", 'a"b', "a|b", "*", "nul", "CON.csv", "aux/agent", "com1", "notes.", "x /y"]
)
def test_a_name_that_windows_cannot_keep_is_refused(tmp_path, name):
    for attempt in (check_output, lambda path: write_atomically(path, "lost")):
        with pytest.raises(ValueError, match="allows no file or folder to be named"):
            attempt(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["console.csv", "com10", "Peña, Ana (2).csv", "new/../.hidden", "my.aux"])
def test_other_names_are_kept(tmp_path, name):
    check_output(tmp_path / name)
    write_atomically(tmp_path / name, "kept")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"kept"]


def test_a_path_that_is_too_long_is_called_so(tmp_path, monkeypatch):
    def limited(path, *arguments, opening=os.open, **options):
        if len(str(path)) >= 260:
            raise FileNotFoundError(2, "No such file or directory")
        return opening(path, *arguments, **options)

    monkeypatch.setattr(os, "open", limited)
    with pytest.raises(ValueError, match="too long for Windows"):
        check_output(tmp_path / ("a" * 130) / ("b" * 130))
    assert not list(tmp_path.iterdir())
