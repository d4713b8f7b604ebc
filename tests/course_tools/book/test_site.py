"""The whole book, built once as a teacher builds it, and then read as a visitor would."""

import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from course_lib.paths import NOTEBOOKS, ROOT
from course_tools.book.public import public_modules
from course_tools.classroom.assignment import load_assignment
from tests.browser.lab import CHROMIUM, OFFLINE
from tests.lessons.notebooks import LESSONS, read

SOURCES = sorted(NOTEBOOKS.glob("assignments/*.ipynb"))
REPOSITORY = "https://github.com/example/course"
OPENER = "https://colab.research.google.com/github/example/course/blob/gh-pages/"
WHEEL = "https://example.org/learning_at_the_table-0.2.0-py3-none-any.whl"
SERVED = "http://localhost"  # Playwright answers for it from the site's folder, so no server is needed.
CUT_OFF = Path(__file__).with_name("cut_off.js").read_text(encoding="utf-8")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = "".join(self.words)
        self.ids = {tag.get("id") for tag in self.tags}

    def handle_starttag(self, name, attributes):
        self.tags.append(dict(attributes, tag=name))

    def handle_data(self, text):
        self.words.append(text)

    def all(self, name, **wanted):
        return [tag for tag in self.tags if tag["tag"] == name and wanted.items() <= tag.items()]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("teacher").resolve()
    for source in SOURCES:
        posted = home / "classroom" / source.stem / "post" / source.name
        posted.parent.mkdir(parents=True)
        posted.write_text(load_assignment(source).copy_for(""), encoding="utf-8")
    command = ["-m", "course_tools", "site", "my site", "--repository", REPOSITORY, "--wheel", WHEEL]
    command += ["--posted", *home.glob("classroom/*/post/*.ipynb")]
    done = subprocess.run([sys.executable, *command], cwd=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return home / "my site"


@pytest.fixture(scope="module")
def pages(site):
    return {path: Page(path) for path in site.rglob("*.html") if "_static" not in path.parts}


def page_of(lesson):
    return lesson.relative_to(ROOT).with_suffix(".html")


def is_core(lesson):
    return bool(re.match(r"([01]\d|2[023])_", lesson.name))


def test_every_link_and_anchor_leads_somewhere_and_nothing_is_fetched(site, pages):
    followed = 0
    for path, page in pages.items():
        for tag in page.tags:
            address = tag.get("href") or tag.get("src") or ""
            if address.startswith(OPENER):
                assert (site / unquote(address.removeprefix(OPENER))).is_file(), (path, address)
            elif address.startswith(("http", "//")):
                assert tag["tag"] == "a", (path, address)
            elif address and not address.startswith("data:"):
                link = urlsplit(address)
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.is_file() and target.is_relative_to(site), (path, address)
                assert not link.fragment or unquote(link.fragment) in pages[target].ids, (path, address)
                followed += 1
    assert followed > 1000


def test_no_solution_or_hidden_test_is_anywhere_in_it(site, pages):
    def lines(text):
        return {line.strip() for line in text.splitlines()}

    def cells(path):
        return "\n".join(cell.source for cell in read(path).cells)

    others = [
        path for path in site.rglob("*") if path.suffix in (".js", ".txt", ".json", ".md", ".py", ".toml")
    ]
    published = lines(
        "\n".join(
            [page.text for page in pages.values()]
            + [cells(path) for path in site.rglob("*.ipynb")]
            + [path.read_text(encoding="utf-8") for path in others]
        )
    )
    assignments = [load_assignment(source) for source in SOURCES]
    given = [cell.blank for assignment in assignments for cell in assignment.cells]
    known = lines("\n".join([*given, *map(cells, LESSONS)]))
    for assignment in assignments:
        written = lines("\n".join(cell.source for cell in assignment.cells))
        assert written & published, "The posted copy is there, so this search can find an assignment's lines."
        secret = {line for line in written - known if len(line) > 30 and "STUDENT_ID =" not in line}
        assert secret or assignment.name == "capstone"
        assert not secret & published
    assert all(path.is_relative_to(site / "colab") for path in site.rglob("*.ipynb"))
    assert not (site / "notebooks/assignments").exists()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_its_figures_folds_and_widgets_pictures(site, pages, lesson):
    page, cells = pages[site / page_of(lesson)], read(lesson).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    described = [about["alt"] for output in outputs for about in output.get("metadata", {}).values()]
    assert set(described) <= {image["alt"] for image in page.all("img")}
    widgets = [output for output in outputs if "course-stand-in" in str(output)]
    assert len(page.all("figcaption")) == len(widgets) and ": not running." not in page.text
    hints = [cell for cell in cells if re.match("<details><summary>(Hint|Solution)", cell.source)]
    films = [output for output in outputs if "<details open>" in str(output)]
    assert len(page.all("details")) > len(hints) and len(page.all("details", open=None)) == len(films)
    assert page.all("link", rel="prev") and page.all("link", rel="next")
    assert page.all("a", href=OPENER + "colab/" + lesson.relative_to(NOTEBOOKS).as_posix())
    assert ("● The core path" in page.text) == is_core(lesson)
    assert page.all("details", **{"class": "admonition hide above-input"})
    steppers = [output for output in outputs if "course-stepper" in str(output)]
    assert len(page.all("div", **{"class": "course-stepper"})) == len(steppers)
    diagrams = re.findall(r"!\[[^]]*\]\(attachment:", "".join(cell.source for cell in cells))
    assert len(page.all("img")) >= len(diagrams) + len(described) + len(steppers)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_next_button_agrees_with_the_lesson_and_keeps_to_the_core_path(site, pages, lesson):
    [button] = pages[site / page_of(lesson)].all("a", **{"class": "right-next"})
    target = (lesson.parent / button["href"]).resolve().with_suffix(".ipynb")
    ending = read(lesson).cells[-1].source.partition("**Next")[2]
    named = [(lesson.parent / link).resolve() for link in re.findall(r"\((\S+\.ipynb)\)", ending)]
    core = sorted(filter(is_core, LESSONS))
    assert target == named[0]
    if lesson in core[:-1]:
        assert target == core[core.index(lesson) + 1]


def test_a_copy_for_colab_installs_the_course_and_keeps_its_code(site):
    for lesson in LESSONS:
        copy = nbformat.read(site / "colab" / lesson.relative_to(NOTEBOOKS), as_version=4)
        nbformat.validate(copy)
        first, *rest = copy.cells
        assert f'"git+{REPOSITORY}"' in first.source and "enable_custom_widget_manager()" in first.source
        for cell, original in zip(rest, read(lesson).cells, strict=True):
            if cell.cell_type == "code":
                assert cell.source.replace("@title ", "") == original.source and not cell.outputs
            else:
                links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"(?s)`+.*?`+", "", cell.source))
                assert all(link.startswith(("http", "data:image/")) for link in links), links
                for link in (link for link in links if link.startswith(OPENER)):
                    assert (site / link.removeprefix(OPENER)).is_file()


