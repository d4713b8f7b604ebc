"""Students edit rules, and machine code must follow."""

import os
import shutil
import subprocess
import sys

from course_lib import compiler

PROBE = """
from course_lib.compiler import compiled
from course_lib.limits import TWICE

@compiled
def answer():
    return TWICE
"""


def test_editing_a_constant_two_imports_away_renews_the_machine_code(tmp_path):
    library = tmp_path / "course_lib"
    library.mkdir()
    for name in ("compiler.py", "files.py"):
        shutil.copy(compiler.LIBRARY / name, library)
    files = {"__init__": "", "probe": PROBE, "limits": "from . import rules\nTWICE = 2 * rules.BUENAS"}
    for name, code in files.items():
        (library / f"{name}.py").write_text(code)

    def run(buenas):
        (library / "rules.py").write_text(f"BUENAS = {buenas}")
        code = "from course_lib.probe import answer; print(answer(), len(answer.stats.cache_hits))"
        own_cache = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(
            [sys.executable, "-B", "-c", code], cwd=tmp_path, env=own_cache
        ).split()

    assert [run(15), run(15), run(12)] == [[b"30", b"0"], [b"30", b"1"], [b"24", b"0"]]


def test_the_truco_engine_depends_on_its_rules():
    truco = compiler.LIBRARY / "truco"
    assert truco / "rules.py" in compiler._imports(truco / "fast" / "engine.py")


def test_machine_code_goes_only_where_it_can_be_written(tmp_path, monkeypatch):
    source, users_cache = tmp_path / "engine.py", tmp_path / "cache"
    source.touch()
    monkeypatch.setattr(compiler.platformdirs, "user_cache_path", lambda *_, **__: users_cache)
    choose = compiler._cache_folder.__wrapped__
    beside = choose(source, "")
    assert beside.parent == tmp_path / "__pycache__"
    beside.parent.mkdir()
    beside.touch()  # A file in a folder's place stops even root.
    assert choose(source, "") == users_cache / beside.name
    assert choose(source, str(tmp_path / "mine")) == tmp_path / "mine" / beside.name
    assert choose(source, str(source)) is None
