"""From each platform's export to its import. The tiny assignment is out of 12, of which 7 are for tests."""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest

from course_tools.classroom.platforms.export import choose_column
from course_tools.classroom.platforms.known import stamp_of
from course_tools.classroom.platforms.roster import open_roster
from course_tools.classroom.platforms.stamps import read_time
from course_tools.classroom.tournament.entries import read_entries
from tests.course_tools.classroom import tiny
from tests.course_tools.classroom.tiny import (
    CLASS,
    begin,
    column,
    course,
    hand_in,
    mark_all,
    set_policy,
    type_marks,
)

pytestmark = pytest.mark.usefixtures("term")
SAMPLES = Path(__file__).parent / "samples" / "classes"
AWKWARD = tiny.SAMPLES / "awkward"
CANVAS, MOODLE = SAMPLES / "canvas_gradebook.csv", SAMPLES / "moodle_grading_worksheet.csv"
BLACKBOARD, BRIGHTSPACE = SAMPLES / "blackboard_grade_center.xls", SAMPLES / "brightspace_grades.csv"
IDS = ["00412", "00413", "00414"]
ADDRESSES = ["eone@example.edu", "etwo@example.edu", "etwo2@example.edu"]
FILES = {
    CANVAS: ["oneexample_70001_5001_work.ipynb", "twoexample_LATE_70002_5002_work.ipynb"],
    MOODLE: [f"Example {name}_assignsubmission_file/work.ipynb" for name in ("One_8801", "Two_8802")],
    BLACKBOARD: [f"Blackjack 1_{user}_attempt_2026-09-07-21-14-03_work.ipynb" for user in ("eone", "etwo")],
    BRIGHTSPACE: [
        f"1{n}-5 - Example {name} - Sep 9, 2026 201 AM/a.ipynb" for n, name in enumerate(["One", "Two"])
    ],
}


def graded(export, files=None):
    """The first student has 9 of 12, the second has a question still to mark, and the third sent nothing."""
    begin(export)
    ids = [student.id for student in open_roster(export).students]
    for file, student in zip(files or FILES[export], ids, strict=False):
        hand_in(file, student)
    set_policy('due = "2026-09-30"')
    course("grade", "tiny", "in")
    type_marks(f"style,{ids[0]},2,")


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.stem)
def test_each_roster_has_its_three_students(path):
    assert [student.id for student in open_roster(path).students] == (ADDRESSES if path == MOODLE else IDS)


CHANGES = {
    CANVAS: [("9.00,,", "9.00,75.00,"), ("7.50,,", "7.50,0.00,")],
    MOODLE: [('grading",,', 'grading",75.00,'), ('submission",,', 'submission",0.00,')],
    BLACKBOARD: [
        ('"Needs Grading"', '"75.00"'),
        ('"Yes"\t""\r\n"Teach', '"Yes"\t"0.00"\r\n"Teach'),
    ],
    BRIGHTSPACE: [("One,Example,,", "One,Example,75.00,"), ("Three,Example,,", "Three,Example,0.00,")],
}


@pytest.mark.parametrize("export", CHANGES, ids=lambda path: path.stem)
def test_an_export_has_one_column_filled_and_no_other_byte_changed(export, capsys):
    graded(export)
    course("export", "tiny", export, *["--column", "Blackjack 1"] * (export != MOODLE))
    encoding = "utf-16-le" if export == BLACKBOARD else "utf-8"
    wanted = export.read_bytes().decode(encoding)
    for old, new in CHANGES[export]:
        wanted = wanted.replace(old, new, 1)
    assert (CLASS / "export" / export.name).read_bytes() == wanted.encode(encoding)
    assert "Two" in capsys.readouterr().out.partition("as they came (1):")[2].splitlines()[1]

    zips = list(CLASS.glob("export/*.zip"))
    names = [name for path in zips for name in zipfile.ZipFile(path).namelist()]
    assert (
        names
        == {
            CANVAS: FILES[CANVAS][:1],
            MOODLE: [
                f"Example {who}_assignsubmission_file_/feedback.html" for who in ("One_8801", "Two_8803")
            ],
            BLACKBOARD: [],
            BRIGHTSPACE: ["10-5 - Example One - Sep 9, 2026 201 AM/feedback.html"],
        }[export]
    )
    if export == CANVAS:
        feedback = nbformat.reads(zipfile.ZipFile(zips[0]).read(names[0]).decode(), 4)
        assert "<strong>9</strong> out of 12" in feedback.cells[0].source
        assert "### Style: 2 of 2" in feedback.cells[-1].source


