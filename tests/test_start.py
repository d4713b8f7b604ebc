"""start.py, with pip and venv replaced by stand-ins, and the two lists of pins."""

import json
import shutil
import sys

import pytest
import yaml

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


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine()
    shutil.copy(start.ROOT / "pyproject.toml", tmp_path)
    for name in ("VENV", "PYTHON", "STAMP", "ROOT"):
        monkeypatch.setattr(start, name, tmp_path / getattr(start, name).relative_to(start.ROOT))
    monkeypatch.setattr(start.venv, "create", machine.create)
    monkeypatch.setattr(start, "pip_install", machine.pip)
    monkeypatch.setattr(sys, "platform", "linux")
    return machine


def test_the_environment_is_made_once_and_follows_the_pins(machine):
    start.setup()
    start.setup()
    assert (machine.made, len(machine.installs)) == (1, 2)
    pins = start.ROOT / "pyproject.toml"
    pins.write_text(pins.read_text().replace("tqdm==", "tqdm==1"))
    start.setup()
    assert (machine.made, len(machine.installs)) == (1, 4)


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


def test_environment_yml_and_pyproject_pin_the_same_versions():
    """If they differed, pip would replace conda's CPU build of torch with PyPI's."""
    *conda, pip = yaml.safe_load((start.ROOT / "environment.yml").read_text())["dependencies"]
    pins = {line.replace("pytorch-cpu", "torch").replace("=", "==") for line in conda} - {
        "python==3.12",
        "pip",
    }
    assert pins <= set(start.project()["dependencies"]) and any(pin.startswith("torch==") for pin in pins)
    assert pip == {"pip": ["--editable ."]}
