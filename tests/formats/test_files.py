import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.formats.atomic import replacing, write_json, write_text, writing
from clintime.formats.files import NOT_UTF8, decode, read_json, read_text, text_lines
from clintime.problems import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding_and_line_ends_stay(encoding):
    repairs = Counter()
    assert (decode("\ufeff38 °C\r\n".encode(encoding), "a", repairs), repairs) == ("38 °C\r\n", {})


def test_other_bytes_are_read_as_windows_1252_and_counted():
    repairs = Counter()
    assert (decode(b"38 \xb0C \x81", "a", repairs), repairs) == ("38 °C \x81", {NOT_UTF8: 1})


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=8), st.integers(0, 2))
def test_unicode_of_any_length_is_never_misjudged(text, which):
    assert decode(text.encode(("utf-8", "utf-8-sig", "utf-16")[which]), "a", Counter()) == text


@pytest.mark.parametrize("text", ["é", "café", "µg", "38°", "\u201cwell\u201d", "x" * 100_000 + " ± 2"])
def test_windows_1252_of_any_length_is_never_misjudged(text):
    assert decode(text.encode("cp1252"), "a", Counter()) == text


def test_each_line_of_a_stream_has_its_own_encoding():
    data = b"plain\n" * 5000 + "é\r\n".encode() + "é\n".encode("cp1252")
    repairs = Counter()
    assert list(text_lines(io.BufferedReader(io.BytesIO(data)), "a", repairs))[-2:] == ["é\r\n", "é\n"]
    assert repairs == {NOT_UTF8: 1}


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