def test_a_european_canvas_file_is_scaled_and_keeps_its_commas_and_its_excused():
    graded(CANVAS)
    (CLASS / "policy.toml").write_text('[excused]\netwo = "Ill"')
    head = 'Student;ID;SIS User ID;Section;"HW 2: Tiny\r\n(late) (1)";HW 2: Tiny (2)\r\n'
    head += "    Points Possible;;;;(read only);7,50\r\n"
    rows = '"Oné; ""Ex""";70001;00412;A; 1;{}\r\nTwo;70002;;A;;{}\r\n\r\n'
    rows += "Three;70003;00414;A;;EX\r\nNew;7;9;A;;3,00"
    Path("notas.csv").write_bytes((head + rows.format("", "")).encode("cp1252"))
    course("export", "tiny", "notas.csv")
    assert (CLASS / "export/notas.csv").read_bytes() == (head + rows.format("5,62", "EX")).encode("cp1252")


def test_an_export_is_refused_when_in_doubt(capsys):
    graded(CANVAS)
    Path("others.csv").write_text("id,Tiny\n9,\n")
    course("export", "tiny", CANVAS, "--column", "Quiz 1")
    for words, cause in [
        ([CANVAS], "--column one of: 'Quiz 1 (4410)', 'Blackjack 1 (4411)'"),
        ([CANVAS, "--column", "Final Score"], "Give --points"),
        (["others.csv", "--column", "Tiny", "--points", 5], "Nobody in others.csv"),
        ([CLASS / "export" / CANVAS.name, "--column", "Quiz 1"], "own input"),
    ]:
        course("export", "tiny", *words, status=2)
        assert cause in capsys.readouterr().err


def test_moodle_s_number_tells_namesakes_apart_and_its_worksheet_says_who_was_late():
    begin(MOODLE)
    hand_in("Example Two_8802_assignsubmission_file_/etwo2.ipynb", ADDRESSES[1])
    (CLASS / "policy.toml").write_text('due = "2026-09-07 23:59"\npercent_per_day = 25')
    course("grade", "tiny", "in")
    assert (column("raw"), column("total")) == (["0", "7", "0"], ["", "1", "0"])


def test_the_same_work_sent_again_after_the_due_date_is_not_late():
    graded(CANVAS)
    (CLASS / "policy.toml").write_text('due = "2026-09-07"')
    hand_in("../again/oneexample_LATE_70001_5009_work-1.ipynb", "00412")
    course("grade", "tiny", "again")
    assert column("days late") == ["0", "", "0"]


@pytest.mark.parametrize(
    "name", ["student12", "jones-daymary", "de_la_cruz", "team_2", "2ndgroup", "शर्माप्रिया"]
)
def test_canvas_s_record_is_read_whatever_the_name(name):
    stamp = stamp_of(f"{name}_LATE_70002_5002_hw_100_200_.ipynb")
    assert (stamp.name, stamp.codes, stamp.late) == (name, ("70002",), True)


ATTEMPTS = [f"1-5 - Example One - {when}/a.ipynb" for when in ("Sep 9, 2026 1130 AM", "Sep 10, 2026 201 AM")]


def test_every_attempt_is_graded_and_the_latest_plays_in_the_tournament():
    begin(BRIGHTSPACE)
    hand_in(ATTEMPTS[0], "00412", letters="")
    hand_in(ATTEMPTS[1], "00412")
    course("grade", "tiny", "in")
    assert (column("total")[0], column("file")[0]) == ("7", ATTEMPTS[1])
    for path in Path("in").rglob("*.ipynb"):
        path.write_text(
            path.read_text().replace('"letters"', '"entry"').replace('"source": ""', '"source": "1"')
        )
    for roster in ([], open_roster(BRIGHTSPACE).students):
        assert [entry.file for entry in read_entries("in", roster) if not entry.fault] == ATTEMPTS[1:]


