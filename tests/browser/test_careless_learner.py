"""What a learner does by accident must not hang, lose work or fail without a word."""

import nbformat
import pytest
from playwright.sync_api import expect

from course_lib.display.frame import ADVICE
from tests.browser.lab import PANEL

pytestmark = pytest.mark.browser

TABLES = {
    "blackjack": "from course_lib.blackjack.display.table import BlackjackTable\nBlackjackTable()",
    "truco": "from course_lib.truco.display.table import TrucoTable\nTrucoTable('rule_based', seed=0)",
    "mahjong": "from course_lib.mahjong.display.table import MahjongTable\nMahjongTable(clock=False)",
}


@pytest.mark.parametrize("game", TABLES)
def test_each_table_fits_a_small_window_and_a_narrow_one(lab, game):
    table, size = lab.show(TABLES[game]), lab.page.viewport_size
    assert size == {"width": 1024, "height": 768}
    expect(table.locator("img, button").last).to_be_attached()
    expect(table).to_be_in_viewport(ratio=0.99)
    fits = "frame => frame.scrollWidth <= frame.clientWidth + 1"
    assert table.evaluate(fits)
    lab.page.set_viewport_size({"width": 560, "height": 900})
    try:
        lab.page.wait_for_function(fits, arg=table.element_handle())
    finally:
        lab.page.set_viewport_size(size)


def test_training_stops_on_an_interrupt(lab):
    page = lab.run("from course_lib import blackjack\nblackjack.train(hands=10**12)", wait=False)
    output = page.locator(".jp-OutputArea:visible")
    expect(output).to_contain_text("M/1.00T")  # Past compiling, and millions of hands in.
    lab.command("notebook:interrupt-kernel")
    expect(output).to_contain_text("KeyboardInterrupt")


def test_a_saved_lesson_shows_its_table_or_says_how_to_get_it_and_never_an_error(lab):
    page = lab.run(
        "from course_lib.learning.progress import progress\nlist(progress(range(3)))\n" + TABLES["truco"]
    )
    table, stand_in = page.locator(".course-frame"), page.locator(".course-stand-in")
    expect(table).to_be_visible()
    expect(stand_in).to_be_hidden()

    lab.restart()
    notice = "getComputedStyle(document.querySelector('.course-frame'), '::before').content"
    page.wait_for_function(f"{notice}.includes('Run All Above Selected Cell')")
    lab.save_and_reload()
    expect(stand_in).to_be_visible()
    assert (
        page.locator(".jp-OutputArea:visible").inner_text().strip()
        == f"Truco against rule_based: not running. {ADVICE}"
    )

    lab.command("notebook:run-all-cells")
    table.get_by_role("button", name="Play 10 de bastos").click()
    expect(table.get_by_role("log")).to_contain_text("You: 10 de bastos")
    expect(stand_in).to_be_hidden()


def test_a_partly_run_lesson_keeps_its_table_when_the_page_is_reloaded(lab):
    lesson = "01_build_blackjack.ipynb"
    cells = nbformat.read(lab.folder / lesson, 4).cells
    place = next(
        at for at, cell in enumerate(cells) if "BlackjackTable(" in cell.source and "outputs" in cell
    )
    select = f"(n => n.scrollToItem(n.activeCellIndex = {place}, 'start'))({PANEL}.content)"
    lab.open(lesson)
    lab.page.evaluate(select)
    for command in ("notebook:run-all-above", "notebook:run-cell"):  # As the stand-in advises.
        lab.command(command)
    deal = lab.page.get_by_role("button", name="Deal", exact=True)
    expect(deal).to_be_enabled()
    lab.save_and_reload()
    lab.page.evaluate(select)
    deal.click()
    expect(lab.page.locator(".course-frame")).to_contain_text("Round 1")
    lab.page.evaluate(f"{PANEL}.sessionContext.shutdown()")


def test_a_table_says_that_its_kernel_was_shut_down(lab):
    table = lab.show(
        "from course_lib.blackjack.display import BlackjackTable\nBlackjackTable(top='10 K 6 7')"
    )
    table.get_by_role("button", name="Deal").click()
    expect(table.get_by_text("Your move.")).to_be_visible()
    lab.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    try:
        expect(table.get_by_text("Your move.")).to_be_hidden()
        assert "kernel has stopped" in table.evaluate("frame => getComputedStyle(frame, '::before').content")
    finally:
        lab.page.evaluate(f"{PANEL}.sessionContext.changeKernel({{ name: 'python3' }}).then(() => 0)")
