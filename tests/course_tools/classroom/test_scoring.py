"""Every kind of bad submission gets its fair score and a plain reason. The tests carry 1, 2 and 4 points."""

import copy
import json
import sys
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.classroom import Limits, score_notebook, student_copy
from tests.assignments.in_process import in_process
from tests.course_tools.classroom import tiny
from tests.course_tools.classroom.tiny import answered, find

TIGHT = Limits(seconds=1)


@pytest.fixture
def source(tmp_path):
    return tiny.save(tiny.source(), tmp_path / "tiny.ipynb")


@pytest.fixture
def no_kernel():
    """For tests of which cells are run, and not of how."""
    with in_process():
        yield


def told(result):
    return " ".join([*result.notes, *(score.reason for score in result.scores.values())])


def test_the_solution_earns_everything_and_the_blank_nothing(source):
    solved = score_notebook(source, source, "s1")
    assert (solved.status, solved.total, solved.out_of, told(solved).strip()) == ("graded", 7, 7, "")
    assert (solved.scores["why"].points, solved.scores["why"].answer) == (None, "the model answer")
    blank = score_notebook(source, student_copy(source, "s1"), "s1")
    assert blank.status == "blank"
    assert [score.points for score in blank.scores.values()] == [0] * 5
    assert "Not attempted" in blank.scores["test_over"].reason


def test_a_visible_failure_is_quoted(source):
    result = score_notebook(source, answered(source, bust="def bust(total): return total > 22"), "s1")
    assert (result.total, result.scores["test_over"].reason) == (6, "22 is over 21")


def test_nothing_of_a_hidden_test_is_told_even_by_code_that_remembers_it(source):
    bust = "seen = []\ndef bust(total):\n    seen.append(total)\n    return total >= 21"
    result = score_notebook(source, answered(source, bust=bust, letters="raise ValueError(seen)"), "s1")
    assert (result.total, result.scores["test_edge"].reason) == (1, "A hidden check failed.")
    assert "ValueError: [22, 5]" in told(result)
    assert not [secret for secret in tiny.SECRETS if secret in told(result)]


def test_hidden_lines_inside_a_loop_hide_the_whole_test(tmp_path, no_kernel):
    notebook = tiny.source()
    notebook.cells[find(notebook, "test_edge")].source = (
        "# Looped\nfor total in [5]:\n    assert not bust(total)\n"
        "    ### BEGIN HIDDEN TESTS\n    assert not bust(BEST), 31337\n    ### END HIDDEN TESTS"
    )
    source = tiny.save(notebook, tmp_path / "looped.ipynb")
    assert score_notebook(source, answered(source), "s1").total == 7
    result = score_notebook(source, answered(source, bust="def bust(total): return total >= 21"), "s1")
    assert (result.total, result.scores["test_edge"].reason) == (5, "A hidden check failed.")


@pytest.mark.parametrize(
    ("bust", "total", "reason"),
    [
        ("def bust(total:", 4, "SyntaxError"),
        ("def bust(total):\n    return input()", 4, "input()"),
        ("import sys\ndef bust(total):\n    sys.exit(0)", 4, "exit()"),
        ("def bust(total):\n    while total == 22: pass\n    return total > 21", 6, "still running"),
        ("def bust(total):\n    while total == 22: print('x' * 999)\n    return total > 21", 6, "endless"),
        (
            "hog = []\ndef bust(n):\n    while n == 22: hog.append(b'x' * 10**7)\n    return n > 21",
            6,
            "300 MB",
        ),
        ("import os\ndef bust(n):\n    return os._exit(0) if n > 99 else n > 21", 5, "crash"),
    ],
    ids=["syntax", "input", "exit", "loop", "printing", "memory", "crash"],
)
def test_a_bad_answer_costs_only_the_tests_that_meet_it(source, bust, total, reason):
    limits = Limits(megabytes=300) if "hog" in bust else TIGHT
    result = score_notebook(source, answered(source, bust=bust), "s1", limits)
    assert result.total == total
    assert reason in told(result)


