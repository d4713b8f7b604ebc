"""The one folder that a guest may write in, and the environment that it is given in place of ours."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

import platformdirs

import course_lib
import course_tools
from course_tools.classroom.running import confinement
from course_tools.classroom.running.limits import DISK_MEGABYTES, MOST_FILES, Limits

SETTINGS = {
    # The same work gives the same result, and is charged the same time, on any number of cores.
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "MKL", "OPENBLAS")},
    "PYTHONHASHSEED": "0",
    "PYTHONOPTIMIZE": "",  # It would switch every assert off.
    "PYTHONUTF8": "1",  # Or on Windows, printing a suit would fail a student's cell.
    "PYTHONIOENCODING": "",
    "MPLBACKEND": "agg",
    # Unconfined, an installer could change the packages that the next student is graded with.
    "PIP_NO_INDEX": "1",
    "PIP_DRY_RUN": "1",
    "CONDA_DRY_RUN": "1",
    "UV_OFFLINE": "1",
}


class Lodging:
    def __init__(self, limits: Limits) -> None:
        self._temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name).resolve()
        self.work = self.folder / "work"
        self.work.mkdir()
        self.may_read = confinement.readable()
        inherited = self._furnish() if limits.confined or limits.user else dict(os.environ)
        self.environment = inherited | SETTINGS | {"IPYTHONDIR": str(self.folder / "ipython")}
        if limits.user:
            for path in [self.folder, *self.folder.rglob("*")]:
                if not path.is_symlink():
                    shutil.chown(path, limits.user)

    def is_overfull(self) -> bool:
        size = 0
        files = 0
        waiting = [str(self.folder)]
        while waiting and files <= MOST_FILES:
            try:
                with os.scandir(waiting.pop()) as entries:
                    for entry in entries:
                        files += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(entry.path)
            except FileNotFoundError:
                continue
            except OSError:  # A folder that cannot be looked into could hold anything.
                return True
        return size > DISK_MEGABYTES * 1e6 or files > MOST_FILES

    def remove(self) -> None:
        with contextlib.suppress(RecursionError):  # Folders within folders, a thousand deep.
            self._temporary.cleanup()

    def _furnish(self) -> dict[str, str]:
        """Lend it our caches, and give an environment that holds nothing of ours."""
        import matplotlib

        fonts = self.folder / "matplotlib"
        fonts.mkdir()
        for font_list in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
            shutil.copyfile(font_list, fonts / font_list.name)
        # numba reads only a cache that it can write, and ours is run by whoever comes next. So it gets links.
        for cache in _numba_caches():
            self.may_read.append(str(cache))
            with contextlib.suppress(shutil.Error):  # Two files may share a digest.
                shutil.copytree(
                    cache, self.folder / "numba" / cache.name, copy_function=os.symlink, dirs_exist_ok=True
                )
        course = [str(Path(package.__path__[0]).parent) for package in (course_tools, course_lib)]
        environment = {
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder),
            "USER": "student",
            "PATH": os.defpath,
            "PYTHONPATH": os.pathsep.join(dict.fromkeys([*course, *confinement.package_folders()])),
            "MPLCONFIGDIR": str(fonts),
            "NUMBA_CACHE_DIR": str(self.folder / "numba"),
        }
        # Some Pythons cannot start without the first, and on some processors numpy errs without the second.
        needed = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
        return environment | {name: os.environ[name] for name in needed if name in os.environ}


def _numba_caches() -> list[Path]:
    """Wherever `course_lib.compiler` keeps machine code."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return list(Path(chosen).resolve().glob("numba-*"))
    beside = Path(course_lib.__path__[0]).glob("**/__pycache__/numba-*")
    return [*beside, *platformdirs.user_cache_path("numba", appauthor=False).glob("numba-*")]
