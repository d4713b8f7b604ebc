"""Open your own copy of the lessons in JupyterLab.

New and updated lessons are brought in; a file that you changed is never overwritten.
Any other option goes to JupyterLab, such as --port=9000 or --no-browser.
"""

import argparse
import os
from pathlib import Path

from course_lib import paths
from course_tools import working_copy

WELCOME = "00_welcome.ipynb"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = (paths.ROOT if paths.IN_CLONE else Path()) / "my_lessons"
    parser.add_argument("--dir", type=Path, default=default, help="where your copy is (default: my_lessons)")
    parser.set_defaults(passed_on=[])


def server_settings(folder: Path) -> dict[str, dict[str, object]]:
    """Defaults, which the learner's own options override. Jupyter makes a new token at each start."""
    return {
        "ServerApp": {
            "ip": "127.0.0.1",
            "root_dir": str(folder.resolve()),
            "allow_root": hasattr(os, "geteuid") and os.geteuid() == 0,
        },
        "LabApp": {
            "default_url": f"/lab/tree/{WELCOME}",
            # The course works offline, and its versions are pinned.
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
        },
    }


def run(arguments: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp
    from traitlets.config import Config

    folder = arguments.dir.expanduser()
    for line in working_copy.refresh(paths.NOTEBOOKS, folder):
        print(line)
    print(f"Your lessons are in {folder}. Press Ctrl-C twice here to stop JupyterLab.", flush=True)

    class CourseLab(LabApp):
        @classmethod
        def make_serverapp(cls, **options: object) -> object:  # type: ignore[override]
            server = super().make_serverapp(**options)
            server.update_config(Config(server_settings(folder)))
            return server

    CourseLab.launch_instance(arguments.passed_on)
