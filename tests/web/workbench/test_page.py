"""Volunteers at the workbench, in a real browser."""

import re

from playwright.sync_api import expect

from benchmarks.browser import begin_visit, play
from tests.web.test_page import MARKUP, assert_accessible, button, last_turn, type_in


def go(page, screen):
    page.click(f"#screens a[href$='/{screen}']")
    expect(page.locator("#screen:not([inert]) h1")).to_be_attached()


def introduce(page, name):
    page.fill("[name=name]", name)
    page.check("[name=words]")
    button(page, "Go on").click()
    expect(page.locator("#me")).to_have_text(name)


def as_one(page, server, screen):
    page.goto(f"{server.addresses.url}teach/#qaa/{screen}")
    button(page, "One").click()
    return page


def answer(page, text):
    page.fill(".writing", text)
    page.keyboard.press("Enter")
    expect(page.locator(".list li").first).to_contain_text(text)


def upload(page, label, name, text):
    page.get_by_label(label).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    )


def test_from_a_new_pack_to_a_conversation_and_back(new_page, server, sentences):
    (page := new_page()).goto(server.addresses.url)
    page.get_by_role("link", name="Teach a language").click()
    page.fill("[name=name]", "Tolu")
    page.fill("[name=tag]", "qaa")
    assert_accessible(page)
    button(page, "Begin").click()
    expect(page.locator("h1")).to_have_text("Who are you?")
    introduce(page, "One")
    urgent = page.locator(".prompt").inner_text()
    answer(page, "Sana bo lu.")

    go(page, "files")
    rows = "".join(f"{source},{target}\n" for source, target in sentences.items())
    upload(page, "Choose files", "list.csv", f"English,Tolu\n{rows}No translation.,\n")
    expect(page.locator(".outcome").first).to_contain_text(re.compile("new sentences: 48.*list.csv, line 50"))

    go(page, "build")
    button(page, "Build").click()
    expect(page.locator(".done")).to_have_text("The build has finished.", timeout=120_000)
    expect(page.locator(".tag.warn").first).to_have_text("Phrasebook only")
    assert_accessible(page)

    go(page, "try")
    page.fill("[name=text]", "I see the red goat.")
    page.keyboard.press("Enter")
    expect(page.locator("#tried mark")).to_have_text("goat")
    expect(page.locator("tbody")).to_contain_text("mira")
    page.fill("[name=right]", "Mi mira meke ruma.")
    page.keyboard.press("Enter")
    expect(page.locator("#tried")).to_have_text("Mi mira meke ruma.")
    page.fill("[name=text]", "I want the old goat.")
    page.keyboard.press("Enter")
    expect(page.locator("#tried")).to_have_text("Mi keri meke veli.")

    go(page, "build")
    button(page, "Install for conversations").click()
    page.get_by_role("link", name="Go to conversations").click()
    page.check("#languages [value=qaa]")
    expect(page.locator("#chosen")).to_contain_text("Both directions are phrasebook-only")
    begin_visit(page, server.addresses.url, "qaa")
    page.locator("#emergency").get_by_role("button", name=urgent).click()
    expect(page.locator("#display")).to_have_text("Sana bo lu.")
    type_in(page, "I see the big goat of number 12.")
    expect(last_turn(page)).to_have_attribute("data-state", "held")
    expect(last_turn(page)).to_contain_text(re.compile("Phrasebook only.*meke gando"))

    last_turn(page).get_by_role("button", name="Flag").click()
    page.get_by_label("What was said").fill("I see the big goat of my aunt.")
    page.get_by_label("Its translation").fill("")
    assert page.request.get(f"{server.addresses.url}api/teach/saved-turns").json() == {}
    button(page, "Save this").click()
    expect(last_turn(page)).to_contain_text("Saved")
    page.goto(f"{server.addresses.url}teach/#qaa/files")
    page.get_by_text("Saved turns").click()
    expect(page.locator(".saved-turn")).not_to_contain_text("12")
    button(page, "Move to the volunteers").click()
    expect(page.locator("#screen")).to_contain_text("new turns to translate: 1")
    go(page, "translate")
    expect(page.locator(".prompt")).to_have_text("I see the big goat of my aunt.")


