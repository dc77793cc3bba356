from collections import Counter

import pytest

from clintime.formats.atomic import replacing, write_json, write_text, writing
from clintime.formats.files import NOT_UTF8, decode, read_json, read_text
from clintime.problems import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding_and_line_ends_stay(encoding):
    repairs = Counter()
    assert (decode("\ufeff38 °C\r\n".encode(encoding), "a", repairs), repairs) == ("38 °C\r\n", {})


def test_other_bytes_are_read_as_windows_1252_and_counted():
    repairs = Counter()
    assert (decode(b"38 \xb0C \x81", "a", repairs), repairs) == ("38 °C \ufffd", {NOT_UTF8: 1})


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_an_unreadable_path_is_named(tmp_path, name):
    with pytest.raises(InputError, match="cannot be read") as caught:
        read_text(tmp_path / name, Counter())
    assert caught.value.source == str(tmp_path / name)


def test_writing_makes_folders_and_keeps_line_ends_and_usual_permissions(tmp_path):
    path, plain = tmp_path / "new/a.txt", tmp_path / "plain"
    write_text(path, "é\r\n\n")
    plain.touch()
    assert path.read_bytes() == "é\r\n\n".encode()
    assert path.stat().st_mode == plain.stat().st_mode
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_the_old_file_and_no_scraps(tmp_path, failure):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(failure), writing(path) as stream:
        stream.write("new")
        raise failure
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    with replacing(tmp_path / "a") as scratch:
        scratch.write_text("new")
        assert not (tmp_path / "a").exists()
    assert (tmp_path / "a").read_text() == "new"


def test_json_round_trip(tmp_path):
    write_json(tmp_path / "a.json", {"é": [1, None]})
    assert read_json(tmp_path / "a.json") == {"é": [1, None]}


def test_bad_json_is_named_with_its_line(tmp_path):
    (tmp_path / "a.json").write_text('{\n"a": 1,\n"b"}')
    with pytest.raises(InputError, match=r"a\.json, line 3: not JSON"):
        read_json(tmp_path / "a.json")
