import json
import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from dragoman.cli import main

COMMAND = [sys.executable, "-c", "import sys, dragoman.cli as c; sys.exit(c.main())"]


@pytest.mark.parametrize("lan", [[], ["--lan", "--address=127.0.0.1"]])
def test_it_serves_the_page_until_it_is_interrupted(own_home, lan):
    command = [*COMMAND, "serve", "--port=0", "--no-browser", "--json", *lan]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as serving:
        try:
            told = json.loads(serving.stdout.readline())
            assert b"<title>Dragoman" in build_opener(ProxyHandler({})).open(told["url"]).read()
            assert {each.laddr.ip for each in psutil.Process(serving.pid).net_connections()} == {"127.0.0.1"}
            assert told["lan_url"].startswith("https://127.0.0.1:") if lan else told["lan_url"] is None
        finally:
            serving.send_signal(signal.SIGINT)
        assert (*serving.communicate(timeout=30), serving.returncode) == (b"", b"", 0)


def test_a_port_that_is_taken_is_one_clear_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "choose another with --port" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["--port=70000"], ["--address=127.0.0.1"]])
def test_bad_arguments_are_one_clear_line(capsys, arguments):
    assert main(["serve", "--no-browser", *arguments]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
