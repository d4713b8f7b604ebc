"""Lay out your own copy of the lessons in a folder, without opening JupyterLab.

Run it again to bring in new and updated lessons; a file that you changed is never overwritten.
"""

import argparse
from pathlib import Path

from course_lib import paths
from course_tools import working_copy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", type=Path, metavar="DIR", help="the folder, which is made if need be")


def run(arguments: argparse.Namespace) -> None:
    folder = arguments.dir.expanduser()
    for line in working_copy.refresh(paths.NOTEBOOKS, folder) or ["Nothing new."]:
        print(line)
    print(f'Your lessons are in {folder}. Open them with: course lab --dir "{folder}"')