def test_gradescope_s_metadata_credits_a_group_and_its_times_need_the_class_s_zone():
    begin(SAMPLES / "gradescope_roster.csv")
    hand_in("export/submission_7/00412.ipynb", "00412")
    members = "".join(f"  - :name: Somebody\n    :sid: {sid}\n" for sid in IDS[1:])
    about = f"submission_7:\n  :submitters:\n{members}  :created_at: 2026-09-08 07:30:00.123456000 Z\n"
    Path("in/export/submission_metadata.yml").write_text(about)
    for zone, days in [("", ""), ("America/Los_Angeles", "1"), ("Pacific/Honolulu", "0")]:
        set_policy('due = "2026-09-07 23:59"\n' + (f'zone = "{zone}"' if zone else ""))
        course("grade", "tiny", "in")
        assert (column("total"), column("days late")) == (["0", "7", "7"], ["0", days, days])
        assert ("zone" in column("held")[1]) == (not zone)


def test_blackboard_s_user_names_may_hold_underscores():
    begin("id,username\n1,lee\n2,m_lee\n3,mlee\n4,kim")
    for user, student in [("m_lee", "2"), ("j_kim", "9"), ("mlee", "3")]:
        hand_in(f"HW_1_{user}_attempt_2026-09-07-21-14-03_work.ipynb", student)
    course("grade", "tiny", "in")
    assert column("raw") == ["0", "7", "7", "0"]


def test_a_moodle_group_s_work_goes_to_every_member_and_is_marked_once():
    begin(AWKWARD / "moodle_groups.csv")
    hand_in("Team Red_43_assignsubmission_file/work.ipynb", "ben@u.edu", why="We think so.")
    set_policy('due = "2026-09-07 23:59"')
    course("grade", "tiny", "in")
    assert len(tiny.table(CLASS / "marks.csv")) == 2
    mark_all()
    course("export", "tiny", AWKWARD / "moodle_groups.csv")
    grades = [row["Grade"] for row in tiny.table(CLASS / "export/moodle_groups.csv")]
    assert grades == ["100.00", "100.00", "0.00"]


def test_a_group_s_number_is_never_taken_for_a_participant_s():
    begin(MOODLE)
    hand_in("Team Red_8803_assignsubmission_file/work.ipynb", "")
    set_policy('due = "2026-09-07"')
    course("grade", "tiny", "in")
    assert column("raw") == ["0"] * 3 and all(column("held"))


def test_a_canvas_group_holds_the_others_until_its_members_are_named(capsys):
    begin(CANVAS)
    hand_in("teamred_70002_5002_work.ipynb", "00412")
    set_policy('due = "2026-09-07"')
    course("grade", "tiny", "in")
    assert column("total")[::2] == ["", ""] and '"teamred" = ["ID", "ID"]' in capsys.readouterr().out
    set_policy('due = "2026-09-07"\n[groups]\nteamred = ["00412", "etwo"]')
    course("grade", "tiny", "in")
    mark_all()
    course("grade", "tiny")
    assert (column("total"), column("held")) == (["9", "9", "0"], [""] * 3)


# The first two headings and the status's; a participant; a draft; an extension; and the ninth of September.
LANGUAGES = {
    "Portuguese": ("Identificador,Nome completo", "Estado", "Participante", "Em curso (não submetido)",
                   "Prolongamento concedido até", "quarta-feira, 9 de setembro de 2026 às 21:14"),
    "Italian": ("Identificativo,Nome", "Stato", "Partecipante", "Bozza (non consegnato)",
                "Proroga concessa fino a", "mercoledì, 9 settembre 2026, 21:14"),
    "Dutch": ("Identificatie,Volledige naam", "Status", "Deelnemer ", "Concept (niet ingestuurd)",
              "Extra tijd gegeven tot", "woensdag, 9 september 2026, 21:14"),
    "Catalan": ("Identificador,Nom complet", "Estat", "Participant ", "Esborrany (no tramès)",
                "Pròrroga concedida fins a", "dimecres, 9 de setembre 2026, 21:14"),
    "Galician": ("Identificador,Nome completo", "Estado", "Participante",
                 "Versión preliminar (non entregada)", "Ampliación concedida ata",
                 "mércores, 9 de setembro de 2026, 9:14 PM"),
    "Japanese": ("ID,フルネーム", "提出の様子", "参加者", "下書き (未提出)",
                 "次の日時まで延長が許可されました", "2026年 09月 9日(水曜日) 21:14"),
}  # fmt: skip


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_worksheet_is_known_by_its_shape(language):
    first, status, participant, draft, extension, when = LANGUAGES[language]
    rows = [
        f"{first},a,{status},b,c,d,e,f,g",
        f'{participant}8801,Ana Silva,ana@u.edu,"x - {extension}: {when}",,"100,00",y,"{when}",-,',
        f'{participant}8802,Ben Ito,ben@u.edu,{draft},,"100,00",y,"{when}",-,',
    ]
    Path("sheet.csv").write_text("\n".join(rows), encoding="utf-8-sig")
    roster = open_roster("sheet.csv")
    assert [(s.id, s.name, s.aliases[-1]) for s in roster.students] == [
        ("ana@u.edu", "Ana Silva", "Participant 8801"),
        ("ben@u.edu", "Ben Ito", "Participant 8802"),
    ]
    ninth = "2026-09-09T21:14:00"
    said = [(report.time, report.extension, report.draft) for report in roster.reports().values()]
    assert said == [(ninth, ninth, False), (ninth, "", True)]
    assert choose_column(roster.table, "tiny", None).at == 4


