"""Driving the page in Chromium, with recordings as its microphone. The page's tests use this too."""

import base64
import os
import shutil
from pathlib import Path

from playwright.sync_api import Browser, Page, Playwright, expect

from dragoman.audio import RATE_HZ
from dragoman.turn import Samples

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]

# Chromium's own fake microphone plays one file. This one plays any number, each when it is asked to.
MICROPHONE = """
let context;
navigator.mediaDevices.getUserMedia = async () => {
  context ??= new AudioContext();
  window.microphone = context.createMediaStreamDestination();
  const hum = new ConstantSourceNode(context, { offset: 0 });
  hum.connect(microphone);
  hum.start();
  return microphone.stream;
};
window.speak = (base64, sampleRate) => new Promise((resolve) => {
  const samples = new Float32Array(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)).buffer);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(microphone);
  source.onended = () => resolve();
  source.recording = true;
  source.start();
});
"""

# Notes each piece of sound that the page plays, and when a talk button was last let go.
LOUDSPEAKER = """
window.played = [];
const { start } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (when = 0) {
  if (!this.recording) {
    const wait_s = Math.max(0, when - this.context.currentTime);
    const piece = { at_s: performance.now() / 1000 + wait_s, duration_s: this.buffer.duration, ended: false };
    this.addEventListener("ended", () => (piece.ended = true));
    played.push(piece);
  }
  start.call(this, when);
};
addEventListener("pointerup", () => (window.released_s = performance.now() / 1000), true);
"""


def find_chromium(playwright: Playwright) -> str | None:
    """The one that `DRAGOMAN_CHROMIUM` names, or one on the PATH, or Playwright's own."""
    names = (os.environ.get("DRAGOMAN_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    own = playwright.chromium.executable_path
    return next(
        filter(None, (shutil.which(name) for name in names if name)), own if Path(own).exists() else None
    )


def launch(playwright: Playwright, *flags: str) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=[*QUIET, *flags])


def begin_visit(page: Page, url: str, patient: str, clinician: str = "en") -> None:
    page.goto(url)
    page.locator("#own-language").select_option(clinician)
    expect(page.locator("html")).to_have_attribute("lang", clinician)
    page.locator(f"#languages [value={patient}]").check()
    page.locator("#start").click()
    expect(page.locator("#visit")).to_have_attribute("data-busy", "false", timeout=120_000)
    expect(page.locator("#visit")).to_be_visible()


def press(page: Page, role: str) -> None:
    button = page.locator(f"#talk-{role}")
    button.hover()
    page.mouse.down()
    expect(button).to_have_attribute("aria-pressed", "true")


def play(page: Page, samples: Samples) -> None:
    page.evaluate(
        "([sound, rate]) => speak(sound, rate)", [base64.b64encode(samples.tobytes()).decode(), RATE_HZ]
    )


def talk(page: Page, role: str, samples: Samples) -> None:
    """Hold a talk button for as long as the recording lasts."""
    press(page, role)
    play(page, samples)
    page.mouse.up()
