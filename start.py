#!/usr/bin/env python3
"""Set up and run Learning at the Table. Needs only Python, from 3.11 to 3.14.

python3 start.py lab [JupyterLab options]    open the course
python3 start.py test [--quick] [--slow]     run the tests; --quick only the library's, --slow adds long runs
python3 start.py setup [--allow-cuda]        only make .venv, with the teachers' and developers' tools too
python3 start.py VERB ...                    any other verb of the `course` command, such as: play blackjack

On Windows, type py in place of python3.
"""

import hashlib
import json
import os
import platform
import re
import signal
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Iterable
from pathlib import Path

# Before anything that an old Python cannot run. It must still parse the whole file, so there is no `:=` here.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"The course needs Python 3.11 or newer, and this is {platform.python_version()}.")

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "course-install.txt"
LOCK = ROOT / "requirements.lock"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
# What a verb or an option needs beyond a learner's install. "dev" has all the others in it.
EXTRAS = {"setup": "dev", "test": "dev", "autoplay": "desktop", "site": "book", "--cluster": "cluster"}
EXTRAS |= dict.fromkeys(("draft", "pack", "assign", "grade", "export", "tournament"), "classroom")
NEWEST_PYTHON = (3, 14)  # The last for which the locked PyTorch has wheels.
DEEPEST = 195  # Characters, with a margin: the longest path that the packages make inside .venv.
ELSEWHERE = "Use a JupyterHub, Colab or a 64-bit Linux virtual machine instead: see docs/setup.md."


def project() -> dict:
    import tomllib  # Here, so that an old Python gets the message above and not an ImportError.

    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def fingerprint() -> str:
    """Changes with the lock, and when the clone is moved, since a venv holds absolute paths."""
    wanted = [
        project()["dependencies"],
        project()["optional-dependencies"],
        LOCK.read_text("utf-8"),
        str(ROOT),
    ]
    return hashlib.sha256(json.dumps(wanted).encode()).hexdigest()


def why_no_wheels() -> str | None:
    """Why PyTorch cannot be installed for this Python, if it cannot, and what to do instead."""
    if sys.version_info[:2] > NEWEST_PYTHON:
        return "this Python is too new. Install Python 3.14 beside it, and run start.py with that."
    if sys.platform == "darwin":
        if platform.machine() != "arm64":
            return f"this Python is for Intel. On Apple silicon, get an arm64 one. An Intel Mac? {ELSEWHERE}"
        if platform.mac_ver()[0].split(".")[0] in ("11", "12", "13"):
            return f"it needs macOS 14 or newer. Update macOS if you can. If not: {ELSEWHERE}"
    elif sys.platform == "win32":
        if sysconfig.get_platform() != "win-amd64":
            return "this Python is for Arm or 32 bits. Install the x64 one, which Windows on Arm runs too."
    elif platform.machine() not in ("x86_64", "aarch64") or platform.libc_ver()[0] != "glibc":
        return f"it needs a 64-bit Linux with glibc. {ELSEWHERE}"
    return None


def extras_for(arguments: list[str]) -> set[str]:
    verb, options = arguments[0], [word.partition("=")[0] for word in arguments[1:] if word.startswith("--")]
    return {EXTRAS[word] for word in (verb, *options) if word in EXTRAS}


def pip_install(*arguments: str, quiet: bool = False) -> bool:
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0


def install_torch(allow_cuda: bool) -> None:
    """Install a CPU build: on Linux, PyPI's torch brings several GB of CUDA that the course never uses."""
    pin = re.findall(r"^torch==\S+", LOCK.read_text("utf-8"), re.M)[0]
    if pip_install("--no-index", "--no-deps", pin, quiet=True):
        return
    if sys.platform != "linux" or allow_cuda:
        return  # PyPI's build comes with the other packages.
    if not pip_install("--no-deps", "--retries", "2", "--index-url", TORCH_CPU_INDEX, pin):
        sys.exit(
            f"Could not get PyTorch's CPU build from {TORCH_CPU_INDEX}. Check the connection and try again,\n"
            "or accept PyPI's CUDA build (several GB) by adding --allow-cuda to the command."
        )


