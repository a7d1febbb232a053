"""Small clients of the HTTP and WebSocket interface, for the benchmarks and the tests."""

import contextlib
import http.client
import json
import ssl
import subprocess
import sys
import threading
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil
from websockets.sync.client import connect

from dragoman.audio import pcm16


@contextlib.contextmanager
def running(server):
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Device:
    """The host, over plain HTTP; or another device, over HTTPS with the certificate installed."""

    def __init__(self, addresses, secure=False):
        self.port = addresses.lan.port if secure else addresses.port
        self.tls = ssl.create_default_context(cadata=addresses.lan.certificate.authority) if secure else None
        self.headers = {}

    def request(self, method, path, body=None, **headers):
        kind, options = http.client.HTTPConnection, {}
        if self.tls:
            kind, options = http.client.HTTPSConnection, {"context": self.tls}
        headers = {"Content-Type": "application/json"} | self.headers | headers
        with contextlib.closing(kind("127.0.0.1", self.port, timeout=120, **options)) as connection:
            connection.request(
                method, path, body if isinstance(body, bytes | None) else json.dumps(body), headers
            )
            response = connection.getresponse()
            if cookie := response.headers["Set-Cookie"]:
                self.headers["Cookie"] = cookie.partition(";")[0]
            return Reply(response.status, response.headers, response.read())

    def get(self, path, **headers):
        return self.request("GET", path, **headers)

    def post(self, path, body=None, **headers):
        return self.request("POST", path, body, **headers)

    def open_room(self):
        return self.post("/api/rooms", {"clinician": "en", "patient": "fr"}).json["seat"]

    @contextlib.contextmanager
    def join(self, seat, **options):
        url = f"{'wss' if self.tls else 'ws'}://127.0.0.1:{self.port}/api/socket"
        more = {"additional_headers": self.headers, "proxy": None, "max_size": None, "max_queue": None}
        with connect(url, ssl=self.tls, **more, **options) as socket:
            seated = Seated(socket, seat)
            seated.send("join", seat=seat)
            seated.room = seated.until("room", lambda room: room["abilities"])
            yield seated


class Seated:
    def __init__(self, socket, seat):
        self.socket, self.seat, self.received = socket, seat, []

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def stream(self, samples):
        for start in range(0, len(samples), 8000):
            self.socket.send(pcm16(samples[start : start + 8000]))

    def until(self, type, wanted=lambda message: True):
        """The next such message. A beat comes each second, so the count is also a time limit."""
        beats = 0
        while beats < 120:
            data = self.socket.recv(120)
            message = json.loads(data) if isinstance(data, str) else {"type": "sound", "data": data}
            self.received.append(message)
            beats += message["type"] == "beat"
            if message["type"] == type and wanted(message):
                return message
        raise TimeoutError(f"no such {type} came")

    def all(self, type):
        return [message for message in self.received if message["type"] == type]


@contextlib.contextmanager
def serving(*arguments, port=0, **options):
    """The real command, in a process of its own. That process is given, with its `url` and `port`."""
    command = [sys.executable, "-c", "import sys, dragoman.cli as c; sys.exit(c.main())", "serve"]
    command += [f"--port={port}", "--no-browser", "--json", *arguments]
    with psutil.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            if not (line := process.stdout.readline()):
                raise RuntimeError(f"the server did not start: {process.communicate()[1]}")
            process.url = json.loads(line)["url"]
            process.port = urlsplit(process.url).port
            yield process
        finally:
            if process.poll() is None:
                process.terminate()
