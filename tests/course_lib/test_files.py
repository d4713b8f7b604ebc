import os

import pytest

from course_lib.files import read_bytes, write_atomically


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_atomically(tmp_path / "chart.csv", "old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "chart.csv", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_unusable_paths_are_explained(tmp_path):
    with pytest.raises(ValueError, match="Cannot write"):
        write_atomically(tmp_path, "text")
    with pytest.raises(ValueError, match="is a folder"):
        read_bytes(tmp_path, 10)
    with pytest.raises(ValueError, match="Cannot read"):
        read_bytes(tmp_path / "absent", 10)
