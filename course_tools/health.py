"""The checks behind `course doctor`. Libraries are tried in new processes, in case one crashes."""

import importlib.metadata
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from course_lib import paths
from course_lib.files import can_write_in
from course_tools import PROJECT

OK, NOTE, FAULT = "ok", "note", "FAULT"
LIBRARIES = (
    "numpy scipy pandas matplotlib numba torch cv2 gymnasium pettingzoo riichienv anywidget jupyterlab"
)
MEMORY = 3e9  # A lesson takes up to 2 GB, and the browser needs some too.
PATIENCE = 300  # Seconds for a check. A virus scanner can make the first loading of a library very slow.
PIP = f'"{sys.executable}" -m pip'
AFRESH = (
    "Delete .venv and run start.py again, or install the course again in a new environment."
    if paths.IN_CLONE
    else "Install the course again in a new environment."
)


class Finding(NamedTuple):
    """What a check saw, and what to do about it."""

    verdict: str
    seen: str
    remedy: str = ""


def examine(folder: Path) -> Iterator[tuple[str, Finding]]:
    """Each check's subject and finding, causes before their effects. `folder` is the learner's copy."""
    checks: dict[str, Callable[[], Finding]] = {
        "Python": lambda: Finding(OK, f"{platform.python_version()} at {sys.executable}"),
        "Versions": versions,
        "Libraries": libraries,
        "Course files": course_files,
        "Compiler": compiler,
        "Kernel": kernel,
        "Widgets": widgets,
        "Your lessons": lambda: lessons(folder),
        "Memory": memory,
    }
    for subject, check in checks.items():
        try:
            yield subject, check()
        except Exception as error:
            yield subject, Finding(FAULT, f"could not be checked ({type(error).__name__}: {error})", AFRESH)


def versions() -> Finding:
    """Whether every package that the course needs is installed, in a version within its range."""
    from packaging.requirements import Requirement

    pins = [Requirement(line) for line in importlib.metadata.requires(PROJECT) or []]
    pins = [pin for pin in pins if pin.marker is None or pin.marker.evaluate({"extra": ""})]
    found = {pin: _installed(pin.name) for pin in pins}
    wrong = {pin: version for pin, version in found.items() if not version or version not in pin.specifier}
    if not wrong:
        return Finding(OK, f"all {len(pins)} packages are within their tested ranges")
    seen = ", ".join(f"{pin.name} is {version or 'missing'}" for pin, version in wrong.items())
    remedy = f"Run: {PIP} install " + " ".join(f'"{pin.name}{pin.specifier}"' for pin in wrong)
    if sys.platform == "linux" and any(pin.name == "torch" for pin in wrong):
        remedy += " --extra-index-url https://download.pytorch.org/whl/cpu"
    return Finding(NOTE if all(wrong.values()) else FAULT, seen, remedy)


def libraries() -> Finding:
    """Whether the large libraries load, which their being installed does not prove."""
    code = f"""
for name in {LIBRARIES.split()}:
    print(name, flush=True)
    __import__(name)
"""
    tried, failure = _python(code)
    if not failure:
        return Finding(OK, "all load")
    name, remedy = ["Python", *tried.split()][-1], AFRESH
    if name == "cv2":
        wanted = "opencv-python-headless" if sys.platform == "linux" else "opencv-python"
        remedy = (
            f"OpenCV's builds overwrite each other, and this system needs {wanted}.\n"
            f"Run: {PIP} uninstall opencv-python opencv-python-headless, then this check again."
        )
    elif "DLL" in failure:
        remedy = "Install Microsoft's Visual C++ Redistributable."
    return Finding(FAULT, f"{name} does not load ({failure})", remedy)


def course_files() -> Finding:
    """Whether the lessons, data and pictures are there, and each saved array matches its checksum."""
    remedy = f'Run: git -C "{paths.ROOT}" restore data images' if paths.IN_CLONE else AFRESH
    for folder in (paths.NOTEBOOKS, paths.DATA, paths.IMAGES):
        if not any(folder.glob("*")):
            return Finding(FAULT, f"{folder} is missing or empty", remedy + " notebooks" * paths.IN_CLONE)
    code = """
import json, pathlib, sys, safetensors
from course_lib.learning.checkpoints import load_checkpoint
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.safetensors")):
    print(path, flush=True)
    load_checkpoint(path, json.loads(safetensors.safe_open(path, "numpy").metadata()["course"])["kind"])
"""
    tried, failure = _python(code, str(paths.DATA))
    if failure and not tried:
        return Finding(FAULT, f"cannot be read ({failure})", "Fix the libraries first.")
    if failure:
        return Finding(FAULT, f"{tried.splitlines()[-1]} is damaged", remedy)
    return Finding(OK, f"in {paths.ROOT}")


