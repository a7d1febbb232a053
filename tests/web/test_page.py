"""Visits in a real browser, with recorded speech as the microphone."""

import re
import threading
import wave

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.browser import begin_visit, play, press, talk
from benchmarks.clients import running
from dragoman import Engines, ModelError
from dragoman.web.server import Server

DOSE = "Take two tablets twice a day."
MARKUP = "<img src=x onerror=alert(1)><b>Ana</b>"
# Playwright's own calls count as a touch, so the browser's refusal is acted.
BLOCKING = """Object.defineProperty(AudioContext.prototype, "state", {
    get: () => (window.allowed ? "running" : "suspended") })"""


def last_turn(page):
    return page.locator(".turn").last


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sounds(page):
    return page.evaluate("played.length")


def hear(page, act):
    """Do something, and wait for sound to follow."""
    before = sounds(page)
    act()
    while sounds(page) == before:
        expect(page.locator("body.sounding")).to_be_attached()


def type_in(page, text):
    page.fill("#typed", text)
    page.keyboard.press("Enter")


def assert_accessible(page):
    violations = (
        Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    )
    serious = [found for found in violations if found["impact"] in ("serious", "critical")]
    assert not [(found["id"], node["html"]) for found in serious for node in found["nodes"]]


def test_a_whole_visit(page, say):
    hear(page, button(page, "Play the introduction").click)
    expect(page.locator("#display")).to_contain_text("machine")
    page.keyboard.press("Escape")
    expect(last_turn(page)).to_have_attribute("data-state", "stopped")
    assert page.evaluate("played.every((piece) => piece.ended)")

    press(page, "clinician")
    play(page, say("The bus to the city leaves from the market.", 0.5))
    expect(page.locator("#caption")).to_contain_text("bus")
    hear(page, page.mouse.up)
    expect(page.locator("#display")).to_contain_text("marché")
    expect(last_turn(page).locator(".method")).not_to_be_empty()

    page.click("#emergency [data-phrase='ask.pain-where']")
    page.click("[data-place=chest]")
    expect(last_turn(page)).to_contain_text("chest")
    type_in(page, "I am afraid that it is cancer.")
    expect(page.locator("#human")).to_contain_text("human interpreter")

    page.click("[data-tool=settings]")
    with page.expect_download() as saving:
        button(page, "Save the transcript").click()
    transcript = saving.value.path().read_text(encoding="utf-8")
    assert "market" in transcript and "marché" in transcript

    button(page, "Next patient").click()
    expect(page.locator(".turn")).to_have_count(0)
    assert not re.search("marché|market|cancer", page.content())
    page.reload()
    expect(page.locator("#welcome")).to_be_visible()


def test_a_held_turn_is_silent_until_it_is_corrected(page, say):
    page.keyboard.down("f")
    expect(page.locator("#talk-clinician")).to_have_attribute("aria-pressed", "true")
    play(page, say(DOSE))
    page.keyboard.up("f")
    expect(last_turn(page)).to_have_attribute("data-state", "held")
    expect(last_turn(page).locator(".findings")).to_contain_text("confirm the dose")
    expect(page.locator("#display")).not_to_contain_text("comprimé")
    assert sounds(page) == 0
    assert_accessible(page)

    button(page, "Correct").click()
    page.locator(".turn textarea").fill("Take 3 tablets twice a day.")
    hear(page, button(page, "Translate").click)
    expect(page.locator(".turn")).to_have_count(1)
    expect(page.locator("#display")).to_contain_text("3 comprimés")


def test_a_patient_who_cannot_read(page, say):
    page.evaluate("document.querySelector('#patient').style.setProperty('-webkit-text-fill-color', '#0000')")
    hear(page, page.locator("#greeting").click)
    page.click("#patient-stop")
    expect(page.locator("body.sounding")).to_have_count(0)

    for picture, english in [
        ("yes", "Yes."),
        ("no", "No."),
        ("confused", "understand"),
        ("person", "interpreter"),
    ]:
        page.click(f"#answers button:has([style*='/{picture}.svg'])")
        expect(last_turn(page).locator(".translation")).to_contain_text(english)
    expect(page.locator("#human")).to_contain_text("has asked")
    page.click("#answers button:has([style*='/pain.svg'])")
    assert_accessible(page)
    page.click("[data-place=back]")
    page.click("#board button:has([style*='/crying.svg'])")
    expect(page.locator(".translation").nth(-2)).to_contain_text("back")
    expect(last_turn(page)).to_contain_text("8 out of 10")

    hear(page, lambda: talk(page, "patient", say(0.5)))  # she is asked aloud to say it again
    expect(page.locator("#patient")).to_have_attribute("data-showing", "unheard")


