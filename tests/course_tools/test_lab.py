import json
import re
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
        assert b"# 00. " in direct.open(f"{welcome}?token={server['token']}").read()
    assert "/lab/tree/00_welcome.ipynb?token=" in (tmp_path / "lab.log").read_text("utf-8")


def test_lab_hides_nbgrader_and_writes_no_settings(tmp_path, monkeypatch):
    settings = tmp_path / "settings"  # They switch it on, as a plain `pip install` leaves it.
    (settings / "labconfig").mkdir(parents=True)
    (settings / "labconfig/page_config.json").write_text(
        '{"disabledExtensions": {"@jupyter/nbgrader": false}}'
    )
    servers = {"nbgrader.server_extensions.assignment_list": True}
    (settings / "jupyter_server_config.json").write_text(
        json.dumps({"ServerApp": {"jpserver_extensions": servers}})
    )
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(settings))
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with serve(tmp_path) as server:
        html = direct.open(f"{server['url']}lab?token={server['token']}").read().decode()
        with pytest.raises(urllib.error.HTTPError, match="404"):
            direct.open(f"{server['url']}assignments?token={server['token']}")
    page = json.loads(re.search(r'id="jupyter-config-data".*?>(.*?)</script>', html, re.S)[1])
    loaded = {extension["name"] for extension in page["federated_extensions"]}
    assert "anywidget" in loaded and "@jupyter/nbgrader" not in loaded
    assert not re.search(
        "nbgrader.server_extensions|failed loading", (tmp_path / "lab.log").read_text("utf-8")
    )
    assert not list(tmp_path.glob("_CONFIG/**/*.json")) and len(list(settings.rglob("*.json"))) == 2
