"""Writing files without ever leaving half of one, and reading them as people really save them."""

import contextlib
import csv
import math
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import charset_normalizer

PathLike = str | os.PathLike[str]
T = TypeVar("T")

HEADER_WITHIN = 30  # Rows of titles and notes may come before a table's header.

WINDOWS = os.name == "nt"
PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)  # Seconds between tries at a file that is held.
LONGEST_PATH = 240  # Windows stops at 260 characters, and a draft's name may need twenty more.
# Windows takes these for devices or for streams inside a file, or else changes or refuses them.
BAD_NAME = re.compile(r'[<>:"|?*\0-\x1f]|[^.][. ]+$|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)', re.I)


def write_atomically(path: PathLike, content: bytes | str) -> None:
    """Replace the file with `content` (text as UTF-8). After a crash it holds the old content or the new.

    The file keeps its permissions, and a symbolic link keeps pointing to it.
    """
    file = _destination(path)
    draft = file.parent / _draft_name()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb") as stream:
                if not WINDOWS:  # Its one mode is read-only, and such a draft could not be deleted.
                    with contextlib.suppress(OSError):  # A new file, or a drive that has no permissions.
                        shutil.copymode(file, draft)
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            patiently(lambda: os.replace(draft, file))
        finally:
            patiently(lambda: draft.unlink(missing_ok=True))
    except OSError as error:
        raise _refused(path, error) from None


def delete(path: Path) -> None:
    """Delete the file, if it is there."""
    try:
        patiently(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise ValueError(f"Cannot delete {path}: {error.strerror}. Is it open in another program?") from None


def patiently(action: Callable[[], T]) -> T:
    """Do this to a file. On Windows a virus scanner or OneDrive may hold it for a moment, so try again."""
    for pause in PAUSES if WINDOWS else ():
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def check_output(path: PathLike, *inputs: PathLike | None, folder: bool = False) -> None:
    """Refuse, before any work is done, an output that cannot be written or that would replace an input.

    With `folder=True` the output is a folder to write files in.
    """
    place = _destination(path)
    try:
        with contextlib.suppress(FileNotFoundError):
            place.stat()  # From Python 3.14, `exists` is silent about a name that no file can have.
        for source in (Path(each).expanduser() for each in inputs if each is not None):
            # Any file in a folder of input may be read. An output folder there is the caller's to skip.
            holders = [place] if folder else [place, *place.parents]
            if place.exists() and source.exists() and any(map(source.samefile, holders)):
                raise _cannot_write(path, "that would overwrite this command's own input")
        if place.exists() and place.is_dir() != folder:
            raise _cannot_write(path, "it is a file" if folder else "it is a folder")
        if WINDOWS and place.is_file():  # It replaces no file that is read-only, or open in another program.
            os.close(patiently(lambda: os.open(place, os.O_WRONLY)))
        _rehearse(place / _draft_name() if folder else place)
    except OSError as error:
        raise _refused(path, error) from None


def can_write_in(folder: PathLike) -> bool:
    """Whether files can be made in this folder, which need not exist yet."""
    try:
        check_output(folder, folder=True)
    except ValueError:
        return False
    return True


def check_new(path: PathLike, replace: bool) -> None:
    """Refuse to write over a result that took long to make, unless the user has asked for that."""
    if not replace and os.path.lexists(Path(path).expanduser()):
        raise ValueError(f"{path} already exists. Choose another --out, or add --replace to write over it.")


def _destination(path: PathLike) -> Path:
    """Where the path leads, through any links."""
    given = Path(path).expanduser()
    for name in given.relative_to(given.anchor).parts:
        if WINDOWS and BAD_NAME.search(name):
            raise _cannot_write(path, f"Windows allows no file or folder to be named {name!r}")
    return Path(os.path.realpath(given))


def _draft_name() -> str:
    return f".{secrets.token_hex(6)}.part"


def _rehearse(file: Path) -> None:
    """Make a file like this one, with any missing folders, under a made-up name as long. Then remove it.

    Only trying can tell. On Windows `os.access` ignores access lists, and `tempfile`, which trusts it, would
    go on trying for hours.
    """
    nearest = next((folder for folder in file.parents if folder.exists()), Path(file.anchor))
    first, *rest = file.relative_to(nearest).parts or [""]
    stand_in = nearest / _draft_name().ljust(len(first), "x")
    if not rest:
        stand_in.touch(exist_ok=False)
        patiently(stand_in.unlink)
        return
    stand_in.mkdir()
    try:
        trial = stand_in.joinpath(*rest)
        trial.parent.mkdir(parents=True, exist_ok=True)
        trial.touch()
    finally:
        patiently(lambda: shutil.rmtree(stand_in))


def _refused(path: PathLike, error: OSError) -> ValueError:
    """Windows' own words for these two causes do not name them."""
    place = _destination(path)
    if WINDOWS and isinstance(error, PermissionError) and os.path.isfile(place):
        return ValueError(
            f"Cannot write {path}: it is open in another program, or read-only. "
            "Close it, or choose another path."
        )
    if WINDOWS and isinstance(error, FileNotFoundError) and len(str(place)) > LONGEST_PATH:
        return _cannot_write(path, "the whole path is too long for Windows")
    return _cannot_write(path, error.strerror)


def _cannot_write(path: PathLike, why: str | None) -> ValueError:
    return ValueError(f"Cannot write {path}: {why}. Choose another path.")


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The file's content, or a ValueError that says why not. `limit` is in bytes."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give the path of a file.")
    try:
        with patiently(lambda: open(path, "rb")) as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            content = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if too_large or len(content) > limit:
        raise ValueError(f"{path} is larger than the limit of {limit / 1e6:g} MB. Is it the right file?")
    return content


def decode(content: bytes, encoding: str | None = None, legacy: str = "cp1252") -> str:
    """The text of a file that a person saved, without its byte-order mark.

    >>> decode("Peña".encode("utf-16")), decode("Peña".encode("cp1252")), decode(b"Pe\\x96a", "mac-roman")
    ('Peña', 'Peña', 'Peña')
    """
    try:
        text = content.decode(encoding or encoding_of(content, legacy))
    except LookupError:
        raise ValueError(f"{encoding!r} is no encoding. Try utf-8, cp1252, cp932 or mac-roman.") from None
    except UnicodeError:
        raise ValueError(f"The text is not in {encoding}. Save it as UTF-8.") from None
    if re.match(r"\0?([^\0]\0){3}", text):
        raise ValueError("The text is UTF-16 without a byte-order mark. Save it as UTF-8.")
    return text.removeprefix("\ufeff")


def encoding_of(content: bytes, legacy: str = "cp1252") -> str:
    """The first of UTF-8, UTF-16 and `legacy` that fits. The default is what Excel saves in the West."""
    # Left to choose by how the letters look, the library reads Peña as Peńa.
    named = ["utf_8", "utf_16", legacy]
    fits = charset_normalizer.from_bytes(content, cp_isolation=named, threshold=math.inf)
    if not fits:
        raise ValueError(f"The text is not in UTF-8, UTF-16 or {legacy}. Save it as UTF-8.")
    return min((fit.encoding for fit in fits), key=named.index)


def separator_of(text: str, fit: Callable[[list[str]], float] = len) -> str:
    """The separator that gives the best header: the row whose cells `fit` scores highest, or the longest."""
    lines = [line[:20_000] for line in text[:200_000].splitlines()[:HEADER_WITHIN]]

    def best(separator: str) -> float:
        rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in lines)
        return max(map(fit, rows), default=0)

    return max(",;\t|", key=best)