def test_the_patient_confirms_a_dose_by_ear_and_picture(new_page, server, say):
    begin_visit(page := new_page(390, 780), server.addresses.url, patient="en", clinician="fr")
    hear(page, lambda: talk(page, "patient", say(DOSE)))
    expect(last_turn(page)).to_have_attribute("data-state", "held")
    assert_accessible(page)
    page.click("#stage-actions button:has([style*='/yes.svg'])")
    expect(last_turn(page)).to_have_attribute("data-state", "said")


def test_two_devices_each_play_their_own_language(page, new_page):
    page.click("[data-tool=devices]")
    button(page, "Show a code").click()
    expect(page.locator(".invitation img")).to_be_visible()
    phone = new_page(390, 780)
    phone.goto(page.locator(".invitation a").get_attribute("href"))
    expect(phone.locator("#talk-patient")).to_contain_text("Maintenez")
    expect(phone.locator("#talk-clinician")).to_be_hidden()
    expect(page.locator("#patient")).to_be_hidden()

    phone.click("#display", position={"x": 5, "y": 5})
    hear(phone, page.locator("#emergency [data-phrase='ask.breathe']").click)
    expect(phone.locator("#display")).to_contain_text("respirer")
    assert sounds(page) == 0
    hear(page, phone.locator("[data-answer='answer.yes']").click)
    expect(last_turn(page)).to_contain_text("Yes.")

    button(page, "Next patient").click()
    expect(phone.locator("#pairing-title")).to_have_text("La consultation est terminée.")
    assert "respirer" not in phone.content()
    assert_accessible(phone)


def test_sound_that_the_browser_blocks_is_asked_for_again_after_a_tap(new_page, server):
    (page := new_page()).add_init_script(BLOCKING)
    begin_visit(page, server.addresses.url, "fr")
    page.click("#emergency [data-phrase='ask.breathe']")
    expect(page.locator(".notice")).to_contain_text("turn on the sound")
    page.evaluate("window.allowed = true")
    hear(page, page.locator(".notice p").click)
    expect(page.locator(".notice")).to_have_count(0)


def test_a_dropped_connection_goes_on_and_plays_nothing_stale(new_page, server):
    page, links, late = new_page(), [], []

    def relay(near):
        far = near.connect_to_server()
        far.on_message(lambda message: late.append(message) if links[-1] is None else near.send(message))
        links.append(near)

    page.route_web_socket("**/api/socket", relay)
    begin_visit(page, server.addresses.url, "fr")
    first = links[0]
    links.append(None)  # the network stalls
    page.click("#emergency [data-phrase='ask.breathe']")
    expect(last_turn(page)).to_contain_text("Can you breathe?")  # from the next connection
    assert any(isinstance(message, bytes) for message in late)
    for message in late:
        first.send(message)
    expect(page.locator(".notice")).to_have_count(0)
    assert sounds(page) == 0
    hear(page, last_turn(page).get_by_role("button", name="Listen again").click)


def test_speech_that_a_failed_microphone_cut_off_is_asked_for_again(page, say):
    press(page, "clinician")
    play(page, say("Drink the water"))
    page.evaluate("microphone.stream.getTracks()[0].dispatchEvent(new Event('ended'))")
    page.mouse.up()
    expect(page.locator(".notice")).to_contain_text("say it again")
    page.click("#emergency [data-phrase='ask.breathe']")
    expect(page.locator(".heard")).to_have_text(["Can you breathe?"])


def test_markup_stays_text(page):
    page.click("[data-tool=phrases]")
    page.fill("[type=search]", "my name")
    page.click("#tool [data-phrase='tell.staff-name']")
    page.fill("[name=name]", MARKUP)
    button(page, "Say it").click()
    expect(last_turn(page).locator(".translation")).to_contain_text(MARKUP)
    assert_accessible(page)
    type_in(page, f"Bring {MARKUP} here.")
    expect(last_turn(page).locator(".heard")).to_have_text(f"Bring {MARKUP} here.")
    assert page.locator("#visit :is(img[src=x], b)").count() == 0


def test_text_only_makes_no_sound(page):
    button(page, "Text only").click()
    page.click("#emergency [data-phrase='ask.breathe']")
    expect(last_turn(page)).to_contain_text("Shown as text")
    expect(page.locator("#display")).to_contain_text("respirer")
    assert sounds(page) == 0


