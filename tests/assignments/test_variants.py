"""Each student's variant, and the guard on the library."""

import contextlib
import linecache
import os
import subprocess
import sys

import numpy as np
import pytest

from course_lib.learning import cfr
from course_lib.truco import RANK
from course_tools.assignments.debugging import VERSIONS, Loop
from course_tools.assignments.guards import ClosedBook
from course_tools.assignments.heirloom import PHOTO, Heirloom
from course_tools.assignments.last_trick import position_for
from course_tools.assignments.pocket import leaflet_for
from course_tools.assignments.riverboat import house_for
from course_tools.assignments.variants import seed_for
from tests.assignments.submissions import GRADED, answer, solution, tags

IDS = [f"{number:05}" for number in range(200)]


def run(name, student, skip=()):
    """Run the solution in this process. Any test that fails raises."""
    namespace = {"__name__": "__main__"}
    for cell in solution(name).cells:
        grade_id = tags(cell).get("grade_id")
        if cell.cell_type == "code" and grade_id not in skip:
            filename = f"<{name} {grade_id}>"
            linecache.cache[filename] = (0, None, cell.source.splitlines(True), filename)
            exec(compile(cell.source, filename, "exec"), namespace)
            namespace["STUDENT_ID"] = student
    return namespace


def test_a_variant_is_the_same_in_another_process_and_loads_nothing_heavy():
    code = "import sys, course_tools.assignments.riverboat as boat\n"
    code += "print(boat.house_for('007'), 'numpy' in sys.modules)"
    environment = {**os.environ, "PYTHONHASHSEED": "5"}
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment)
    assert printed.stdout == f"{house_for('007')} False\n"


def test_a_seed_never_changes_between_versions():
    """Copies already handed out would be graded against other rules."""
    assert seed_for("007", "dealer") == 3223999670003236829
    assert seed_for("7", "dealer") != seed_for("007", "dealer") != seed_for("007", "price")


@pytest.mark.parametrize("bad", ["", "  ", 7, None])
def test_an_id_must_be_text(bad):
    with pytest.raises(ValueError, match="id is text"):
        house_for(bad)


@pytest.mark.parametrize("variant", [house_for, position_for, leaflet_for, lambda s: Loop(s).sources])
def test_classmates_seldom_share_a_variant(variant):
    assert len({repr(variant(student)) for student in IDS[:30]}) >= 27


def test_a_last_trick_could_really_arise():
    for position in map(position_for, IDS):
        leads = [RANK[a] - RANK[b] for a, b in zip(position.yours, position.theirs, strict=True)]
        assert np.sign(leads).tolist() == ([0, 0] if position.pardas else [-1, 1])
        assert len({*position.yours, *position.theirs}) == 4


def test_every_regular_is_worth_robbing_and_the_allowance_binds():
    name = "truco_1_last_trick"
    mine = run(name, "example", skip=("frontier",))
    value, guarantee = mine["value"], mine["guarantee"]
    cells = compile("\n".join(answer(name, cell) for cell in ("deals", "payoffs", "regular")), name, "exec")
    for student in IDS:
        mine["STUDENT_ID"] = student
        exec(cells, mine)
        game, regular = mine["DEALS"][:, None, :, None] * mine["PAYOFFS"], mine["REGULAR"]
        safest = mine["maximin"](game)
        floor = guarantee(game, safest) - mine["HERE"].allowance
        bold = mine["safe_exploit"](game, regular, floor)
        assert value(game, bold, regular) > value(game, safest, regular) + 0.002
        assert guarantee(game, mine["best_plans"](game, regular)) < floor


def test_every_version_of_every_part_has_a_witness_and_a_fix():
    unseen = {source for versions in VERSIONS.values() for source in versions}
    for student in IDS:
        if unseen & set(sources := Loop(student).sources.values()):
            run("blackjack_2_debugging", student, skip=("patient", "test_learns", "ablation"))
            unseen -= set(sources)
    assert not unseen


@pytest.mark.parametrize(
    ("fix", "cause"),
    [
        (("no such text", "x"), "not 0 times"),
        (("e", "x"), "must appear once"),
        (("return ", "pass; return "), "one line"),
        (("return ", "pass\n    return "), "one line"),
        ("return", "pair of strings"),
    ],
)
def test_a_fix_is_one_replacement_in_one_line(fix, cause):
    with pytest.raises(ValueError, match=cause):
        Loop("a").mended("returns", fix)


def test_photographs_are_as_the_assignment_describes_them():
    heirloom = Heirloom("a")
    heirloom.album()[0].tiles.clear()  # A student's slip must not spoil the next test's album.
    kinds, copies = np.unique([photo.tiles for photo in heirloom.album()], return_counts=True)
    assert len(kinds) == 34 and copies.min() >= 3
    for seed in range(10):
        photo = heirloom.photo(seed, coins=True)
        assert photo.tiles.count(None) == 2
        assert (photo.corners > 5).all() and (photo.corners < np.subtract(PHOTO, 5)).all()


def test_a_closed_book_opens_again_after_nesting_and_errors():
    book, solve = ClosedBook(cfr.solve), cfr.solve
    with contextlib.suppress(KeyError), book:
        with book:
            pass
        with pytest.raises(AssertionError, match="Write your own"):
            solve(cfr.kuhn_poker(), iterations=1)
        raise KeyError
    assert () in solve(cfr.kuhn_poker(), iterations=1)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in GRADED if not name.startswith(("blackjack_2", "truco_2"))])
@pytest.mark.parametrize("student", IDS[:20])
def test_the_solution_passes_for_a_whole_class(name, student):
    assert run(name, student, skip=("crops", "frontier", "compare", "hurry"))["STUDENT_ID"] == student


@pytest.mark.slow
@pytest.mark.parametrize("name", [*GRADED, "capstone"])
def test_the_cells_after_the_last_test_run_too(name):
    assert run(name, "example")["STUDENT_ID"] == "example"
