"""One progress bar for notebooks and terminals."""

import sys
from collections.abc import Iterable
from typing import Any


def progress(steps: Iterable[Any] | None = None, label: str = "", **options: Any) -> Any:
    """A tqdm bar that clears itself when done, and keeps quiet in a log.

    Loop over it, `for step in progress(range(n), "Training")`, or give `total=` and call `.update(k)`.
    """
    options = {"desc": label, "leave": False, "unit_scale": options.get("total", 0) >= 10_000, **options}
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        from tqdm import tqdm

        return tqdm(steps, **{"disable": None, "delay": 0.5, **options})

    from IPython.display import display
    from tqdm.notebook import tqdm as notebook_bar

    bar = notebook_bar(steps, display=False, **options)
    if not bar.disable:
        display(bar.container, exclude=["text/plain"])  # A saved notebook has no use for a bar stuck at 0%.
        bar.displayed = True
    return bar