def test_a_posted_assignment_installs_the_teachers_wheel(site, pages):
    for source in SOURCES:
        text = (site / "colab/assignments" / source.name).read_text(encoding="utf-8")
        assert WHEEL in "".join(json.loads(text)["cells"][0]["source"]) and REPOSITORY not in text
        assert pages[site / "assignments.html"].all("a", href=f"{OPENER}colab/assignments/{source.name}")


def test_the_manual_and_every_public_name_are_in_it(site, pages):
    assert {site / page_of(page) for page in ROOT.glob("docs/**/*.md")} <= set(pages)
    for title, module in public_modules():
        page = pages[site / "reference" / f"{title}.html"]
        for name in module.__all__:
            assert f"{module.__name__}.{name}" in page.ids or name in page.words, name


def test_the_reference_shows_no_raw_signature(site, pages):
    for path in site.glob("reference/*.html"):
        assert not re.findall(r"~[a-z_]+\.\w+|<factory>|<function| at 0x|args: t\.Any", pages[path].text), (
            path
        )


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("No Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def phone(browser):
    """A page 390 pixels wide, with no network. An error in a script, or a request, fails the test."""
    page = browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True, offline=True)
    page.set_default_timeout(120_000)
    expect.set_options(timeout=60_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda request: request.url.startswith(("file", "data", SERVED)) or faults.append(request)
    )
    yield page
    page.close()
    assert not faults