def test_an_answer_outlasts_a_reload_and_an_outage_and_is_reviewed_blind(new_page, server, tolu):
    page = as_one(new_page(), server, "translate")
    skipped = page.locator(".prompt").inner_text()
    page.keyboard.press("Escape")
    expect(page.locator(".prompt")).not_to_have_text(skipped)
    source = page.locator(".prompt").inner_text()
    page.keyboard.type("Sana bo")
    page.locator(".linker .words").first.get_by_role("button").first.click()
    page.locator(".linker .words").last.get_by_role("button").last.click()
    assert_accessible(page)
    page.reload()
    expect(page.locator(".writing")).to_have_value("Sana bo")
    expect(page.locator("[data-link=made]")).to_have_count(2)

    page.context.set_offline(True)
    page.fill(".writing", "Lu sana bo")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    button(page, "Change").click()
    page.locator(".list .writing").fill(text := f"Bo {MARKUP} bo")
    page.keyboard.press("Enter")
    expect(page.locator(".list .sentence")).to_have_text(text)
    (pair,) = tolu.pairs(prompted=True)
    assert (pair.source, [pair.target[c:d] for _, _, c, d in pair.links]) == (source, ["bo"])
    go(page, "review")
    expect(page.locator("#screen")).to_contain_text("Nobody else’s answer")

    (phone := new_page(390, 780)).goto(page.url)
    introduce(phone, "Two")
    expect(phone.locator(".prompt")).to_have_text(text)
    assert source not in phone.content() and phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.keyboard.type("Something urgent\n")
    expect(phone.locator(".panel").last).to_contain_text(source)
    button(phone, "Yes, approve it").click()
    expect(phone.locator(".outcome")).to_have_text("Approved.")
    assert next(tolu.pairs(prompted=True)).reviewer == "Two"


def test_recording_pronouncing_and_rating(new_page, server, tolu, say):
    def record(samples, name="Record"):
        button(page, name).click()
        expect(button(page, "Stop")).to_be_visible()
        play(page, samples)
        button(page, "Stop").click()

    page = as_one(new_page(), server, "record")
    text = page.locator(".prompt").inner_text()
    record(say(0.1))
    expect(page.locator(".warning")).to_contain_text("No speech was heard")
    expect(page.get_by_role("button", name="Keep")).to_have_count(0)
    record(say(text) / 2, "Record again")
    button(page, "Listen").click()
    assert_accessible(page)
    page.get_by_role("button", name="Keep it").click()
    expect(page.locator(".prompt")).not_to_have_text(text)
    (take,) = tolu.recordings()
    assert (take.speaker, take.text) == ("One", text) and take.duration_s > 1

    tolu.transcribe(take.id, "")
    page.reload()
    page.get_by_label("What is said").fill("Mi mira.")
    page.keyboard.press("Enter")
    expect(page.get_by_label("What is said")).to_be_hidden()
    assert tolu.recordings()[0].text == "Mi mira."

    go(page, "pronounce")
    word = page.locator(".prompt").inner_text()
    page.locator(".sounds button").first.click()
    button(page, "Long").click()
    page.wait_for_function("() => played.length")
    button(page, "That is right").click()
    expect(page.locator("#screen")).to_contain_text("Words taught: 1.")
    assert tolu.pronunciations()[word][0] == f"{word[0]}ː"

    go(page, "listen")
    expect(button(page, "Save")).to_be_disabled()
    button(page, "Voice 1").click()
    page.get_by_label("Easily").check()
    assert "orrowed" not in page.content()
    button(page, "Save").click()
    expect(page.get_by_text("The scores so far")).to_be_visible()
    assert tolu.ratings() == {"borrowed": [4]}