def hide_nbgrader() -> None:
    """Its menus are for instructors. These settings lie inside .venv, so no other Jupyter sees them."""
    page = VENV / "etc/jupyter/labconfig/page_config.json"
    if not page.exists():
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(json.dumps({"disabledExtensions": {"@jupyter/nbgrader": True}}))
    for servers in VENV.glob("etc/jupyter/jupyter_server_config.d/nbgrader.json"):
        settings = json.loads(servers.read_text(encoding="utf-8"))
        extensions = settings["ServerApp"]["jpserver_extensions"]
        for name in extensions:
            extensions[name] = False
        servers.write_text(json.dumps(settings), encoding="utf-8")


def setup(allow_cuda: bool = False, extras: Iterable[str] = ("dev",)) -> None:
    """Make .venv, unless it is complete, matches the lock and has these extras. It never loses an extra."""
    # The stamp is written last. Without it an install was cut short and may hold half a package.
    complete = PYTHON.exists() and STAMP.exists()
    made_from, *had = (STAMP.read_text() if complete else "").split(" ")
    wanted = sorted({*had, *extras})
    if made_from == fingerprint() and ("dev" in had or wanted == had):
        return
    reason = why_no_wheels()
    if reason:
        sys.exit(f"The course needs PyTorch, which has no build for this machine: {reason}")
    if sys.platform == "win32" and len(str(VENV)) + DEEPEST >= 260:
        print(
            f"Warning: {ROOT} is a long path, and Windows refuses those of over 260 characters.\n"
            "If the install fails, move the course to a short one such as C:\\course, or enable long paths."
        )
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
    if not pip_install("--constraint", LOCK.name, "--editable", f".[{','.join(wanted)}]" if wanted else "."):
        sys.exit("The install failed; pip's reason is above. Run the same command to try again.")
    finish(wanted)


def finish(extras: list[str]) -> None:
    """Adjust what pip has installed, and then mark .venv as complete."""
    hide_nbgrader()
    # This file leads Python to the clone. It is in UTF-8, but Python 3.11 on Windows reads it in the local
    # code page, and so is lost in C:\Users\José. The way up from site-packages has no letters in it.
    for pointer in VENV.glob("Lib/site-packages/*learning_at_the_table.pth"):
        pointer.write_text("../../..")
    STAMP.write_text(" ".join([fingerprint(), *extras]))


def test_command(arguments: list[str]) -> list[str]:
    # A file's tests stay together and in order, as a notebook's cells must. Add -n0 for one process.
    sharing = ["-nauto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
    command = ["-m", "pytest", *sharing, *(argument for argument in arguments if argument != "--quick")]
    if "--quick" in arguments:
        return [*command, "-o", "testpaths=tests/course_lib tests/test_architecture.py"]
    nbval = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with", "tests/lessons/sanitize.cfg"]
    return [*command, *nbval, "-o", "testpaths=tests notebooks", "--ignore=notebooks/assignments"]


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    allow_cuda = "--allow-cuda" in arguments[1:]
    verb, *rest = arguments = [arguments[0], *(word for word in arguments[1:] if word != "--allow-cuda")]
    if verb == "setup" and rest:
        sys.exit(f"setup takes only --allow-cuda, not {' '.join(rest)}")
    try:
        setup(allow_cuda, extras_for(arguments))
    except KeyboardInterrupt:
        sys.exit("\nSet-up was interrupted. Run the same command to start it again.")
    if verb == "setup":
        print(f"Ready. Open the course with: {'py' if os.name == 'nt' else 'python3'} start.py lab")
        return 0
    if verb == "test":
        os.chdir(ROOT)
        for library in ("OMP", "OPENBLAS", "MKL"):  # Each core has a process, and more threads only collide.
            os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    command = [str(PYTHON), *(test_command(rest) if verb == "test" else ["-m", "course_tools", *arguments])]
    sys.stdout.flush()
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child, which shares the console.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
