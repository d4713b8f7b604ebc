"""Each fault is really made, in a temporary folder. tests/install runs the whole check on a sound install."""

import json
import shutil
import subprocess
import sys

import pytest

from course_lib import paths
from course_tools import health
from course_tools.cli import main


def said(finding):
    return " ".join(finding)


def test_a_missing_package_is_a_fault_and_another_version_a_note(monkeypatch):
    assert health.versions().verdict == "ok"
    installed = health._installed
    monkeypatch.setattr(health, "_installed", lambda name: "1.0" if name == "tqdm" else installed(name))
    assert said(health.versions()).startswith("note tqdm is 1.0") and 'install "tqdm<' in said(
        health.versions()
    )
    monkeypatch.setattr(health, "_installed", lambda name: None if name == "tqdm" else installed(name))
    assert said(health.versions()).startswith("FAULT tqdm is missing")


@pytest.mark.parametrize(
    ("code", "reason"),
    [("raise ImportError('libGL.so.1')", "libGL.so.1"), ("import os; os._exit(9)", "crashed")],
)
def test_a_library_that_does_not_load(tmp_path, monkeypatch, code, reason):
    (tmp_path / "cv2.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(health, "LIBRARIES", "json cv2 csv")
    assert all(
        words in said(health.libraries()) for words in ("FAULT cv2 does not", reason, "uninstall opencv")
    )


def test_a_library_that_hangs_is_named(tmp_path, monkeypatch):
    (tmp_path / "stuck.py").write_text("import time; time.sleep(600)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(health, "LIBRARIES", "stuck")
    monkeypatch.setattr(health, "PATIENCE", 2)
    assert "FAULT stuck does not load (it was still not done after 2 s)" in said(health.libraries())


def test_the_doctor_needs_no_library_to_start():
    code = "import sys; sys.modules['numpy'] = None; import course_tools.health, course_tools.cli as cli"
    done = subprocess.run([sys.executable, "-c", f"{code}; cli.main(['-h'])"], capture_output=True, text=True)
    assert "doctor" in done.stdout, done.stderr


def test_a_damaged_agent_and_a_missing_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "DATA", tmp_path)
    assert "is missing or empty" in said(health.course_files())
    agent = shutil.copy(paths.ROOT / "data/truco/ppo.safetensors", tmp_path)
    assert health.course_files().verdict == "ok"
    with open(agent, "r+b") as file:
        file.seek(-4, 2)
        file.write(b"oops")
    assert "ppo.safetensors is damaged" in said(health.course_files())


def test_a_compiler_that_is_switched_off(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert "Unset NUMBA_DISABLE_JIT" in said(health.compiler())


def test_a_kernel_left_by_another_python(tmp_path, monkeypatch):
    recipe = tmp_path / "kernels/python3/kernel.json"
    recipe.parent.mkdir(parents=True)
    recipe.write_text(
        json.dumps({"argv": [str(tmp_path / "gone")], "display_name": "Old", "language": "python"})
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    found = said(health.kernel())
    assert "FAULT does not start" in found and f"{recipe.parent} hides" in found


def test_widgets_that_are_switched_off(tmp_path, monkeypatch):
    (tmp_path / "labconfig").mkdir()
    (tmp_path / "labconfig/page_config.json").write_text('{"disabledExtensions": {"anywidget": true}}')
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    assert "labextension enable anywidget" in said(health.widgets())


def test_a_file_that_hides_a_library_and_a_folder_that_is_none(tmp_path):
    assert health.lessons(tmp_path / "not/yet").verdict == "ok" and not list(tmp_path.iterdir())
    (tmp_path / "random.py").touch()
    assert "`import random` would load your" in said(health.lessons(tmp_path))
    assert "cannot be saved" in said(health.lessons(tmp_path / "random.py/lessons"))


def test_the_report_goes_on_after_a_fault_and_sets_the_status(tmp_path, monkeypatch, capsys):
    for check in ("libraries", "course_files", "compiler", "kernel", "widgets"):
        monkeypatch.setattr(health, check, lambda: health.Finding("ok", "fine"))
    monkeypatch.setenv("MEM_LIMIT", "1073741824")
    assert main(["doctor", "--dir", str(tmp_path)]) == 0 and "1.1 GB is tight" in capsys.readouterr().out
    monkeypatch.setattr(health, "kernel", lambda: 1 / 0)
    assert main(["doctor", "--dir", str(tmp_path)]) == 1
    report = capsys.readouterr().out
    assert "FAULT Kernel: could not be checked" in report and "Memory" in report and "1 to mend" in report