def test_a_fatal_trial_below_a_right_answer_costs_nothing(source):
    deaf = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
    bust = f"LIMIT = 21\n@staticmethod\ndef bust(total):\n    return total > LIMIT\n{deaf}"
    notebook = answered(source, bust=bust, below={"test_over": "exit()", "letters": "input()"})
    result = score_notebook(source, notebook, "s1", TIGHT)
    assert result.total == 7
    assert [note.split(" did not finish. ")[0] for note in result.notes] == [
        "The cell bust",
        "The cell that begins “exit()”",
        "The cell that begins “input()”",
    ]


def test_a_cell_that_only_waits_is_stopped_too(source):
    notebook = answered(source, below={"letters": "import time\ntime.sleep(600)"})
    result = score_notebook(source, notebook, "s1", TIGHT)
    assert result.total == 7
    assert "still running" in told(result)


def test_commands_are_not_run(source):
    lines = ["%pip install extra --report left", "!echo > left", "x = !echo > left", "%conda install extra"]
    below = {
        "student": "%%bash\necho > left",
        "letters": "pip install extra --report left",
        "test_edge": "import os\nassert os.listdir() == []",
    }
    notebook = answered(source, below=below, bust="\n".join([*lines, tiny.RIGHT["bust"]]))
    result = score_notebook(source, notebook, "s1")
    assert (result.total, result.notes) == (7, [])


