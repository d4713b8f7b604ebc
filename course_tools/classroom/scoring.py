"""From one student's work to their points, with a reason for each point lost."""

import ast
import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from course_tools.classroom.assignment import STUDENT, Assignment, Cell, identify
from course_tools.classroom.kernel import NOT_ATTEMPTED, Failure, Limits, start_kernel
from course_tools.classroom.work import Merged, Work, Written, merge, refusal, untouched


@dataclass(frozen=True)
class Score:
    points: float | None  # None: it waits for a mark by hand.
    out_of: float
    reason: str = ""
    by_hand: bool = False
    answer: str = ""
    hidden: bool = False  # It was the test's hidden part that failed.


@dataclass(frozen=True)
class Result:
    """`status` is "graded", "blank", "missing", "unreadable" or "wrong notebook". Students see all of it."""

    status: str
    scores: dict[str, Score]
    notes: list[str]

    @property
    def total(self) -> float:
        """The points from tests."""
        return sum(score.points or 0 for score in self.scores.values() if not score.by_hand)

    @property
    def out_of(self) -> float:
        return sum(score.out_of for score in self.scores.values() if not score.by_hand)


class Step(NamedTuple):
    """Code to run, and the place in the merged notebook that it comes from."""

    place: int
    code: str
    hidden: bool = False


def score(
    assignment: Assignment, work: Work, student_id: str, limits: Limits, quote_errors: bool = True
) -> Result:
    if refused := refusal(assignment, work):
        return nothing_earned(assignment, *refused)
    merged = merge(assignment, work)
    steps = _steps(merged, student_id)
    failures = _quotable(steps, _run(steps, limits), limits, quote_errors)
    reasons = {step.place: _reason(step, failure) for step, failure in failures.items()}
    hidden_failures = {step.place for step in failures if step.hidden}

    scores, notes = {}, list(merged.notes)
    for place, (cell, written) in enumerate(merged.cells):
        if cell and cell.role == "test" and cell.points:
            points, hidden = 0.0 if place in reasons else cell.points, place in hidden_failures
            scores[cell.grade_id] = Score(points, cell.points, reasons.get(place, ""), hidden=hidden)
        elif place in reasons:
            unanswered = not merged.attempted or reasons[place] == NOT_ATTEMPTED
            if cell and untouched(cell, written.source) and (cell.role == "answer" or unanswered):
                continue  # It only needed an answer that is missing, as the tests will say.
            name = cell.grade_id if cell and cell.grade_id else f"that begins “{_opening(written.source)}”"
            notes.append(f"The cell {name} did not finish. {reasons[place]}")
    scores = {
        cell.grade_id: scores[cell.grade_id] if cell.role == "test" else _for_marking(cell, merged)
        for cell in assignment.questions
    }
    if not merged.attempted:
        return Result("blank", scores, ["The notebook is as it was handed out. Was it saved?", *notes])
    return Result("graded", scores, notes)


def nothing_earned(assignment: Assignment, status: str, reason: str) -> Result:
    scores = {
        cell.grade_id: Score(0.0, cell.points, by_hand=cell.role != "test") for cell in assignment.questions
    }
    return Result(status, scores, [reason])


def fault_in_solution(assignment: Assignment, student_id: str, limits: Limits) -> str | None:
    """Why the instructor's own solution loses points here, if it does. This is not for students' eyes."""
    cells = [(cell, Written(cell.id, cell.grade_id, cell.kind, cell.source)) for cell in assignment.cells]
    for step, failure in _run(_steps(Merged(list(cells)), student_id), limits).items():
        if (cell := assignment.cells[step.place]).role == "test":
            return f"{cell.grade_id}: {failure.reason or failure.error}"
    return None


def _steps(merged: Merged, student_id: str) -> list[Step]:
    """The code up to the last test. Nothing below that can change a score."""
    tests = [place for place, (cell, _) in enumerate(merged.cells) if cell and cell.role == "test"]
    steps = []
    for place, (cell, written) in enumerate(merged.cells[: max(tests, default=-1) + 1]):
        if written.kind != "code":
            continue
        if cell and cell.role != "answer":  # Said again each time, in case the student has changed it.
            steps.append(Step(place, identify(student_id)))
        if cell and cell.role == "test":
            visible, hidden = _split(cell.source)
            steps += [Step(place, visible), Step(place, hidden, hidden=True)]
        elif not (cell and cell.grade_id == STUDENT):
            steps.append(Step(place, written.source))
    return [step for step in steps if step.code.strip()]


