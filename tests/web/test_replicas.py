"""Two replicas on Ray Serve, started by the real command, and a real browser."""

import os
import socket
import subprocess
import tempfile
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from benchmarks.browser import begin_visit, play, press, talk
from benchmarks.clients import Device, serving
from dragoman.cli import main
from dragoman.web.replicas import wire

MARKER = "umbrella"


@pytest.mark.skipif(not find_spec("ray"), reason="the `ray` extra is not installed")
def test_a_visit_outlives_its_replica_and_ray_tells_nobody_anything(server, new_page, say):
    with (
        socket.create_server(("127.0.0.1", 0)) as outside,  # any HTTP request to another host comes here
        tempfile.TemporaryDirectory() as scratch,
    ):
        proxy = f"http://127.0.0.1:{outside.getsockname()[1]}"
        more = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "127.0.0.1,localhost"}
        environment = os.environ | more | {"TMPDIR": scratch}
        with serving(
            "--replicas=2", "--model=whisper-base", env=environment, stderr=subprocess.PIPE
        ) as front:
            assert Device(front).get("/api/health").json == {
                "status": "ok",
                "replicas": 2,
                "replicas_wanted": 2,
            }
            begin_visit(page := new_page(), front.url, "fr")
            page.fill("#typed", f"Is the {MARKER} red?")
            page.keyboard.press("Enter")
            expect(page.locator(".turn")).to_have_attribute("data-state", "said")

            press(page, "clinician")
            play(page, say("Drink the water"))
            replicas = [
                child for child in front.children(True) if "ServeReplica" in " ".join(child.cmdline())
            ]
            max(replicas, key=lambda replica: replica.memory_info().rss).kill()  # the one that loaded models
            expect(page.locator(".notice")).to_contain_text("say it again")
            page.mouse.up()

            talk(page, "clinician", say("The bus to the city leaves from the market."))
            expect(page.locator(".heard")).to_contain_text([MARKER, "market"])
            expect(page.locator("#display")).to_contain_text("marché")
            expect(page.locator(".turn")).to_have_count(2)
            expect(page.locator("body.sounding")).to_be_attached()

            family = [front, *front.children(True)]
            ends = [
                end.ip.removeprefix("::ffff:")
                for each in psutil.net_connections()
                for end in (each.laddr, each.raddr)
                if end and each.pid in {process.pid for process in family}
            ]
            assert len(ends) > 20 and all(ip_address(end).is_loopback for end in ends)
            logs = [path for path in Path(scratch).rglob("*") if path.is_file()]
            assert any("replica" in path.name for path in logs)
            assert not [path for path in logs if path.name == "dashboard.log"]
            assert not [path for path in logs if MARKER.encode() in path.read_bytes()]

            front.terminate()
            assert MARKER.encode() not in front.communicate(timeout=60)[1] and front.returncode == 0
        assert not psutil.wait_procs(family, timeout=10)[1] or all(map(is_dead, family))
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()


def is_dead(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--replicas=0"], "from 1 to"),
        (["--cluster=127.0.0.1:6379"], "--replicas"),
        (["--replicas=2", "--cluster=auto"], "HOST:PORT"),
        (["--replicas=2", "--cluster=head.invalid:6379"], "unencrypted"),
    ],
)
def test_what_cannot_be_done_safely_is_refused_before_ray_starts(capsys, monkeypatch, arguments, cause):
    monkeypatch.delenv("RAY_USE_TLS", raising=False)
    monkeypatch.setattr("dragoman.web.replicas.cluster._configure", lambda _: pytest.fail("Ray was started"))
    monkeypatch.setattr("dragoman.cli.serve._on_signals", lambda handler: None)
    assert main(["serve", "--no-browser", "--port=0", *arguments]) == 2
    assert cause in capsys.readouterr().err


@given(st.lists(st.integers(0, 3) | st.integers(wire.FRAME_BYTES - 200, wire.FRAME_BYTES) | st.just(200_000)))
def test_messages_of_any_size_pass_in_frames_too_small_for_the_object_store(sizes):
    sent = [wire.Reply(number, bytes(size)) for number, size in enumerate(sizes)]
    frames = [frame for message in sent for frame in wire.frames(message)]
    assert all(len(frame) < 90_000 for frame in frames)
    assert list(filter(None, map(wire.Assembler().push, frames))) == sent
