import shutil
from pathlib import Path

import pytest

from course_lib import paths
from course_tools.cli import main
from course_tools.working_copy import RECORD, refresh, usual_folder


@pytest.fixture
def folders(tmp_path):
    source, copy = tmp_path / "notebooks", tmp_path / "mis lecciones ñ"
    for name in ("01.ipynb", "primers/a.ipynb", "assignments/solved.ipynb", ".ipynb_checkpoints/01.ipynb"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text("first")
    assert refresh(source, copy) == ["Added 2 lesson files."]
    return source, copy


def contents(copy):
    return {p.relative_to(copy).as_posix(): p.read_text() for p in copy.rglob("*.ipynb")}


def test_only_lessons_are_copied_and_a_second_run_is_quiet(folders):
    source, copy = folders
    assert contents(copy) == {"01.ipynb": "first", "primers/a.ipynb": "first"}
    (copy / "01.ipynb").write_text("mine")
    assert refresh(source, copy) == []


def test_new_updated_and_deleted_lessons_come_in(folders):
    source, copy = folders
    (source / "01.ipynb").write_text("second")
    (source / "02.ipynb").write_text("new")
    (copy / "primers/a.ipynb").unlink()
    refresh(source, copy)
    assert contents(copy) == {"01.ipynb": "second", "02.ipynb": "new", "primers/a.ipynb": "first"}


def test_the_learners_work_is_never_overwritten(folders):
    source, copy = folders
    (copy / "01.ipynb").write_text("mine")
    (source / "01.ipynb").write_text("second")
    assert "01.new.ipynb" in refresh(source, copy)[0]
    assert refresh(source, copy) == []
    (copy / "01.new.ipynb").write_text("mine too")
    (copy / "02.ipynb").write_text("my own")
    (source / "01.ipynb").write_text("third")
    (source / "02.ipynb").write_text("new")
    refresh(source, copy)
    assert contents(copy) == {
        "01.ipynb": "mine",
        "01.new.ipynb": "mine too",
        "01.new2.ipynb": "third",
        "02.ipynb": "my own",
        "02.new.ipynb": "new",
        "primers/a.ipynb": "first",
    }


@pytest.mark.parametrize("record", ["", "{", "[]", '{"version": 1, "offered": 3}'])
def test_a_damaged_record_loses_nothing(folders, record):
    source, copy = folders
    (copy / "01.ipynb").write_text("mine")
    (copy / RECORD).write_text(record)
    refresh(source, copy)
    assert (copy / "01.ipynb").read_text() == "mine"


def test_the_stored_sample_record_still_tells_untouched_from_changed(folders):
    source, copy = folders
    shutil.copy(Path(__file__).with_name("samples") / "lesson_record_v1.json", copy / RECORD)
    (source / "01.ipynb").write_text("second")
    assert refresh(source, copy) == ["Updated 01.ipynb."]


def test_a_newer_record_and_a_copy_inside_the_source_are_refused(folders):
    source, copy = folders
    (copy / RECORD).write_text('{"version": 2}')
    with pytest.raises(ValueError, match="newer version"):
        refresh(source, copy)
    with pytest.raises(ValueError, match="another folder"):
        refresh(source, source / "mine")


def test_init_lays_out_the_lessons_and_names_a_bad_folder(tmp_path, capsys):
    assert main(["init", str(tmp_path / "año 1")]) == 0
    assert (tmp_path / "año 1/01_build_blackjack.ipynb").exists() and not (
        tmp_path / "año 1/assignments"
    ).exists()
    assert main(["init", str(tmp_path / "año 1")]) == 0 and "Nothing new" in capsys.readouterr().out
    for bad, reason in (("año 1/01_build_blackjack.ipynb", "is a file"), ("x" * 300, "Choose another")):
        assert main(["init", str(tmp_path / bad)]) == 2 and reason in capsys.readouterr().err


def test_lab_finds_the_copy_that_init_made(folders, monkeypatch):
    source, copy = folders
    monkeypatch.chdir(copy)
    assert usual_folder().samefile(copy)
    monkeypatch.chdir(copy.parent)
    assert usual_folder() == paths.ROOT / "my_lessons"
    monkeypatch.setattr(paths, "IN_CLONE", False)
    assert usual_folder().samefile(copy)
    refresh(source, copy.with_name("another"))
    assert usual_folder() == Path.cwd() / "my_lessons"
