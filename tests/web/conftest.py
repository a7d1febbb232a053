"""One server for all these tests, on loopback. HTTPS stands for another device, and must be paired."""

import copy
import os
import shutil
from ipaddress import IPv4Address

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks import browser as driving
from benchmarks.clients import Device, running
from dragoman.languages import install
from dragoman.packs import Shelf
from dragoman.packs.pack import BUILT_IN
from dragoman.web import limits
from dragoman.web.server import Server

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def server(engines, tmp_path_factory):
    """It also has `qaa`, a right-to-left language with Arabic's labels and no models."""
    install(engines, [engines.shelf.find("fr")])
    folder = tmp_path_factory.mktemp("pack")
    manifest = 'format = 1\ntag = "qaa"\nname = "Local"\nown_name = "محلية"\nright_to_left = true\n'
    (folder / "pack.toml").write_text(manifest, encoding="utf-8")
    shutil.copy(BUILT_IN / "ar/labels.toml", folder)
    shared = copy.copy(engines)
    shared.shelf = Shelf([folder])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "PAIRING_BURST", 100)  # every device here has the same address
        made = Server(lambda store: shared, 0, IPv4Address("127.0.0.1"))
    with running(made):
        yield made


@pytest.fixture
def host(server):
    return Device(server.addresses)


@pytest.fixture
def phone(server):
    return Device(server.addresses, secure=True)


@pytest.fixture
def clinician(host):
    with host.join(host.open_room()) as seated:
        yield seated


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        if not driving.find_chromium(started):
            reason = "no Chromium was found; install one, or run `playwright install chromium`"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    with driving.launch(playwright) as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Each page is a device of its own. A script error or a request to another host fails the test."""
    contexts, faults = [], []

    def new(width=1366, height=768, microphone=True):
        contexts.append(
            browser.new_context(viewport={"width": width, "height": height}, ignore_https_errors=True)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.add_init_script(driving.MICROPHONE * microphone + driving.LOUDSPEAKER)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        return page

    yield new
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page, server):
    """At the start of a visit in English and French."""
    driving.begin_visit(opened := new_page(), server.addresses.url, "fr")
    return opened
