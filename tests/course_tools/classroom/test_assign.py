import importlib.util
import json
from pathlib import Path

import nbformat
import pytest

from course_lib import paths
from course_tools.classroom import student_copy
from course_tools.cli import main
from tests.course_tools.classroom import tiny


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny.save(tiny.source(), tmp_path / "tiny.ipynb")


def assign(roster, source="tiny.ipynb"):
    Path("roster.csv").write_text(roster, encoding="utf-8")
    return main(["assign", source, "roster.csv", "--out", "out"])


def test_each_copy_has_its_id_and_no_secrets():
    source = tiny.source()
    source.cells[3].outputs = [nbformat.v4.new_output("stream", text="the model answer")]
    source.cells[-2].attachments = {"a.png": {"image/png": "the model answer"}}
    tiny.save(source, Path("tiny.ipynb"))
    ids = ["007", '../x"; import os #', "ñandú"]
    assert assign('id\n007\n"../x""; import os #"\nñandú\n') == 0

    found = []
    for path in Path("out/copies").iterdir():
        text = path.read_text(encoding="utf-8")
        assert not [secret for secret in tiny.SECRETS if secret in text]
        notebook, names = nbformat.reads(text, as_version=4), {}
        nbformat.validate(notebook)
        exec(notebook.cells[1].source, {}, names)
        found += names.values()
        assert notebook.cells[1].metadata.editable is False
    assert sorted(found) == sorted(ids)


def test_assigning_again_updates_copies_but_never_overwrites_work(capsys):
    assign("id\na\nb\n")
    Path("out/copies/a_tiny.ipynb").write_text("my work")
    source = tiny.source()
    source.cells[0].source = "# Corrected"
    tiny.save(source, Path("tiny.ipynb"))
    assert assign("id\na\nb\nc\n") == 0
    assert "Kept a_tiny.ipynb" in capsys.readouterr().out
    copies = [path.read_text() for path in sorted(Path("out/copies").iterdir())]
    assert ["Corrected" in text for text in copies] == [False, True, True]
    assert copies[0] == "my work"


def test_a_roster_that_has_lost_its_zeros_is_refused(capsys):
    assign("id\n007\n")
    assert assign("id\n7\n") == 2
    assert "'7' where the gradebook has '007'" in capsys.readouterr().err


def test_the_start_of_a_name_finds_one_of_the_course_s_assignments(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(paths, "NOTEBOOKS", tmp_path)
    for name in ("game_1_one", "game_2_two"):
        tiny.save(tiny.source(), tmp_path / "assignments" / f"{name}.ipynb")
    assert assign("id\na\n", "game") == 2
    assert "one of: game_1_one, game_2_two" in capsys.readouterr().err
    assert assign("id\na\n", "game_2") == 0
    assert Path("out/copies/a_game_2_two.ipynb").exists()
    assert assign("id\na\n", "game_1") == 2
    assert "holds the gradebook of game_2_two" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("### END SOLUTION", "", "no end solution"),
        ("BEST = 21", "### BEGIN HIDDEN TESTS\\n### END HIDDEN TESTS", "non-grade cell"),
        ('"test_over"', '"test_edge"', "Duplicate grade id"),
        ("assert bust(22)", "### AUTOTEST bust(22)", "AUTOTEST"),
        ('"cells"', "cells", "not an nbgrader source"),
    ],
)
def test_a_faulty_source_is_refused_before_anything_is_written(capsys, old, new, cause):
    Path("tiny.ipynb").write_text(json.dumps(tiny.source()).replace(old, new))
    assert assign("id\na\n") == 2
    assert cause in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_student_s_copy_or_a_plain_notebook_is_no_source(capsys):
    for notebook, cause in [
        (student_copy("tiny.ipynb", "a"), "a student's copy"),
        (nbformat.v4.new_notebook(), "no cell that carries points"),
    ]:
        assert assign("id\na\n", str(tiny.save(notebook, Path("other.ipynb")))) == 2
        assert cause in capsys.readouterr().err


@pytest.mark.parametrize("verb", ["assign", "grade"])
def test_without_the_extra_the_verbs_say_how_to_get_it(verb, monkeypatch, capsys):
    real = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "nbgrader" else real(name))
    assert main([verb, "tiny.ipynb", "anything"]) == 2
    assert "`classroom` extra. Run: pip install" in capsys.readouterr().err
