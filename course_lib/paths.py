"""Where the course keeps its lessons, data and pictures."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the three folders inside the package; a clone has them beside it.
IN_CLONE = not (_PACKAGE / "bundled").is_dir()
ROOT = _PACKAGE.parent if IN_CLONE else _PACKAGE / "bundled"
DATA = ROOT / "data"
IMAGES = ROOT / "images"
NOTEBOOKS = ROOT / "notebooks"
