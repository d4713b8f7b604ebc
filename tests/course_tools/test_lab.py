import urllib.error
import urllib.request

import pytest

from tests.browser.lab import serve


def test_lab_serves_the_working_copy_on_loopback_behind_a_token(tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with serve(tmp_path) as server:
        assert server["hostname"] == "127.0.0.1" and len(server["token"]) >= 32
        welcome = f"{server['url']}api/contents/00_welcome.ipynb"
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(welcome)
        assert b"Learning at the Table" in direct.open(f"{welcome}?token={server['token']}").read()
    assert "/lab/tree/00_welcome.ipynb?token=" in (tmp_path / "lab.log").read_text()
