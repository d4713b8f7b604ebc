import io

from course_lib import truco
from course_tools.cli import main


def play(monkeypatch, capsys, typed, *options):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    status = main(["play", "truco", "--seed", "1", "--opponent", "rule_based", *options])
    captured = capsys.readouterr()
    return status, captured.out + captured.err


def test_a_whole_match_by_numbers_is_logged(monkeypatch, capsys, tmp_path):
    log = tmp_path / "log.jsonl"
    status, shown = play(monkeypatch, capsys, "1\n" * 500, "--target", "15", "--flor", "--log", str(log))
    (entry,) = truco.read_log(log)
    assert status == 0 and f"the match, 15 to {min(entry.match.score)}." in shown
    assert entry.players == ("You", "rule_based") and entry.match.rules == truco.Rules(15, flor=True)


def test_typed_calls_mistakes_help_and_leaving(monkeypatch, capsys):
    status, shown = play(monkeypatch, capsys, "vale 4\n\n99\nranks\n¡TRUCO!\nquit\n", "--opponent", "tight")
    assert "'vale cuatro' is not allowed now" in shown and "'99' is not allowed" in shown
    assert "1E > 1B > 7E" in shown and "You: Truco (bet on the tricks)" in shown
    assert status == 0 and "You left the table" in shown


def test_bad_options_are_refused_before_play(monkeypatch, capsys, tmp_path):
    for options, named in [(["--opponent", "champoin"], "champion"), (["--log", str(tmp_path)], "folder")]:
        status, shown = play(monkeypatch, capsys, "", *options)
        assert status == 2 and named in shown and "Hand 1" not in shown


def test_the_coach_values_each_move_and_judges_the_one_made(monkeypatch, capsys):
    _, shown = play(monkeypatch, capsys, "2\nquit\n")
    assert "a tanto of 27 or more: " in shown and "your chance of the match after it (" in shown
    assert "% of the match: " in shown or "nothing was better" in shown
    assert "Coach" not in play(monkeypatch, capsys, "2\nquit\n", "--no-coach")[1]
