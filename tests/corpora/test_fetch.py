import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from clintime.corpora.fetch import SOURCES, checksums, copy_files, download_files, fetch
from clintime.problems import InputError

CONTENT = b"invented"
FILES = {"a/b.txt": hashlib.sha256(CONTENT).hexdigest()}


@pytest.fixture
def server(monkeypatch):
    """A loopback server that gives the queued answers in turn."""
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answers.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}/", answers
        running.shutdown()


def test_a_download_is_retried_until_its_checksum_holds(server, tmp_path):
    url, answers = server
    answers += [(503, b""), (200, b"cut sh"), (200, CONTENT)]
    download_files(url, FILES, tmp_path)
    assert ((tmp_path / "a/b.txt").read_bytes(), answers) == (CONTENT, [])


@pytest.mark.parametrize(("answer", "cause"), [((404, b""), "CLINTIME_MIRROR"), ((200, b"other"), "checksum")])
def test_a_failed_download_names_the_file_and_leaves_none(server, tmp_path, answer, cause):
    url, answers = server
    answers += [answer] * 2
    with pytest.raises(InputError, match=f"a/b.txt: .*{cause}"):
        download_files(url, FILES, tmp_path, retries=1)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_mirror_is_checked_too(tmp_path):
    with pytest.raises(InputError, match="missing from the mirror"):
        copy_files(tmp_path, FILES, tmp_path / "out")
    (tmp_path / "a").mkdir()
    (tmp_path / "a/b.txt").write_bytes(b"other")
    with pytest.raises(InputError, match="checksum"):
        copy_files(tmp_path, FILES, tmp_path / "out")


@pytest.mark.parametrize("name", SOURCES)
def test_the_pinned_checksums_are_those_of_the_real_files(mirror, monkeypatch, tmp_path, name):
    monkeypatch.setenv("CLINTIME_MIRROR", str(mirror))
    fetch(name, tmp_path)
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == len(checksums(name)) > 0
