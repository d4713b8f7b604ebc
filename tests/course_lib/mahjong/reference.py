"""Other people's screenshots and problem sets, which lie beside the checkout if they are here at all."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3].parent / "shared" / "mahjong"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no ../shared/mahjong beside the checkout")
