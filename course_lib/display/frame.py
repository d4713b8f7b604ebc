"""The frame around every widget of the course."""

import functools
import html
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

# JupyterLab's own colour variables follow its light and dark themes.
STYLE = """<style>
.course-frame { border: 1px solid var(--jp-border-color1, #bbb); border-radius: 10px; padding: 8px 12px;
  box-sizing: border-box; color: var(--jp-ui-font-color1, #222); }
.course-frame .widget-html-content { line-height: 1.4; min-width: 0; }
.course-frame .jupyter-button { border-radius: 6px; }
.course-frame .jupyter-button:disabled { opacity: 0.35; }
.course-title { font-weight: 600; font-size: 1.15em; }
.course-error { border-left: 4px solid #D55E00; padding: 2px 8px; }
.course-frame.jupyter-widgets-disconnected::before { border-left: 4px solid #D55E00; padding: 2px 8px;
  content: "The kernel has stopped or restarted. Run the cells again, down to this one, to use it."; }
.course-frame.jupyter-widgets-disconnected > * { opacity: 0.4; pointer-events: none; }
</style>"""


class Frame(widgets.VBox):
    """A titled box that shows the errors of its callbacks, which Jupyter would otherwise swallow."""

    def __init__(self, title: str, max_width: int = 760) -> None:
        self.title = title
        self.heading = widgets.HTML(f'{STYLE}<div class="course-title">{html.escape(title)}</div>')
        self.error = widgets.HTML()
        super().__init__([self.heading, self.error], layout={"max_width": f"{max_width}px", "width": "98%"})
        self.add_class("course-frame")

    def fill(self, *parts: widgets.Widget) -> None:
        """Put these widgets under the title, top to bottom."""
        self.children = (self.heading, *parts, self.error)

    def guard(self, action: Callable[..., Any]) -> Callable[..., None]:
        """Wrap a callback. A ValueError is a message for the player; anything else is also raised again."""

        @functools.wraps(action)
        def guarded(*arguments: Any) -> None:
            self.error.value = ""
            try:
                action(*arguments)
            except ValueError as refusal:
                self._complain(str(refusal))
            except Exception as fault:
                self._complain(f"{type(fault).__name__}: {fault}")
                raise

        return guarded

    def button(self, label: str, action: Callable[[], Any], **options: Any) -> widgets.Button:
        """A guarded button. The second half of a double click is dropped if the first disabled it."""
        button = widgets.Button(description=label, **{"layout": {"width": "auto"}, **options})
        guarded = self.guard(action)
        button.on_click(lambda _: None if button.disabled else guarded())
        return button

    def _complain(self, message: str) -> None:
        self.error.value = f'<div class="course-error" role="alert">{html.escape(message)}</div>'

    def __repr__(self) -> str:
        return f"[{self.title}: run this cell in JupyterLab to use it]"


def row(*parts: widgets.Widget) -> widgets.HBox:
    """Widgets side by side, wrapping in a narrow window."""
    return widgets.HBox(parts, layout={"flex_flow": "row wrap", "align_items": "center"})
