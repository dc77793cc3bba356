import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import pytest

from clintime.cli import annotate
from clintime.formats.annotation_file import read_sheet
from clintime.problems import InputError
from clintime.web.annotation.address import listen_again

FEVER = {"do": "event", "id": "E1", "start": ["2020-01-01", "", ""], "duration": ["2d", "", ""]}


def test_the_token_host_and_origin_are_checked(serve, folder):
    tool = serve(folder)
    assert tool.get("/notes/0", headers={"Origin": tool.root}).status_code == 200
    for headers, status in [
        ({"X-Token": None}, 401),
        ({"X-Token": "guéss"}, 401),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
    ]:
        answers = tool.get("/notes/0", headers=headers), tool.post("edit", FEVER, headers=headers)
        assert [(answer.status_code, "CABG" in answer.text) for answer in answers] == [(status, False)] * 2
    assert [tool.get(path).status_code for path in ("/", "/notes/1", "/notes/-1", "/docs")] == [401, 404, 404, 404]
    assert not (folder / "annotations").exists()


def test_of_saves_from_one_revision_only_one_lands_even_across_servers(serve, folder):
    tools = [serve(folder), serve(folder)] * 3
    revision = tools[0].state()["revision"]
    with ThreadPoolExecutor(len(tools)) as pool:
        statuses = pool.map(lambda tool: tool.post("edit", FEVER, revision=revision).status_code, tools)
    assert sorted(statuses) == [200, 409, 409, 409, 409, 409]
    assert [tool.mention("fever")["status"] for tool in tools[:2]] == ["confirmed"] * 2


def test_a_failed_save_is_reported_and_leaves_the_file_whole(serve, folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    tool = serve(folder)
    tool.post("edit", FEVER)
    monkeypatch.setattr("os.fsync", full)
    answer = tool.post("edit", FEVER | {"id": "E2"})
    assert (answer.status_code, "No space left" in answer.text) == (500, True)
    assert list(read_sheet(folder / "annotations/A1_stay.json").confirmed) == ["E1"]
    assert tool.mention("cefazolin")["status"] == "open"


def test_a_lost_table_is_written_again_and_a_strangers_is_not_overwritten(serve, folder):
    serve(folder).post("edit", FEVER)
    table = folder / "annotations/A1_stay.tsv"
    saved = table.read_text()
    table.rename(table.with_name("A2_stay.tsv"))
    serve(folder)
    assert table.read_text() == saved
    refused = serve(folder, annotator=2).post("edit", FEVER, revision="any")
    assert ("would be overwritten" in refused.text, table.with_name("A2_stay.tsv").read_text()) == (True, saved)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"schema": 2}, "schema 2"),
        ({"confirmed": {"E1": [1]}}, "damaged"),
        ({"confirmed": {"E1": [1] * 9}}, "damaged"),
        ({"confirmed": {"E9": [""] * 9}}, "no event of the note"),
        ({"pinned": 3}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(serve, folder, change, cause):
    tool, path = serve(folder), folder / "annotations/A1_stay.json"
    revision = tool.post("edit", FEVER).json()["revision"]
    path.write_text(content := json.dumps(json.loads(path.read_text()) | change))
    answer = tool.post("edit", FEVER, revision=revision)
    assert (cause in answer.text, path.name in answer.text, path.read_text()) == (True, True, content)


def test_links_do_not_lead_out_of_the_folder(serve, folder, tmp_path, capsys):
    (tmp_path / "outside.txt").write_text("Fever.")
    (folder / "linked.txt").symlink_to(tmp_path / "outside.txt")
    assert [note["id"] for note in serve(folder).get("/notes").json()["notes"]] == ["stay"]
    assert "leads out of" in capsys.readouterr().err
    (tmp_path / "elsewhere").mkdir()
    (folder / "annotations").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="leads out of"):
        serve(folder)


def test_notes_that_share_an_id_are_refused(serve, folder):
    (folder / "stay.txt").write_text("Fever.")
    with pytest.raises(InputError, match="labels would collide"):
        serve(folder)


def test_the_address_is_kept_privately_and_is_new_while_its_port_is_taken(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("clintime.web.annotation.address.user_state_path", lambda _: tmp_path / "state")
    listener, first = listen_again(folder, 1, 0)
    with listener:
        port = listener.getsockname()[1]
    listener, again = listen_again(folder, 1, 0)
    with listener:
        assert (listener.getsockname()[1], again.secret) == (port, first.secret)
        assert again.token != first.token
        other, new = listen_again(folder, 1, 0)
        other.close()
    assert (new.secret != first.secret, (tmp_path / "state/annotate").stat().st_mode & 0o077) == (True, 0)


def test_a_missing_extra_says_what_to_install(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    with pytest.raises(InputError, match=r'needs fastapi; .* pip install "\.\[annotate\]"'):
        annotate.annotate(folder)


def test_the_command_prints_its_address_and_stops_on_an_interrupt(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    command = [sys.executable, "-m", "clintime", "annotate", folder, "--model", "nearest-date"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert build_opener(ProxyHandler({})).open(address, timeout=60).status == 200
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()