def compiler() -> Finding:
    """Whether numba makes machine code here, and has somewhere to keep it."""
    code = """
from course_lib.chance import new_stream, random_below
assert 0 <= random_below(new_stream(0), 6) < 6
print(random_below.stats.cache_path or "" if hasattr(random_below, "stats") else "off")
"""
    cache, failure = _python(code)
    if failure:
        return Finding(FAULT, f"numba cannot compile ({failure})", AFRESH)
    if cache == "off":
        return Finding(
            FAULT, "numba is switched off, so lessons would take hours", "Unset NUMBA_DISABLE_JIT."
        )
    if not cache:
        remedy = "Set NUMBA_CACHE_DIR to a folder that you can write to."
        return Finding(NOTE, "numba has nowhere to keep its work, so each lesson compiles anew", remedy)
    return Finding(OK, f"numba works, and keeps its work in {Path(cache).parent}")


def kernel() -> Finding:
    """Whether the kernel that the lessons ask for starts, answers, and is this very Python."""
    from jupyter_client.kernelspec import KernelSpecManager

    code = """
from jupyter_client.manager import run_kernel
with run_kernel(kernel_name="python3") as client:
    client.execute_interactive("import sys; print(sys.prefix)", timeout=60, store_history=False)
"""
    prefix, failure = _python(code)
    if not failure and Path(prefix).resolve() == Path(sys.prefix).resolve():
        return Finding(OK, "starts, and is this Python")
    seen = f"does not start ({failure})" if failure else f"is another Python, the one in {prefix}"
    recipe = Path(KernelSpecManager().get_kernel_spec("python3").resource_dir)
    if recipe.is_relative_to(sys.prefix):
        return Finding(FAULT, seen, f"Let your firewall allow Python on 127.0.0.1. If it does: {AFRESH}")
    return Finding(FAULT, seen, f"The folder {recipe} hides the course's own kernel. Rename or delete it.")


def widgets() -> Finding:
    """Whether JupyterLab will load what draws the tables."""
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    page = get_page_config(jupyter_path("labextensions"))
    for name in ("@jupyter-widgets/jupyterlab-manager", "anywidget"):
        if name not in [extension["name"] for extension in page["federated_extensions"]]:
            return Finding(FAULT, f"JupyterLab cannot find {name}, so no table would appear", AFRESH)
        if name in page["disabledExtensions"]:
            remedy = f'Run: "{sys.executable}" -m jupyter labextension enable {name}'
            return Finding(FAULT, f"{name} is switched off, so no table would appear", remedy)
    return Finding(OK, "JupyterLab has their extensions")


def lessons(folder: Path) -> Finding:
    """Whether work can be saved in the learner's folder, and no file there hides a library."""
    if not can_write_in(folder):
        return Finding(
            FAULT, f"cannot be saved in {folder}", "Choose a folder that you can write, with --dir."
        )
    taken = {*sys.stdlib_module_names, *LIBRARIES.split(), "course_lib", "course_tools"}
    for path in sorted([*folder.glob("*.py"), *folder.glob("primers/*.py")]):
        if path.stem in taken:
            return Finding(FAULT, f"`import {path.stem}` would load your {path}", "Rename that file.")
    return Finding(OK, f"{'are' if any(folder.glob('*.ipynb')) else 'will be'} in {folder}")


def memory() -> Finding:
    """Whether the heaviest lesson fits. JupyterHub gives each student's limit, in bytes, as MEM_LIMIT."""
    import psutil

    total = min(psutil.virtual_memory().total, float(os.environ.get("MEM_LIMIT") or "inf"))
    if total < MEMORY:
        return Finding(
            NOTE, f"{total / 1e9:.1f} GB is tight", "Shut down each lesson's kernel before the next."
        )
    return Finding(OK, f"{total / 1e9:.0f} GB")


def _installed(name: str) -> str | None:
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return None


def _python(code: str, *arguments: str) -> tuple[str, str]:
    """What the code printed, and why it failed, if it did."""
    with subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", "-c", code, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            printed, errors = process.communicate(timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            process.kill()
            printed, errors = process.communicate()[0], f"it was still not done after {PATIENCE} s"
    reason = (errors.strip().splitlines() or [f"it crashed with status {process.returncode}"])[-1]
    return printed.strip(), reason if process.returncode else ""
