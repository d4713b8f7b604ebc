"""The time and memory of every lesson: python -m benchmarks.lessons [PART OF A NAME ...]

Each runs top to bottom in a new kernel. The peer is a notebook that only imports torch. Run it after the
tests, so that the games are already compiled. The exit status is 1 if a lesson is over a limit.
"""

import sys
import time

import nbformat
from nbclient import NotebookClient

from course_lib.paths import NOTEBOOKS

MOST_SECONDS, MOST_MEGABYTES = 120, 2000
# The kernel's own high-water mark, which Windows, macOS and Linux each keep in their own way.
PEAK_BYTES = """
import sys, psutil
if sys.platform == "win32":
    print(psutil.Process().memory_info().peak_wset)
else:
    import resource
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def cost(notebook: nbformat.NotebookNode) -> tuple[float, float]:
    """Seconds from starting the kernel to closing it, and its peak in megabytes."""
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK_BYTES))
    start = time.perf_counter()
    NotebookClient(notebook, timeout=None, extra_arguments=["--log-level=ERROR"]).execute()
    return time.perf_counter() - start, int(notebook.cells[-1].outputs[0].text) / 1e6


def main(wanted: list[str]) -> int:
    lessons = [*sorted(NOTEBOOKS.glob("primers/*.ipynb")), *sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))]
    peer_seconds, peer_memory = cost(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import torch")])
    )
    print(f"{'the peer':32}{peer_seconds:5.0f} s{peer_memory:17.0f} MB")
    over = False
    for path in lessons:
        if not wanted or any(part in path.name for part in wanted):
            seconds, memory = cost(nbformat.read(path, as_version=4))
            too_much = seconds > MOST_SECONDS or memory > MOST_MEGABYTES
            print(
                f"{path.stem:32}{seconds:5.0f} s ({seconds / peer_seconds:4.1f} x)"
                f"{memory:8.0f} MB ({memory / peer_memory:3.1f} x){'  over the limit' * too_much}",
                flush=True,
            )
            over |= too_much
    return int(over)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
