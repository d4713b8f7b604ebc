import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_tools.classroom.platforms.roster import Student, open_roster

CLEAN = "id,name\n00123,Álfa Uño\n00456,Beta Dos\n"
CLASS = [("00123", "Álfa Uño"), ("00456", "Beta Dos")]


def read(tmp_path, content, **options):
    path = tmp_path / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(student.id, student.name) for student in open_roster(path, **options).students]


EXPORTS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "excel in spanish": CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "titles and a footer": f"sep=,\nStudent list, autumn\n\n{CLEAN},\n---,---\nTotal,2\n",
    "loose accents and spaces": " ID , Name \n 00123\xa0, A\u0301lfa  Un\u0303o\n\u200b00456,Beta Dos",
    "protected zeros": 'id,name\n"=""00123""",Álfa Uño\n\'00456,Beta Dos\n',
    "a student and a header twice": CLEAN + "id,name\n00123,Álfa Uño\n",
    "other headings": "Apellido;Nombre;Legajo;;\nUño;Álfa;00123;;\nDos;Beta;00456;;\n",
    "german": "Name;Vorname;Matrikelnummer\nUño;Álfa;00123\nDos;Beta;00456\n",
    "canvas": "Student,ID,SIS User ID,Section\n    Points Possible,,,\n"
    'Álfa Uño,71,00123,A\nBeta Dos,72,00456,A\n"Student, Test",99,,A\n',
    "canvas in spanish": "Student,SIS User ID,Tarea (1)\n,,Publicación manual\n    Points Possible,,10\n"
    "Álfa Uño,00123,\nBeta Dos,00456,\n",
    "a stray NUL": CLEAN.replace("Uño", "Uño\0"),
    "moodle": '"First name","Last name","ID number",Username\nÁlfa,Uño,,00123\nBeta,Dos,,00456\n',
    "brightspace": "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
    "#00123,Uño,Álfa,#\n#00456,Dos,Beta,#\n",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_reads_as_the_clean_file_does(tmp_path, export):
    assert read(tmp_path, EXPORTS[export]) == CLASS


def test_ids_alone_or_under_a_heading_that_is_given(tmp_path):
    assert read(tmp_path, "ID;;\n007;;\n7;;\n") == [("007", ""), ("7", "")]
    assert read(tmp_path, "id,Badge,name\n1,b1,Alfa\n", id_column="badge") == [("b1", "Alfa")]
    with pytest.raises(ValueError, match="under the heading 'Badge'"):
        read(tmp_path, CLEAN, id_column="Badge")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no ids"),
        ("00123,Alfa\n", "--id-column"),
        ("name\nAlfa\n", "no ids"),
        ("id,name\n", "no students"),
        ("id,name\n1,Alfa\n,Beta\n", "row 3: nothing is under 'id'"),
        ("id,name\na1,Alfa\nA1,Beta\n", "row 3: the id 'A1' already belongs to 'Alfa'"),
        ("id,name\n1.23457E+11,Alfa\n", "rounded"),
        ("id,name\n1,Uno, Alfa\n", "row 2 has more cells"),
        ('id,name\n1,"Alfa\n2,Beta\n', "quotation mark"),
        ("id,name,id\n1,Alfa,2\n", "two columns"),
        ("id\n" + "x" * 101, "100 characters"),
        ("id\n" + "\n".join(map(str, range(5_001))), "5,000 students"),
        (b"PK\x03\x04", "workbook"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_roster_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Peña", "mac-roman"), ("José", "mac-roman"), ("山田 太郎", "shift-jis"), ("Иван", "cp1251")],
)
def test_another_encoding_is_refused_until_it_is_named(tmp_path, name, encoding):
    content = f"id,name\n1,{name}\n".encode(encoding)
    with pytest.raises(ValueError, match="--encoding"):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding=encoding) == [("1", name)]


def test_shift_jis_is_read_as_excel_writes_it(tmp_path):
    assert read(tmp_path, "id,name\n1,髙橋\n".encode("cp932"), encoding="cp932") == [("1", "髙橋")]


@pytest.mark.parametrize(
    ("names", "encoding", "said"),
    [
        (["García"], "mac-roman", "read as Windows-1252. If 'Garc’a' is misspelt"),
        (["Müller", "García", "José"], "mac-roman", "read as Windows-1252. If 'MŸller' is misspelt"),
        (["Zoë", "Nguyễn"], "cp1252", "has the name 'Nguy?n'"),
    ],
)
def test_a_name_that_may_be_garbled_is_shown(tmp_path, capsys, names, encoding, said):
    content = "id,name\n" + "".join(f"{at},{name}\n" for at, name in enumerate(names))
    read(tmp_path, content.encode(encoding, "replace"))
    assert said in capsys.readouterr().out


@pytest.mark.parametrize("name", ["Marcel·lí", "McÉvoy", "José “pepe”", "Ana «Nita»", "Sæþór", "M° Luz"])
def test_a_rare_spelling_in_windows_1252_is_not_refused(tmp_path, name):
    assert read(tmp_path, f"id,name\n1,{name}\n".encode("cp1252")) == [("1", name)]


def test_western_names_in_windows_1252_are_read(tmp_path):
    names = [
        "João Conceição",
        "Siân O’Neil",
        "Šárka Žáková",
        "MUÑOZ, Mª José",
        "Anne–Zoë Weiß",
        "Jääskeläinen",
    ]
    content = "id;name\n" + "".join(f"{at};{name}\n" for at, name in enumerate(names))
    assert [name for _, name in read(tmp_path, content.encode("cp1252"))] == names


@given(st.text(min_size=1, max_size=100) | st.sampled_from(["..", "../a", "NUL", "a/b", "-rf", "㍿" * 100]))
def test_any_id_gives_a_file_name_that_is_safe_and_its_own(student_id):
    label = Student(student_id, "").label
    assert re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,119}", label)
    assert label.lower() != "nul"
    assert label != Student(f"{student_id}.", "").label
