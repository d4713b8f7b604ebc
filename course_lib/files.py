"""Writing files without ever leaving half of one, and reading them as people really save them."""

import codecs
import os
import secrets
from pathlib import Path

PathLike = str | os.PathLike[str]


def write_atomically(path: PathLike, content: bytes | str) -> None:
    """Replace the file with `content` (text as UTF-8). After a crash it holds the old content or the new."""
    path = Path(path).expanduser()
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The file's content, or a ValueError that says why not. `limit` is in bytes."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give the path of a file.")
    try:
        with open(path, "rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            content = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if too_large or len(content) > limit:
        raise ValueError(f"{path} is larger than the limit of {limit / 1e6:g} MB. Is it the right file?")
    return content


def decode(content: bytes) -> str:
    """Text from UTF-8 or UTF-16, with or without a byte-order mark, or else from Windows-1252.

    >>> decode("Peña".encode("utf-16")), decode("Peña".encode("cp1252"))
    ('Peña', 'Peña')
    """
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    for encoding, high_bytes in (("utf-16-le", content[1:40:2]), ("utf-16-be", content[0:40:2])):
        if high_bytes.count(0) > 15:
            return content.decode(encoding, errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")
