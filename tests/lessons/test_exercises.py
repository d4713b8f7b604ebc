"""Every check accepts the printed solution, and names the likely mistakes in wrong_answers/<lesson>.toml."""

import tomllib
from pathlib import Path

import pytest

from course_tools.checks.verdicts import Verdict
from tests.lessons.notebooks import LESSONS, exercises

each_exercise = pytest.mark.parametrize(
    "exercise",
    [exercise for path in LESSONS for exercise in exercises(path)],
    ids=lambda exercise: f"{exercise.lesson}-{exercise.name}",
)


@each_exercise
def test_an_untouched_exercise_is_not_attempted(exercise):
    assert exercise.verdict().status == "not attempted"


@each_exercise
def test_the_printed_solution_is_accepted(exercise):
    verdict = exercise.verdict(exercise.solution)
    assert verdict.status == "correct", verdict
    assert "<summary>Hint" in exercise.help


@each_exercise
def test_likely_mistakes_are_named(exercise):
    table = Path(__file__).with_name("wrong_answers") / f"{exercise.lesson}.toml"
    mistakes = tomllib.loads(table.read_text(encoding="utf-8"))[exercise.name]
    assert mistakes
    for right, wrong, told in mistakes:
        assert right in exercise.solution
        verdict = exercise.verdict(exercise.solution.replace(right, wrong))
        assert verdict.status == "wrong", (wrong, verdict)
        assert told in verdict.message, (wrong, verdict)


def test_a_verdict_shows_code_as_code_and_the_learners_text_as_text():
    shown = Verdict("wrong", "It gave '<b>'. Does it `return`?")._repr_html_()
    assert "It gave '&lt;b&gt;'. Does it <code>return</code>?" in shown
