"""The import rules of docs/architecture.md, and the examples in docstrings."""

import ast
import doctest
import importlib
import subprocess
import sys

import pytest

from course_lib.paths import ROOT

GAMES = {"blackjack", "truco", "mahjong"}
SOURCES = sorted((ROOT / "course_lib").rglob("*.py"))
TOOLS = sorted((ROOT / "course_tools").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + alias.name).split(".") for alias in node.names)


def test_no_game_imports_another_and_shared_code_imports_none():
    for path in SOURCES:
        others = GAMES - {path.relative_to(ROOT).parts[1]}
        for top, *rest in imports(path):
            assert top != "course_tools", path
            assert not (top == "course_lib" and others & set(rest[:1])), path


@pytest.mark.parametrize("game", sorted(GAMES))
def test_importing_a_game_loads_neither_torch_nor_a_gui(game):
    code = f"import sys, course_lib.{game}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"torch", "ipywidgets", "anywidget", "matplotlib", "pyautogui", "tkinter"} & set(loaded)


@pytest.mark.parametrize(
    "path",
    [path for path in SOURCES + TOOLS if ">>>" in path.read_text(encoding="utf-8")],
    ids=lambda path: path.relative_to(ROOT).as_posix(),
)
def test_docstring_examples(path):
    name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    assert doctest.testmod(importlib.import_module(name)).failed == 0
