"""The page's speed: starting, a button's release to sound beside the library's figure, and three rooms at once."""

import argparse
import contextlib
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks import browser, clients
from benchmarks.clients import Device
from benchmarks.recordings import Clip, prompts
from dragoman import Interpreter, Speech
from dragoman.teach.evaluation.microphone import Microphone
from dragoman.web.addresses import Addresses

ROLES = {"en": "clinician", "fr": "patient"}
PACKET = 512
ROOMS = 3
LONGEST_S = 5


@contextlib.contextmanager
def serving() -> Iterator[tuple[Addresses, float]]:
    """With the seconds from starting the process to having the page."""
    start = time.perf_counter()
    with clients.serving(stderr=subprocess.DEVNULL) as process:
        addresses = Addresses(process.port)
        assert Device(addresses).get("/").status == 200
        yield addresses, time.perf_counter() - start


def spoken_clips(interpreter: Interpreter, count: int) -> list[Clip]:
    """The first prompts that are not held, and so have a sound to time, in each language by turns."""

    def is_spoken(clip: Clip) -> bool:
        return any(
            isinstance(event, Speech) for event in interpreter.interpret([clip.samples], clip.language)
        )

    each = (
        islice(filter(is_spoken, prompts(tag, "test", 10 * count, longest_s=LONGEST_S)), count)
        for tag in ROLES
    )
    return [clip for pair in zip(*each, strict=True) for clip in pair]


def library_s(interpreter: Interpreter, clip: Clip) -> float:
    """NaN where the turn is held, and so has no sound."""
    microphone = Microphone(clip.samples, PACKET)
    events = interpreter.interpret(microphone, clip.language)
    delays_s = [microphone.since_end_s for event in events if isinstance(event, Speech)]
    return delays_s[0] if delays_s else np.nan


def browser_s(page: Page, clip: Clip) -> float:
    """From the pointer's release to the moment at which the first piece is set to play."""
    turns = page.locator(".turn")
    count = turns.count()
    browser.talk(page, ROLES[clip.language], clip.samples)
    time.sleep(1)  # Playwright's polling would take the processor from the server
    turns.nth(count).wait_for()
    delay_s = np.nan
    if turns.nth(count).get_attribute("data-state") != "held":
        page.locator("body.sounding").wait_for()
        delay_s = page.evaluate("played.find((piece) => piece.at_s > released_s).at_s - released_s")
    page.keyboard.press("Escape")
    return delay_s


def room_s(addresses: Addresses, clips: list[Clip], together: threading.Barrier | None) -> list[float]:
    """One room's turns, each begun when the last is done. With a barrier, all rooms let go at the same instant."""
    host, delays = Device(addresses), []
    with host.join(host.open_room()) as room:
        for clip in clips:
            if together:
                together.wait()
                time.sleep(LONGEST_S - clip.duration_s)
            room.send("talk", role=ROLES[clip.language])
            for packet in (microphone := Microphone(clip.samples, PACKET)):
                room.stream(packet)
            room.send("release")
            spoken = (
                room.until("entry", lambda entry: entry["state"] in ("held", "waiting"))["state"] != "held"
            )
            if spoken:
                room.until("sound")
            delays.append(microphone.since_end_s if spoken else np.nan)
            room.until("done")
    return delays


def summary(seconds: np.ndarray) -> str:
    median, slow = 1000 * np.nanpercentile(seconds, [50, 95])
    spoken = np.isfinite(seconds).sum()
    return f"median {median:.0f} ms, 95th percentile {slow:.0f} ms ({spoken} of {seconds.size} spoken)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=6, help="in each language, and in each room")
    count = parser.parse_args().clips
    interpreter = Interpreter.load("en", "fr")
    clips = spoken_clips(interpreter, count)

    starts = []
    for _ in range(3):
        with serving() as (_, start_s):
            starts.append(start_s)
    print(
        f"page served after {np.median(starts):.1f} s (slowest of {len(starts)}: {max(starts):.1f} s)",
        flush=True,
    )

    with serving() as (addresses, _):
        with sync_playwright() as playwright, browser.launch(playwright) as chromium:
            page = chromium.new_page(viewport={"width": 1366, "height": 768})
            page.add_init_script(browser.MICROPHONE + browser.LOUDSPEAKER)
            browser.begin_visit(page, addresses.url, "fr")
            pairs = np.array([(library_s(interpreter, clip), browser_s(page, clip)) for clip in clips])
        pairs[np.isnan(pairs).any(axis=1)] = np.nan
        print(f"library: {summary(pairs[:, 0])}\nbrowser: {summary(pairs[:, 1])}")
        print(f"browser minus library, clip by clip: {summary(pairs[:, 1] - pairs[:, 0])}", flush=True)

        for name, barrier, turns in (
            ("without a break", None, count),
            ("letting go together", threading.Barrier(ROOMS), count // 2),
        ):
            with ThreadPoolExecutor(ROOMS) as pool:
                rooms = [
                    pool.submit(room_s, addresses, (clips * ROOMS)[n::ROOMS][:turns], barrier)
                    for n in range(ROOMS)
                ]
                print(
                    f"{ROOMS} rooms {name}: {summary(np.array([room.result() for room in rooms]))}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
