"""The pages that Sphinx reads, laid out as the repository is, so that their links still hold.

Only what is named here is given to Sphinx, and so no link can draw an assignment's source into the site.
"""

import html
import json
import posixpath
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

import nbformat

from course_lib import paths
from course_tools.book import colab, contents, lessons
from course_tools.book.contents import GLOSSARY, Lesson
from course_tools.book.public import public_modules

RENAMED = {"README.md": "index.md", "LICENSE": "licence.md"}
LEGEND = "● is the core path. ○ is a primer, for those who need it, or a lesson that goes deeper."
ASSIGNMENTS = """\
# Assignments

Each of these installs the course for itself. Type your id where it asks. To hand your work in, run all the
cells, and choose File ▸ Download ▸ Download .ipynb.
"""


@dataclass
class Pages:
    folder: Path
    lessons: list[Lesson]
    repository: colab.Repository | None
    assignments: dict[str, str]  # Colab's copies, by their place in the site.

    @cached_property
    def documents(self) -> list[str]:
        return contents.documents("docs/**/*.md", "CHANGELOG.md", "data/*/README.md", "images/*/README.md")

    @cached_property
    def sources(self) -> set[str]:
        return {*RENAMED, GLOSSARY, *self.documents, *(lesson.path for lesson in self.lessons)}

    def write(self) -> None:
        self._save("index.md", self._front_page() + self._sidebar())
        for lesson in self.lessons:
            where = f'<span class="where">{lesson.mark} {lesson.kind}</span>'
            self._notebook(lesson.path, _bar(where, self._colab(colab.copy_of(lesson.path), lesson.path)))
        self._notebook(GLOSSARY)
        for path in self.documents:
            self._save(path, self._linked(contents.read(path), path) + self._below(path))
        credits = [path for path in self.documents if path.startswith(("data/", "images/"))]
        self._save("licence.md", f"# Licence and credit\n\n{contents.read('LICENSE')}{_toctree(credits)}")
        self._reference()
        if self.assignments:
            self._save("assignments.md", ASSIGNMENTS + "".join(map(self._assignment, self.assignments)))

    def _front_page(self) -> str:
        """The README, with where to start and its pictures brought up under the first paragraph."""
        text = self._linked(contents.read("README.md"), "README.md")
        for lesson in self.lessons:
            text = text.replace(f"\n| {lesson.number} |", f"\n| {lesson.mark}&nbsp;{lesson.number} |", 1)
        text = text.replace("\n### ", f"\n{LEGEND}\n\n### ", 1)
        title, pitch, *rest = text.split("\n\n")
        first = self.lessons[0].path
        buttons = [_button("Start reading", first.replace(".ipynb", ".html"), "main")]
        if self.repository and (opener := self.repository.opener_of(colab.copy_of(first))):
            buttons += [_button("Try it in Colab", opener), _button("Repository", self.repository.url)]
        buttons.append(_button("Install it", "docs/setup.html"))
        pictures = [block for block in rest if "![" in block][:1]
        rest = [block for block in rest if block not in pictures]
        return "\n\n".join([title, f"{{.pitch}}\n{pitch}", _bar(*buttons), *pictures, *rest])

    def _sidebar(self) -> str:
        parts: dict[str, list[str]] = {}
        for lesson in self.lessons:
            entry = f"{lesson.mark} {lesson.number}. {lesson.title} </{lesson.path}>"
            parts.setdefault(lesson.part, []).append(entry)
        parts["Your class"] = ["/assignments"] if self.assignments else []
        parts["Look it up"] = [f"/{GLOSSARY}", "/reference/index"]
        manual = [path for path in self.documents if path.startswith("docs/") and not self._above(path)]
        parts["The manual"] = [*manual, "CHANGELOG.md", "licence"]
        return "".join(_toctree(entries, ":hidden:", f":caption: {part}") for part, entries in parts.items())

    def _above(self, path: str) -> str | None:
        """The README of a page's folder, under which the sidebar puts it."""
        readme = f"{posixpath.dirname(path)}/README.md"
        return readme if readme != path and readme in self.documents else None

    def _below(self, path: str) -> str:
        return _toctree([f"/{page}" for page in self.documents if self._above(page) == path], ":hidden:")

    def _notebook(self, path: str, bar: str = "") -> None:
        try:
            notebook = nbformat.reads(contents.read(path), as_version=4)
        except (nbformat.reader.NotJSONError, nbformat.ValidationError):
            raise ValueError(f"{path} is not a notebook. Is there a merge conflict in it?") from None
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = self._linked(cell.source, path)
        title, _, opening = notebook.cells[0].source.partition("\n")
        notebook.cells[0].source = f"{title}\n\n{bar}\n\n{opening}"
        lessons.prepare(notebook, self._place(path).parent)
        self._save(path, json.dumps(notebook))

    def _reference(self) -> None:
        about = "# The library\n\nThe public names of `course_lib`, from their docstrings.\n"
        modules = dict(public_modules())
        # The sidebar is narrow, and would break a whole name in the middle of a word.
        entries = [f"{name.removeprefix('course_lib.')} <{name}>" for name in modules]
        self._save("reference/index.md", about + _toctree(entries))
        described: set[int] = set()
        for name, module in modules.items():
            things = {each: getattr(module, each) for each in module.__all__}
            repeats = [each for each, thing in things.items() if callable(thing) and id(thing) in described]
            described.update(map(id, things.values()))
            page = f"{name}\n{'=' * len(name)}\n\n"
            if repeats:
                page += f"The package above it describes `{'`, `'.join(repeats)}`.\n\n"
            page += f".. automodule:: {module.__name__}\n   :exclude-members: {', '.join(repeats)}\n"
            self._save(f"reference/{name}.rst", page)

    def _assignment(self, copy: str) -> str:
        cells = nbformat.reads(self.assignments[copy], as_version=4).cells
        headings = [cell.source.partition("\n")[0] for cell in cells if cell.cell_type == "markdown"]
        title = next((line for line in headings if line.startswith("# ")), f"# {Path(copy).stem}")
        return f"\n#{title}\n\n{_bar(self._colab(copy, 'assignments.md'))}\n"

    def _colab(self, copy: str, page: str) -> str:
        if not self.repository and copy not in self.assignments:
            return ""
        if self.repository and (opener := self.repository.opener_of(copy)):
            return _button("Open in Colab", opener, "main") + _download("Download", _relative(copy, page))
        return _download("Download, to upload to Colab", _relative(copy, page))

    def _linked(self, text: str, page: str) -> str:
        def address(target: str, anchor: str) -> str | None:
            if target in self.sources:
                return _relative(RENAMED.get(target, target), page) + anchor.lower()
            if target.endswith((".png", ".jpg", ".svg")):
                shutil.copyfile(paths.ROOT / target, self._place(target))
                return _relative(target, page)
            return self.repository.source_of(target) if self.repository else None

        return contents.relink(text, page, address)

    def _place(self, path: str) -> Path:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / path

    def _save(self, path: str, text: str) -> None:
        self._place(path).write_text(text, encoding="utf-8")


def _relative(target: str, page: str) -> str:
    return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}")))


def _toctree(entries: list[str], *options: str) -> str:
    lines = ["", "", "```{toctree}", ":maxdepth: 1", *options, "", *entries, "```", ""]
    return "\n".join(lines) if entries else ""


def _bar(*parts: str) -> str:
    return f'<div class="course-bar">{"".join(parts)}</div>'


def _button(words: str, address: str, kind: str = "") -> str:
    return f'<a class="course-button {kind}" href="{html.escape(address)}">{words}</a>'


def _download(words: str, address: str) -> str:
    return f'<a class="course-button" download href="{html.escape(address)}">{words}</a>'
