"""start.py, with pip and venv replaced by stand-ins, and the two lists of pins."""

import ast
import json
import runpy
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start


class Machine:
    def __init__(self):
        self.made, self.installs, self.fails = 0, [], set()

    def create(self, folder, **options):
        self.made += 1
        start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        start.PYTHON.touch()

    def pip(self, *arguments, quiet=False):
        self.installs.append(arguments)
        return not self.fails & set(arguments)


def pretend(monkeypatch, system, processor, version="", python=(3, 12, 0)):
    monkeypatch.setattr(start, "sys", SimpleNamespace(platform=system, version_info=python, exit=sys.exit))
    monkeypatch.setattr(start.platform, "machine", lambda: processor)
    monkeypatch.setattr(start.platform, "mac_ver", lambda: (version, (), processor))
    monkeypatch.setattr(start.platform, "libc_ver", lambda: (version or "glibc", ""))
    monkeypatch.setattr(start.sysconfig, "get_platform", lambda: processor)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine()
    for file in (start.ROOT / "pyproject.toml", start.LOCK):
        shutil.copy(file, tmp_path)
    for name in ("VENV", "PYTHON", "STAMP", "LOCK", "ROOT"):
        monkeypatch.setattr(start, name, tmp_path / getattr(start, name).relative_to(start.ROOT))
    monkeypatch.setattr(start.venv, "create", machine.create)
    monkeypatch.setattr(start, "pip_install", machine.pip)
    pretend(monkeypatch, "linux", "x86_64")
    return machine


def test_the_environment_is_made_once_and_follows_the_pins(machine):
    start.setup()
    start.setup()
    assert (machine.made, len(machine.installs)) == (1, 2)
    start.LOCK.write_text(start.LOCK.read_text().replace("tqdm==", "tqdm==1"))
    start.setup()
    assert (machine.made, len(machine.installs)) == (1, 4)


def test_a_learner_gets_no_tools_and_each_verb_adds_what_it_needs(machine):
    for command in ("lab", "play truco", "grade x", "lab", "train blackjack --cluster=a", "test", "autoplay"):
        start.setup(extras=start.extras_for(command.split()))
    asked = [install[-1] for install in machine.installs if start.LOCK.name in install]
    assert asked == [".", ".[classroom]", ".[classroom,cluster]", ".[classroom,cluster,dev]"]
    assert machine.made == 1


def test_an_instructor_s_verbs_bring_nbgrader_and_a_student_s_check_does_not():
    for verb in ("draft", "pack", "assign", "grade", "export"):
        assert start.extras_for([verb]) == {"classroom"}
    assert not start.extras_for(["check", "work.ipynb"])


@pytest.mark.parametrize(
    ("machine_is", "advice"),
    [
        (("linux", "x86_64", "", (3, 15, 0)), "Install Python 3.14"),
        (("darwin", "x86_64", "15.1"), "Intel Mac"),
        (("darwin", "arm64", "13.6"), "macOS 14"),
        (("win32", "win-arm64"), "x64"),
        (("win32", "win32"), "x64"),
        (("linux", "armv7l"), "64-bit"),
        (("linux", "x86_64", "musl"), "glibc"),
    ],
)
def test_a_machine_without_wheels_is_told_at_once(machine, monkeypatch, machine_is, advice):
    pretend(monkeypatch, *machine_is)
    with pytest.raises(SystemExit, match=advice):
        start.setup()
    assert not machine.made and not machine.installs


@pytest.mark.parametrize(
    "machine_is", [("darwin", "arm64", "14.0"), ("win32", "win-amd64"), ("linux", "aarch64")]
)
def test_a_machine_with_wheels_is_let_through(monkeypatch, machine_is):
    pretend(monkeypatch, *machine_is)
    assert start.why_no_wheels() is None


@pytest.mark.parametrize(("folder", "warned"), [("C:/course", False), ("C:/" + "OneDrive/" * 10, True)])
def test_a_long_windows_path_gets_a_warning(machine, monkeypatch, capsys, folder, warned):
    pretend(monkeypatch, "win32", "win-amd64")
    monkeypatch.setattr(start, "VENV", folder)
    monkeypatch.setattr(start, "finish", lambda extras: None)
    start.setup()
    assert ("long path" in capsys.readouterr().out) == warned


