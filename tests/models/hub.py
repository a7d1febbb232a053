"""A stand-in for Hugging Face on loopback, and a data folder with no models in it."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub.constants  # noqa: F401  (it must read the real endpoint before a test changes it)
import pytest

from dragoman.models.catalogue import catalogue
from dragoman.models.store import Store


class Hub(ThreadingHTTPServer):
    """Serves the files under `root`. `spoil` may change a body on its way, and `status` overrides every answer."""

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), Handler)
        self.root, self.requests, self.status = root, [], None
        self.spoil = lambda name, body: body

    def folder(self, name):
        return self.root / catalogue().model(name).repo

    def fetched(self):
        return [path.rpartition("/")[2] for method, path, _ in self.requests if method == "GET"]


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, dict(self.headers)))
        repo, _, rest = self.path.lstrip("/").partition("/resolve/")
        file = self.server.root / repo / rest.partition("/")[2]
        status = self.server.status or (200 if file.is_file() else 404)
        body = file.read_bytes() if status == 200 and file.is_file() else b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if body:
            self.send_header("X-Repo-Commit", "1" * 40)
            self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(self.server.spoil(file.name, body))

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with Hub(tmp_path / "hub") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path / "home"))
        yield server
        server.shutdown()


def install(name, store=None):
    store, model = store or Store(), catalogue().model(name)
    assert store.obtain(model, insist=True), store.refusal(model)
    return store.path(model)
