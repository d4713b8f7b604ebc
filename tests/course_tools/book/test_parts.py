"""Addresses, posted assignments, the output folder, and what is refused before Sphinx starts."""

import json
import shutil
import subprocess
import sys
import types
from pathlib import Path

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from course_lib import paths
from course_tools.book import build, colab, contents, folder
from course_tools.classroom.assignment import load_assignment
from course_tools.cli import main
from tests.assignments import submissions

GITHUB = "https://github.com/ana/course"
WHEEL = "https://example.org/files/course-0.1-py3-none-any.whl?dl=1&key=2"
NAME = "blackjack_1_house_rules"


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    """What `course site` says as it refuses these arguments, having built and written nothing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(build, "build", lambda *_: pytest.fail("The work was begun."))

    def refused(*words):
        before = sorted(tmp_path.rglob("*"))
        assert main(["site", *map(str, words)]) == 2
        assert sorted(tmp_path.rglob("*")) == before
        return capsys.readouterr().err

    return refused


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "ROOT", tmp_path.resolve())
    return paths.ROOT


@pytest.mark.parametrize(
    "address",
    [
        GITHUB,
        f"{GITHUB}.git/",
        f" {GITHUB}/tree/main\n",
        "github.com/ana/course",
        "git@github.com:ana/course.git",
        "ssh://git@github.com:22/ana/course.git",
        "https://ana:token@github.com/ana/course.git",
    ],
)
def test_a_repository_is_known_however_it_is_written(address):
    assert colab.Repository.at(address).url == GITHUB


@pytest.mark.parametrize(
    "address", ["course", "/home/ana/course", 'https://a.org/b"; ls', "https://a.org/$HOME"]
)
def test_what_is_no_address_is_refused(refusal, address):
    assert "not a repository's address" in refusal("site", "--repository", address)


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        (None, None),
        ("/home/ana/course", None),
        ("file:///home/ana/course", None),
        ("https://ana:token@git.example.org/a/b.git", "https://git.example.org/a/b.git"),
        ("git@github.com:ana/course.git", GITHUB),
    ],
)
@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_only_a_public_remote_is_taken_from_git(clone, remote, url):
    subprocess.run(["git", "init", "--quiet", clone], check=True)
    if remote:
        subprocess.run(["git", "-C", clone, "remote", "add", "origin", remote], check=True)
    assert colab.Repository.from_git() == (url and colab.Repository(url))


def test_off_github_a_copy_links_to_no_colab_address():
    lesson = "notebooks/00_welcome.ipynb"
    [copy] = colab.lesson_copies([lesson], colab.Repository.at("file:///srv/course")).values()
    assert "git+file:///srv/course" in copy and "colab.research" not in copy and ".ipynb)" not in copy


@pytest.mark.parametrize("on_colab", [True, False])
def test_the_first_cell_acts_only_on_what_is_missing(monkeypatch, on_colab):
    done = []
    shell = types.SimpleNamespace(run_line_magic=lambda *words: done.append(" ".join(words)))
    if on_colab:
        output = types.SimpleNamespace(enable_custom_widget_manager=lambda: done.append("widgets"))
        monkeypatch.setitem(sys.modules, "google.colab", types.SimpleNamespace(output=output))
        monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    code = TransformerManager().transform_cell(colab.FIRST_CELL.format(requirement=WHEEL))
    exec(code, {"get_ipython": lambda: shell})
    assert done == ([f'pip install --quiet "{WHEEL}"', "widgets"] if on_colab else [])


def posted(student="", change=lambda notebook: None):
    notebook = nbformat.reads(load_assignment(NAME).copy_for(student), as_version=4)
    change(notebook)
    nbformat.write(notebook, f"{NAME}.ipynb")
    return Path(f"{NAME}.ipynb")


def answer_one(notebook):
    next(cell for cell in notebook.cells if submissions.tags(cell).get("solution")).source = "x = 1"


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: paths.NOTEBOOKS / "assignments" / f"{NAME}.ipynb", "may hold solutions"),
        (lambda: posted(student="001"), "one student's copy"),
        (lambda: posted(change=answer_one), "worked in"),
        (lambda: paths.ROOT / "README.md", "not a notebook"),
        (lambda: "missing.ipynb", "Cannot read"),
    ],
)
def test_only_an_untouched_posted_notebook_is_published(refusal, make, reason):
    assert reason in refusal("site", "--wheel", WHEEL, "--posted", make())


def test_assignments_and_their_wheel_come_together(refusal):
    assert "none is published unasked" in refusal("site", "--wheel", WHEEL)
    assert "needs --wheel" in refusal("site", "--posted", posted())
    assert "direct link" in refusal("site", "--posted", posted(), "--wheel", "https://example.org/view?id=1")
    assert "Two posted" in refusal("site", "--posted", posted(), posted(), "--wheel", WHEEL)


def test_an_answered_copy_for_colab_earns_what_the_posted_one_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [copy] = colab.assignment_copies([posted()], WHEEL).values()
    solved = submissions.solution(NAME)
    solved["cells"].insert(0, nbformat.reads(copy, as_version=4).cells[0])
    result = submissions.grade(NAME, solved, kernel=True)
    assert not submissions.failed(result) and not result.notes


def test_an_installed_course_says_to_use_a_clone(refusal, monkeypatch):
    monkeypatch.setattr(paths, "IN_CLONE", False)
    assert "from a clone" in refusal("site")


def test_a_folder_is_checked_before_the_work(refusal):
    Path("index.html").write_text("mine")
    assert "it is a file" in refusal("index.html")
    assert "index.html is not from `course site`" in refusal(".")
    assert "course's own files" in refusal(paths.ROOT / "docs")
    Path(folder.RECORD).write_text('{"version": 2, "files": []}')
    assert "newer course" in refusal(".")


def test_building_again_removes_our_old_files_and_no_others(tmp_path):
    site = tmp_path / "site"
    (site / "notebooks").mkdir(parents=True)
    for name in ("index.html", "notebooks/old.html", "notebooks/mine.html", "CNAME"):
        (site / name).write_text("old")
    shutil.copy(Path(__file__).parent / "samples/site_record_v1.json", site / folder.RECORD)
    with pytest.raises(ValueError, match=r"mine\.html is not from"):
        folder.fill(site, {"index.html": b"new", "notebooks/mine.html": b"new"})
    assert (site / "index.html").read_text() == "old"
    folder.fill(site, {"index.html": b"new"})
    left = {file.name: file.read_text() for file in site.rglob("*") if file.is_file()}
    assert json.loads(left.pop(folder.RECORD)) == {"version": 1, "files": ["index.html"]}
    assert left == {"index.html": "new", "mine.html": "old", "CNAME": "old"}


def test_only_links_to_files_are_rewritten():
    text = "[map](00_welcome.ipynb#The-map), `players[0](view)` and [this](https://example.org)"
    relinked = contents.relink(text, "notebooks/glossary.ipynb", lambda path, anchor: path + anchor)
    assert relinked == text.replace("(00", "(notebooks/00")


def test_a_warning_stops_the_build_and_names_its_page(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "index.md").write_text("# Title\n\n[Gone](gone.md)\n")
    with pytest.raises(ValueError, match=r"(?m)^README\.md:3: .*gone\.md"):
        build._sphinx(source, tmp_path / "site")