def test_an_old_python_gets_a_message_before_anything_that_it_cannot_run(monkeypatch):
    statements = ast.parse(Path(start.__file__).read_bytes(), feature_version=(3, 6)).body[1:]
    first = next(each for each in statements if not isinstance(each, ast.Import | ast.ImportFrom))
    assert "version_info" in ast.unparse(first)
    monkeypatch.setattr(sys, "version_info", (3, 8, 10))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        runpy.run_path(start.__file__)


def test_on_windows_the_way_to_the_clone_does_not_spell_its_path(machine):
    pointer = start.VENV / "Lib/site-packages/_editable_impl_learning_at_the_table.pth"
    pointer.parent.mkdir(parents=True)
    pointer.write_text("C:/Users/Álvaro/course", encoding="utf-8")
    start.setup()
    assert (pointer.parent / pointer.read_text("ascii")).samefile(start.ROOT)


def locked():
    pins = [Requirement(line) for line in start.LOCK.read_text().splitlines() if not line.startswith("#")]
    return [(canonicalize_name(pin.name), str(pin.specifier).removeprefix("==")) for pin in pins]


def test_the_lock_is_within_the_declared_ranges():
    extras = start.project()["optional-dependencies"]
    lines = [line for name in extras if name != "bench" for line in extras[name]]
    for wanted in map(Requirement, start.project()["dependencies"] + lines):
        versions = [version for name, version in locked() if name == canonicalize_name(wanted.name)]
        assert wanted.name == start.project()["name"] or versions, wanted
        assert all(version in wanted.specifier for version in versions), wanted


def test_a_failed_install_is_started_afresh(machine):
    machine.fails = {"--editable"}
    with pytest.raises(SystemExit, match="try again"):
        start.setup()
    machine.fails = set()
    start.setup()
    assert machine.made == 2 and start.STAMP.exists()


def test_cuda_is_downloaded_only_when_asked_for(machine):
    machine.fails = {"--no-index", start.TORCH_CPU_INDEX}
    with pytest.raises(SystemExit, match="--allow-cuda"):
        start.setup()
    assert not any("--editable" in install for install in machine.installs)
    assert start.main(["setup", "--allow-cuda"]) == 0 and "--editable" in machine.installs[-1]


def test_nbgrader_is_switched_off_inside_the_environment(machine):
    servers = start.VENV / "etc/jupyter/jupyter_server_config.d/nbgrader.json"
    servers.parent.mkdir(parents=True)
    servers.write_text('{"ServerApp": {"jpserver_extensions": {"nbgrader.formgrader": true}}}')
    start.setup()
    assert json.loads(servers.read_text()) == {
        "ServerApp": {"jpserver_extensions": {"nbgrader.formgrader": False}}
    }
    page = json.loads((start.VENV / "etc/jupyter/labconfig/page_config.json").read_text())
    assert page == {"disabledExtensions": {"@jupyter/nbgrader": True}}


def test_quick_leaves_out_the_notebooks_and_slow_goes_to_pytest():
    assert "--nbval" in start.test_command([]) and "--slow" in start.test_command(["--slow"])
    assert not {"--nbval", "--quick"} & set(start.test_command(["--quick"]))
    assert "testpaths=tests/course_lib tests/test_architecture.py" in start.test_command(["--quick"])


def test_environment_yml_and_the_lock_pin_the_same_versions():
    """If they differed, pip would replace conda's CPU build of torch with PyPI's."""
    *conda, pip = yaml.safe_load((start.ROOT / "environment.yml").read_text())["dependencies"]
    pins = {line.replace("pytorch-cpu", "torch").replace("=", "==") for line in conda} - {
        "python==3.12",
        "pip",
    }
    assert pins <= set(map("==".join, locked())) and any(pin.startswith("torch==") for pin in pins)
    assert pip == {"pip": ["--constraint requirements.lock", "--editable ."]}
