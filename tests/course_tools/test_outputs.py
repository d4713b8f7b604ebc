"""No command writes over its own input, or finds out only after its work that it cannot write."""

import os
import subprocess
import sys

import pytest

from course_tools.cli import main


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("train mahjong --records in/file --out in/file", "own input"),
        ("train mahjong --records in --out in/file", "own input"),
        ("train truco --agent exploiter --against in/file --out in/../in/file", "own input"),
        ("read in/file --annotate in/file", "own input"),
        ("read shot.png --tiles in --annotate in/file", "own input"),
        ("read shot.png --annotate in/file/copy.png", "Cannot write"),
        ("train blackjack --out in", "is a folder"),
        ("train blackjack --study tables --out in/file/study.csv", "Cannot write"),
        ("train truco --agent cfr --out in/file/agent", "Cannot write"),
        ("train mahjong --out in/file/agent", "Cannot write"),
        ("train blackjack --out in/file", "add --replace"),
        ("train truco --agent master --out in/file", "add --replace"),
        ("train mahjong --out in/file", "add --replace"),
        ("train reader --out in/file", "add --replace"),
        ("play truco --log in/file/log.jsonl", "Cannot write"),
    ],
)
def test_a_bad_output_is_refused_at_once(command, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "file").write_text("precious")
    assert main(command.split()) == 2
    shown = capsys.readouterr()
    assert words in shown.err and not shown.out
    assert (tmp_path / "in" / "file").read_text() == "precious"


def test_a_command_finishes_its_work_when_its_reader_leaves():
    command = [sys.executable, "-m", "course_tools", "discard", "123m456p789s11223z"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()  # As `| head` does.
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_on_windows_a_pipe_gets_every_letter():
    code = """
import sys
from course_tools import cli

def verb(arguments):
    print("山田")
    raise ValueError("♠")

cli.add_verbs = lambda parser, _: parser.set_defaults(run=verb)
sys.platform = "win32"
cli.main([])
"""
    local = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, env=local)
    assert (done.stdout.decode().strip(), done.stderr.decode().strip()) == ("山田", "course: ♠")