def _split(test: str) -> tuple[str, str]:
    """A test up to its first hidden line, and the rest. If it cannot be cut there, all of it is hidden."""
    lines = test.split("\n")
    for at, line in enumerate(lines):
        if "BEGIN HIDDEN TESTS" in line:
            visible, hidden = "\n".join(lines[:at]), "\n".join(lines[at:])
            return (visible, hidden) if _parse(visible) and _parse(hidden) else ("", test)
    return test, ""


def _run(steps: list[Step], limits: Limits, stopped: Collection[Step] = ()) -> dict[Step, Failure]:
    """The first failure in each cell. When the kernel is lost, a new one catches up and carries on.

    Of a step that has had to be `stopped`, only the definitions are run again.
    """
    failures: dict[Step, Failure] = {}
    code = {step: _definitions(step.code) if step in stopped else step.code for step in steps}
    reached = 0
    while reached < len(steps):
        with start_kernel(limits) as kernel:
            for number, step in enumerate(steps):
                if not code[step] or not (failure := kernel.run(code[step])):
                    reached = max(reached, number + 1)
                    continue
                if number >= reached:
                    failures[step], reached = failure, number + 1
                    code |= {later: "" for later in steps[number + 1 :] if later.place == step.place}
                if failure.stopped:
                    definitions = _definitions(step.code)
                    code[step] = "" if code[step] == definitions else definitions
                if not kernel.usable:
                    break
    return failures


def _definitions(code: str) -> str:
    """A cell's imports, functions, classes and constants, which outlive a fatal trial at its foot."""
    tree = _parse(code)
    lines, kept = code.split("\n"), []
    for node in tree.body if tree else []:
        defines = isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
        assigns = isinstance(node, ast.Assign | ast.AnnAssign)
        if defines or (assigns and not any(isinstance(part, ast.Call) for part in ast.walk(node))):
            start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            kept += lines[start - 1 : node.end_lineno]
    return "\n".join(kept)


def _parse(code: str) -> ast.Module | None:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _quotable(
    steps: list[Step], failures: dict[Step, Failure], limits: Limits, quote_errors: bool
) -> dict[Step, Failure]:
    """The failures, with only those error messages that cannot hold anything from a hidden test.

    A function can remember what a hidden test gave it, and say so in a later error. So a message from after
    the first hidden test is taken from a second run, which has none of them.
    """
    first_hidden = min((step.place for step in steps if step.hidden), default=math.inf)
    doubtful = [
        s for s, failure in failures.items() if failure.error and not s.hidden and s.place > first_hidden
    ]
    again = {}
    if doubtful and quote_errors:
        visible = [step for step in steps if not step.hidden and step.place <= doubtful[-1].place]
        again = _run(visible, limits, stopped=[step for step in failures if failures[step].stopped])
    return {
        step: replace(failure, error=again.get(step, Failure()).error) if step in doubtful else failure
        for step, failure in failures.items()
    }


def _reason(step: Step, failure: Failure) -> str:
    if step.hidden:
        return f"A hidden check failed. {failure.reason}".strip()
    return failure.reason or failure.error or "It raised an error."


def _opening(source: str) -> str:
    return source.strip().partition("\n")[0][:50]


def _for_marking(question: Cell, merged: Merged) -> Score:
    """The answer is its cell, and any that the student added just below. A task is the whole notebook."""
    parts, inside = [], False
    for cell, written in merged.cells:
        inside = cell is question or (inside and cell is None)
        if inside and question.role == "answer" and not untouched(question, written.source):
            parts.append(written.source.strip())
    answered = merged.attempted if question.role == "task" else bool(parts)
    reason = "" if answered else "Not answered."
    return Score(None if answered else 0.0, question.points, reason, True, "\n\n".join(parts))
