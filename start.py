#!/usr/bin/env python3
"""Set up and run Learning at the Table. Needs only Python 3.11 or newer.

python3 start.py lab [JupyterLab options]    open the course
python3 start.py test [--quick] [--slow]     run the tests; --quick skips the notebooks, --slow adds long runs
python3 start.py setup [--allow-cuda]        only make .venv
python3 start.py VERB ...                    any other verb of the `course` command, such as: play blackjack
"""

from __future__ import annotations

import hashlib
import json
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "course-install.txt"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def project() -> dict:
    import tomllib  # Here, so that an old Python gets main()'s message and not an ImportError.

    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def fingerprint() -> str:
    """Changes with the pins, and when the clone is moved, since a venv holds absolute paths."""
    wanted = [project()["dependencies"], project()["optional-dependencies"], str(ROOT)]
    return hashlib.sha256(json.dumps(wanted).encode()).hexdigest()


def pip_install(*arguments: str, quiet: bool = False) -> bool:
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0


def install_torch(allow_cuda: bool) -> None:
    """Install a CPU build: on Linux, PyPI's torch brings several GB of CUDA that the course never uses."""
    pin = next(pin for pin in project()["dependencies"] if pin.startswith("torch=="))
    if pip_install("--no-index", "--no-deps", pin, quiet=True):
        return
    if sys.platform != "linux" or allow_cuda:
        return  # PyPI's build comes with the other packages.
    if not pip_install("--no-deps", "--retries", "2", "--index-url", TORCH_CPU_INDEX, pin):
        sys.exit(
            f"Could not get PyTorch's CPU build from {TORCH_CPU_INDEX}. Check the connection and try again,\n"
            "or accept PyPI's CUDA build (several GB) with: python3 start.py setup --allow-cuda"
        )


def hide_nbgrader() -> None:
    """Its menus are for instructors. These settings lie inside .venv, so no other Jupyter sees them."""
    page = VENV / "etc/jupyter/labconfig/page_config.json"
    if not page.exists():
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(json.dumps({"disabledExtensions": {"@jupyter/nbgrader": True}}))
    for servers in VENV.glob("etc/jupyter/jupyter_server_config.d/nbgrader.json"):
        servers.write_text(servers.read_text().replace("true", "false"))


def setup(allow_cuda: bool = False) -> None:
    """Make .venv, unless it is complete and matches the pins."""
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == fingerprint():
        return
    # The stamp is written last. Without it an install was cut short and may hold half a package.
    complete = PYTHON.exists() and STAMP.exists()
    STAMP.unlink(missing_ok=True)
    print("[1/3] Preparing .venv (a few minutes, once)", flush=True)
    if not complete:
        try:
            venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Could not make {VENV}: {error}\nOn Debian or Ubuntu: sudo apt install python3-venv")
    print("[2/3] Installing PyTorch", flush=True)
    install_torch(allow_cuda)
    print("[3/3] Installing JupyterLab and the course", flush=True)
    if not pip_install("--editable", ".[dev]"):
        sys.exit("The install failed; pip's reason is above. Run the same command to try again.")
    hide_nbgrader()
    STAMP.write_text(fingerprint())


def test_command(arguments: list[str]) -> list[str]:
    command = ["-m", "pytest", *(argument for argument in arguments if argument != "--quick")]
    if "--quick" in arguments:
        return [*command, "-m", "not browser"]
    nbval = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with", "tests/lessons/sanitize.cfg"]
    return [*command, *nbval, "-o", "testpaths=tests notebooks", "--ignore=notebooks/assignments"]


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    verb, *rest = arguments
    if verb == "setup" and rest not in ([], ["--allow-cuda"]):
        sys.exit(f"setup takes only --allow-cuda, not {' '.join(rest)}")
    try:
        setup(allow_cuda=arguments == ["setup", "--allow-cuda"])
    except KeyboardInterrupt:
        sys.exit("\nSet-up was interrupted. Run the same command to start it again.")
    if verb == "setup":
        print("Ready. Open the course with: python3 start.py lab")
        return 0
    if verb == "test":
        os.chdir(ROOT)
        os.environ["PYTHONUTF8"] = "1"  # The tests' text is UTF-8, which Windows does not assume.
    command = [str(PYTHON), *(test_command(rest) if verb == "test" else ["-m", "course_tools", *arguments])]
    sys.stdout.flush()
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child, which shares the console.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