def test_unconfined_pip_installs_nothing(source, tmp_path):
    wheel, target, tried = tmp_path / "extra-1-py3-none-any.whl", tmp_path / "packages", tmp_path / "tried"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("extra.py", "")
        archive.writestr("extra-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: extra\nVersion: 1\n")
        archive.writestr("extra-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("extra-1.dist-info/RECORD", "")
    options = ["--no-index", "--target", str(target), "--report", str(tried)]
    pip = [sys.executable, "-m", "pip", "install", str(wheel), *options]
    notebook = answered(source, below={"bust": f"import subprocess\nsubprocess.run({pip!r})"})
    assert score_notebook(source, notebook, "s1", Limits(confined=False)).total == 7
    assert tried.exists() and not (target / "extra.py").exists()


def test_a_test_that_ends_in_a_number_earns_that_much(tmp_path):
    endings = {"0": 0, "2.5": 2.5, "11": 10, "-1": 0, "float('nan')": 0, "'text'": 10, "False": 10, "3;": 10}
    notebook = tiny.source()
    notebook.cells += [tiny.check(f"part{at}", 10, code) for at, code in enumerate(endings)]
    notebook.cells.append(tiny.check("hidden", 10, "1", "import fractions\nfractions.Fraction(15, 2)"))
    source = tiny.save(notebook, tmp_path / "partial.ipynb")
    scores = list(score_notebook(source, answered(source), "s1").scores.values())[5:]
    assert [score.points for score in scores] == [*endings.values(), 7.5]


def test_a_slip_costs_its_own_question_and_is_always_paid_for(tmp_path):
    notebook = tiny.source()
    at = find(notebook, "letters")
    notebook.cells[at].source = notebook.cells[at].source.replace("len(", "bust(22) * len(")
    for test, name in [("test_over", "bust"), ("test_edge", "bust"), ("test_letters", "letters")]:
        notebook.cells[find(notebook, test)].source += f"\n# Marks: {name}"
    source = tiny.save(notebook, tmp_path / "chain.ipynb")
    leans, slip = "def letters(): return bust(22) * len(STUDENT_ID)", "def bust(total): return total > 22"
    result = score_notebook(source, answered(source, bust=slip, letters=leans), "s1", quote_errors=False)
    assert (result.total, result.scores["test_letters"].lent) == (6, True)
    with in_process():
        for student, bust, letters, total in [
            ("s1", slip, f"{leans} + 1", 2),
            ("s1", "", leans, 4),
            ("s1", slip, "", 2),
            ("friend", slip, leans, 2),
        ]:
            notebook = answered(source, student, bust=bust, letters=letters)
            assert score_notebook(source, notebook, "s1").total == total


def test_a_test_without_points_only_sets_up(tmp_path, no_kernel):
    notebook = tiny.source()
    notebook.cells[2] = tiny.check("set_up", 0, "# Nothing to do here", "BEST = 21")
    source = tiny.save(notebook, tmp_path / "set_up.ipynb")
    result = score_notebook(source, answered(source), "s1")
    assert (result.total, "set_up" in result.scores) == (7, False)


def test_edited_tests_and_points_are_undone_even_with_asserts_switched_off(source, monkeypatch):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    notebook = answered(source, bust="def bust(total): return None")
    notebook.cells[find(notebook, "test_over")].source = "pass"
    notebook.cells[find(notebook, "test_letters")].metadata.nbgrader.points = 100
    notebook.cells.append(tiny.check("bonus", 50, "pass"))
    result = score_notebook(source, notebook, "s1")
    assert (result.total, result.out_of) == (4, 7)
    assert "test_over differs from the original" in told(result)


def test_a_copied_answer_is_tested_against_the_copier_s_own_id(source, no_kernel):
    notebook = answered(source, "friend", letters="STUDENT_ID = 'friend'\ndef letters(): return 6")
    assert score_notebook(source, notebook, "s1").total == 3
    assert score_notebook(source, notebook, "\\\"'\n;é").total == 7


def test_duplicated_cells_run_as_they_would_for_the_student(source, no_kernel):
    notebook, blank = answered(source), student_copy(source, "s1")
    at = find(notebook, "bust")
    first, second, spare = (copy.deepcopy(blank.cells[at]) for _ in range(3))
    first.source, second.source = "def over(a, b): return a > b", "def bust(total): return over(total, 21)"
    notebook.cells[at : at + 1] = [first, second, spare, copy.deepcopy(notebook.cells[at + 1])]
    result = score_notebook(source, notebook, "s1")
    assert result.total == 7
    assert result.notes == ["The cell bust appears 3 times.", "The cell test_over appears 2 times."]


def test_deleted_cells_are_put_back_and_an_answer_may_be_in_a_new_cell(source, no_kernel):
    notebook = student_copy(source, "s1")
    kept = [notebook.cells[find(notebook, "why")], new_markdown_cell("Because.")]
    notebook.cells = [new_code_cell(tiny.RIGHT["bust"]), *kept]
    result = score_notebook(source, notebook, "s1", quote_errors=False)
    assert result.total == 3
    assert "The answer cell letters is missing." in result.notes
    assert result.scores["why"].answer == "Because."


def test_a_notebook_that_another_editor_has_mangled_keeps_its_points(source):
    notebook = answered(
        source, below={"student": "%matplotlib inline\nimport sys\nsys.stderr.write('warned')"}
    )
    notebook.cells[find(notebook, "letters")].cell_type = "markdown"
    for cell in notebook.cells:
        cell.metadata, cell.source = {}, cell.source.replace("\n", "\r\n").splitlines(keepends=True)
    notebook.metadata = {"kernelspec": {"name": "not-installed"}}
    result = score_notebook(source, json.dumps(notebook).encode("utf-16"), "s1")
    assert (result.total, result.notes) == (7, [])


@pytest.mark.parametrize(
    ("content", "status", "reason"),
    [
        (b"", "unreadable", "empty"),
        (b"%PDF-1.7 \xff\x00", "unreadable", "not a Jupyter notebook"),
        (b'{"cells": [{"source": "x = ', "unreadable", "damaged"),
        (b'{"cells": [1, null]}', "unreadable", "damaged"),
        (b'{"cells": [{"source": [1]}]}', "unreadable", "damaged"),
        (b"[" * 100_000, "unreadable", "damaged"),
        ({"cells": [{"source": "x" * 1_000_001}]}, "unreadable", "over the limit"),
        ({"cells": [{}] * 2_001}, "unreadable", "over the limit"),
        (new_notebook(cells=[new_code_cell("print('a lesson')")]), "wrong notebook", "not a copy of tiny"),
        (new_notebook(metadata={"course": {"assignment": "other"}}), "wrong notebook", "is other, not tiny"),
    ],
    ids=range(10),
)
def test_what_cannot_be_graded_earns_nothing_and_says_why(source, content, status, reason):
    result = score_notebook(source, content, "s1")
    assert (result.status, result.total, result.out_of) == (status, 0, 7)
    assert reason in result.notes[0]