@pytest.mark.browser
def test_nothing_is_cut_off_on_any_page_on_a_phone(site, pages, phone):
    phone.goto((site / "notebooks/03_basic_strategy.html").as_uri())
    faults = []
    for path in sorted(pages):
        found = phone.evaluate(CUT_OFF, [path.as_uri(), path.read_text(encoding="utf-8")])
        faults += [f"{path.stem}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)


@pytest.mark.browser
def test_what_is_cut_off_would_be_found(site, phone):
    phone.goto((site / "notebooks/03_basic_strategy.html").as_uri())
    long = "x + " * 30 + "x"
    for content, fault in [
        (f'<details><div class="math">\\[{long}\\]</div></details>', "pixels are hidden"),
        (f'<p><span class="math">\\({long}\\)</span></p>', "Too small to read"),
        ('<p><span class="math">\\(\\nothing\\)</span></p>', "Not drawn"),
        (f'<pre style="white-space: pre">{long}</pre>', "pixels are hidden"),
        ('<p style="width: 400px">Wide</p>', "Past the edge"),
        ("<summary>Where is $x$?</summary>", "Raw markup"),
    ]:
        page = f'<div class="bd-article-container"><article class="bd-article">{content}</article></div>'
        assert fault in "".join(phone.evaluate(CUT_OFF, [phone.url, page]))


@pytest.mark.browser
def test_a_stepper_a_picture_and_the_drawer_answer_to_taps(site, phone):
    phone.goto((site / "notebooks/05_temporal_difference.html").as_uri())
    stepper = phone.locator(".course-stepper").first
    stepper.get_by_text("Next", exact=True).tap()
    expect(stepper.locator(".course-step:visible")).to_contain_text("Step 2 of")

    stepper.locator("img:visible").tap()
    assert phone.locator("dialog.picture img").bounding_box()["width"] >= 600
    phone.get_by_role("button", name="Close", exact=True).tap()
    expect(phone.locator("dialog.picture")).to_have_count(0)

    phone.locator(".secondary-toggle:visible").tap()
    phone.locator("dialog[open]").get_by_role("link", name="Summary").tap()
    expect(phone.locator("dialog[open]")).to_have_count(0)
    expect(phone.locator("#summary > h2")).to_be_in_viewport()
    phone.locator(".primary-toggle:visible").tap()
    phone.locator("dialog[open] a.current").tap()
    expect(phone.locator("dialog[open]")).to_have_count(0)


@pytest.mark.browser
@pytest.mark.parametrize("served", [False, True], ids=["from a disk", "served"])
def test_a_search_result_opens_at_the_term_even_in_a_fold(site, phone, served):
    phone.route(f"{SERVED}/**", lambda route: route.fulfill(path=site / urlsplit(route.request.url).path[1:]))
    phone.goto(f"{SERVED if served else site.as_uri()}/search.html?q=converge+Dayan")
    result = phone.locator("#search-results li:has(a[href*='05_temporal_difference'])")
    if served:
        expect(result.locator(".context")).to_contain_text("Does it converge?")
        assert "\\" not in phone.locator("#search-results").inner_text()
    result.locator("a").tap()
    expect(phone.locator("details .highlighted", has_text="Dayan")).to_be_in_viewport()
