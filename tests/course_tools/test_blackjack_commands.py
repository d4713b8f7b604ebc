import functools
import io

import pytest

from course_lib import blackjack
from course_tools.cli import main


@pytest.fixture
def play(monkeypatch, capsys):
    def play(top, *lines):
        monkeypatch.setattr(blackjack, "Game", functools.partial(blackjack.Game, top=top))
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))
        assert main(["play", "blackjack", "--seed", "0"]) == 0
        return capsys.readouterr().out

    return play


def test_each_key(play):
    said = play("8 6 8 K 3 K 2 5 K  K 9 6 9", "", "p", "d", " H ", "s", "101", "r", "q")
    assert "You win 300." in said and "You lose 50.5." in said and "You leave with 1,249.5 chips." in said


def test_bad_input_is_explained_and_asked_again(play):
    said = play("K 9 6 9", "lots", "-5", "2000", "50", "p", "x", "?", "s")
    assert (
        said.count("from 10 to 1,000") == 3 and "You cannot 'split' now" in said and "You cannot 'x'" in said
    )
    assert "surrender -25.0" in said and "You leave with 950 chips" in said


def test_the_game_ends_with_the_chips(play):
    assert "the game is over" in play("K 9 6 9", "1000", "s")


def test_train_writes_its_chart(tmp_path, monkeypatch):
    monkeypatch.setattr(blackjack, "train", functools.partial(blackjack.train, hands=1_000_000))
    assert main(["train", "blackjack", "--out", str(tmp_path / "chart.csv")]) == 0
    assert blackjack.gap(blackjack.Chart.read_csv(tmp_path / "chart.csv")) < 1


def test_a_refusal_is_one_line(capsys):
    assert main(["train", "blackjack", "--method", "magic"]) == 2
    assert capsys.readouterr().err.startswith("course: method must be one of")
