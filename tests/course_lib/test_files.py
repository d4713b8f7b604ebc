import os

import pytest

from course_lib.files import check_output, decode, read_bytes, separator_of, write_atomically


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_atomically(tmp_path / "chart.csv", "old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "chart.csv", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_unusable_paths_are_explained(tmp_path):
    with pytest.raises(ValueError, match="Cannot write"):
        write_atomically(tmp_path, "text")
    with pytest.raises(ValueError, match="is a folder"):
        read_bytes(tmp_path, 10)
    with pytest.raises(ValueError, match="Cannot read"):
        read_bytes(tmp_path / "absent", 10)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions, and guards its links")
def test_a_file_keeps_its_permissions_and_its_link(tmp_path):
    real, link = tmp_path / "elsewhere" / "grades.csv", tmp_path / "grades.csv"
    write_atomically(real, "old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_an_output_is_checked_without_writing_anything(tmp_path):
    records = tmp_path / "records.txt"
    records.write_text("kept")
    check_output(tmp_path / "new" / "deep" / "agent", records, None)
    check_output(tmp_path, folder=True)
    for path, why in [
        (tmp_path / "new" / ".." / "records.txt", "input"),
        (tmp_path, "is a folder"),
        (records / "agent", "Cannot write"),
        (tmp_path / ("x" * 300), "Cannot write"),
        (tmp_path / "new" / ("x" * 300), "Cannot write"),
    ]:
        with pytest.raises(ValueError, match=why):
            check_output(path, records)
    assert list(tmp_path.iterdir()) == [records]


WESTERN = ["Peña", "Hélène", "Ñu", "Öz", "Väänänen", "Åsa", "O’Neil", "“Ace” – 5€", "Šimon", "Tom"]
ANY = ["山田 太郎", "Ольга", "😀😀😀", "\u200b\ufeff", "Ã©Ã±", "♠♥♦♣ ≈"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_named_encodings_read_back_exactly(encoding):
    for name in WESTERN + ANY * (encoding != "cp1252"):
        for text in (f"id,name\r\ns1,{name}\r\n", f"id,name\ns1,{name}\n" + "s2,Tom Lee\n" * 50):
            content = text.encode(encoding)
            assert decode(content) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_is_read_with_its_mark_and_refused_without(encoding):
    assert decode("\ufeffid,Peña".encode(encoding)) == "id,Peña"
    with pytest.raises(ValueError, match="byte-order mark"):
        decode("id,Peña".encode(encoding))


def test_other_encodings_are_named_by_the_user():
    content = "id,name\ns1,高橋 健\n".encode("cp932")
    assert decode(content, "shift-jis").endswith("高橋 健\n")
    with pytest.raises(ValueError, match="Save it as UTF-8"):
        decode(content)
    with pytest.raises(ValueError, match="no encoding"):
        decode(content, "klingon")
    assert decode(b"") == ""


@pytest.mark.parametrize("separator", ",;\t|")
def test_the_separator_is_the_headers(separator):
    assert separator_of(f"Maths, term 1\nid{separator}name{separator}mark\n") == separator