def test_an_italian_worksheet_goes_there_and_back():
    begin(AWKWARD / "moodle_italian.csv")
    hand_in("Ana Silva_8801_assignsubmission_file/work.ipynb", "ana@u.edu")
    set_policy('due = "2026-09-08"\npercent_per_day = 25')
    course("grade", "tiny", "in")
    mark_all()
    course("export", "tiny", AWKWARD / "moodle_italian.csv")
    assert tiny.table(CLASS / "export/moodle_italian.csv")[0]["Valutazione"] == "50,00"


def test_a_worksheet_with_a_row_of_totals_is_still_read_and_one_with_moved_columns_is_refused():
    lines = (AWKWARD / "moodle_groups.csv").read_text().splitlines()
    Path("sheet.csv").write_text("\n".join([*lines, "Total,,,,,,300.00,,,"]))
    assert [report.handed_in for report in open_roster("sheet.csv").reports().values()] == [True, True, False]
    Path("sheet.csv").write_text("\n".join(f"x,{line}" for line in lines))
    with pytest.raises(ValueError, match="have been moved"):
        open_roster("sheet.csv")


def test_the_worksheet_of_another_assignment_is_refused(capsys):
    graded(MOODLE)
    Path("other.csv").write_bytes(MOODLE.read_bytes().replace(b"Participant 88", b"Participant 99"))
    course("export", "tiny", "other.csv", status=2)
    assert "worksheet of another assignment" in capsys.readouterr().err


def test_surnames_are_not_footers_and_a_guest_stops_nobody(capsys):
    assert [student.id for student in open_roster(AWKWARD / "roster_surnames.csv").students] == [
        "001",
        "002",
        "003",
        "004",
    ]
    Path("few.csv").write_text("Last name,id\nLee,003\nCount,001\nTotal,2\n")
    assert [student.name for student in open_roster("few.csv").students] == ["Lee", "Count"]
    begin(AWKWARD / "canvas_nosis.csv")
    assert "Guest, G has no 'SIS User ID', so their id is guest" in capsys.readouterr().out
    hand_in("guestg_70002_5002_work.ipynb", "guest")
    course("grade", "tiny", "in")
    assert column("raw") == ["0", "7"]


def test_a_class_that_version_1_keyed_by_address_keeps_those_ids():
    begin("email\n" + "\n".join(["eone@example.edu", "etwo@example.edu"]))
    course("assign", "tiny", SAMPLES / "gradescope_roster.csv")
    saved = json.loads((CLASS / "gradebook/class.json").read_text())
    assert [student["id"] for student in saved["students"]] == [*ADDRESSES[:2], "00414"]


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Sep 9, 2026 1201 AM", "2026-09-09T00:01:00"),
        ("Sept 9, 2026 12_01 p.m.", "2026-09-09T12:01:00"),
        ("Wednesday, 9 September 2026, 2:01 PM", "2026-09-09T14:01:00"),
        ("martes, 8 de diciembre de 2026, 23:05", "2026-12-08T23:05:00"),
        ("lunedì, 7 settembre 2026, 21:14", "2026-09-07T21:14:00"),
        ("2026-09-07 23.59", "2026-09-07T23:59:00"),
        ("2026-09-07 11:59 PM", "2026-09-07T23:59:00"),
        ("2026-13-01 10:00", ""),
        ("09/08/2026 14:01", ""),
        ("Feb 30, 2026 101 AM", ""),
        ("-", ""),
    ],
)
def test_times(text, time):
    assert read_time(text) == time
