"""The real command, a browser profile on disk, and Chromium's own capture from a recording."""

import os
import signal
import subprocess

from playwright.sync_api import expect

from benchmarks import browser as driving
from benchmarks import clients
from dragoman import Speech, write_wav
from dragoman.audio import RATE_HZ

MARKER = "umbrella"
STORAGE = """async () => JSON.stringify(
    [localStorage, sessionStorage, document.cookie, await indexedDB.databases(), await caches.keys()])"""


def test_a_microphone_denied_then_allowed_and_a_visit_that_leaves_no_word(
    playwright, server, say, own_home, tmp_path
):
    write_wav(
        recording := tmp_path / "speech.wav", [Speech(say(0.5, f"I left my {MARKER} on the bus."), RATE_HZ)]
    )
    (scratch := tmp_path / "scratch").mkdir()
    folders = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(scratch))
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={recording}%noloop"]
    with clients.serving(env=os.environ | folders, cwd=scratch, stderr=subprocess.STDOUT) as serving:
        try:
            with playwright.chromium.launch_persistent_context(
                scratch / "profile",
                executable_path=driving.find_chromium(playwright),
                args=[*driving.QUIET, *flags],
                permissions=[],
            ) as context:
                driving.begin_visit(page := context.pages[0], serving.url, "fr")
                page.click("#talk-clinician")
                expect(page.locator(".notice")).to_contain_text("microphone is blocked")

                context.grant_permissions(["microphone"])
                driving.press(page, "clinician")
                expect(page.locator("#caption")).to_contain_text("bus")
                page.mouse.up()
                expect(page.locator(".heard")).to_contain_text(MARKER)
                expect(page.locator(".notice")).to_have_count(0)
                page.fill("#typed", f"Is the {MARKER} red?")
                page.keyboard.press("Enter")
                expect(page.locator(".turn")).to_have_count(2)
                assert MARKER not in page.evaluate(STORAGE)
                page.click("#next-patient")
                expect(page.locator(".turn")).to_have_count(0)
        finally:
            serving.send_signal(signal.SIGINT)
        log = serving.communicate(timeout=30)[0]

    files = [path for root in (scratch, own_home) for path in root.rglob("*") if path.is_file()]
    assert len(files) > 10 and b"Traceback" not in log
    for name, content in [("the log", log), *((path, path.read_bytes()) for path in files)]:
        assert not any(MARKER.encode(encoding) in content for encoding in ("utf-8", "utf-16-le")), name