def test_a_simultaneous_clause_is_spoken_while_the_button_is_down(page, say):
    page.click("[data-tool=settings]")
    page.check("[value=simultaneous]")
    assert_accessible(page)
    press(page, "clinician")
    hear(page, lambda: play(page, say("The bus to the city leaves from the market.")))
    expect(page.locator("#talk-clinician")).to_have_attribute("aria-pressed", "true")


def test_the_medication_form_speaks_and_prints_a_card(page):
    page.evaluate("window.print = () => document.body.classList.add('printed')")
    page.click("[data-tool=medication]")
    for name, value in {"drug": "Amoxicillin", "amount": "1,000", "times": "3", "days": "5"}.items():
        page.fill(f"[name={name}]", value)
    page.select_option("[name=form]", "tablet")
    page.select_option("[name=route]", "mouth")
    expect(page.locator(".preview")).to_contain_text("thousands")
    expect(button(page, "Say it")).to_be_disabled()
    page.fill("[name=amount]", "2")
    hear(page, button(page, "Say it").click)
    expect(page.locator("#display")).to_contain_text("2 comprimés")
    assert_accessible(page)

    button(page, "Print the card").click()
    expect(page.locator("body.printed")).to_be_attached()
    page.emulate_media(media="print")
    expect(page.locator("#paper")).to_contain_text(re.compile("2 comprimés.*2 tablets"))
    expect(page.locator("#paper .day [src$='tablet.svg']")).to_have_count(2 * 3)
    expect(page.locator("#visit")).to_be_hidden()

    page.emulate_media(media="screen")
    page.fill("[name=amount]", "1/2")
    button(page, "Print the card").click()
    expect(page.locator("#paper .dose").first).to_have_text("1/2")
    expect(page.locator("#paper .dose img")).to_have_count(0)


def test_an_announcement_is_looped_and_saved(page):
    page.click("[data-tool=announce]")
    page.get_by_label("Add a prepared sentence").select_option("announce.clinic-closed")
    page.select_option("[name=day]", "friday")
    button(page, "Show the announcement").click()
    expect(page.locator(".preview")).to_contain_text(re.compile("Friday.*vendredi|vendredi.*Friday"))
    assert_accessible(page)
    with page.expect_download() as saving:
        button(page, "Save as audio").click()
    with wave.open(str(saving.value.path())) as file:
        assert file.getnframes() > 3 * file.getframerate()
    page.clock.install()
    button(page, "Play in a loop").click()
    expect(page.locator("body.announcing")).to_be_attached()
    page.clock.fast_forward(20_000)
    assert sounds(page) == 2
    page.click("#stop")
    page.clock.fast_forward(20_000)
    assert sounds(page) == 2


@pytest.mark.parametrize("size", [(360, 640), (820, 1100), (1366, 768)])
def test_right_to_left_and_face_to_face_with_emergency_phrases_in_reach(new_page, server, size):
    begin_visit(page := new_page(*size), server.addresses.url, "qaa")
    button(page, "Face to face").click()
    expect(page.locator("#patient")).to_have_css("direction", "rtl")
    expect(page.locator("#patient")).to_have_css("rotate", "180deg")
    expect(page.locator("#talk-patient")).to_be_disabled()
    page.click("[data-tool=settings]")
    for control in ("#emergency button", "#stop", "#talk-clinician"):
        expect(page.locator(control).first).to_be_in_viewport(ratio=1)
    page.click("#emergency button")
    expect(page.locator("#display")).to_have_text("لا تتحرك.")
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_installing_shows_progress_and_then_what_went_wrong(new_page, tmp_path, monkeypatch):
    seen = threading.Event()

    def download(model, folder, progress):
        progress(model.name, 30_000_000, 90_000_000)
        seen.wait(60)
        raise ModelError(f"the download of {model.name} broke off; run this again")

    monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path))
    monkeypatch.setattr("dragoman.models.download.download", download)
    with running(Server(lambda store: Engines(store=store), 0)) as fresh:
        (page := new_page()).goto(fresh.addresses.url)
        page.get_by_role("radio", name="Français").check()
        expect(page.locator("#start")).to_be_hidden()
        assert_accessible(page)
        page.click("#install")
        expect(page.locator("#chosen")).to_contain_text("30 of 90 MB")
        seen.set()
        expect(page.locator(".notice")).to_contain_text("broke off")
        expect(page.locator("#install")).to_be_enabled()
