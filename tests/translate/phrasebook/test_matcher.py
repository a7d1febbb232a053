import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.translate.phrasebook import Matcher


@pytest.mark.parametrize(
    ("language", "text", "id", "values"),
    [
        ("en", "Um, are you, are you short of breath?", "ask.short-of-breath", {}),
        ("en", "okay so do you have a cough", "ask.cough", {}),
        ("en", "Do you have a cough.", "ask.cough", {}),
        ("en", "Could you open your mouth for me?", "instruct.open-mouth", {}),
        ("en", "Is your left knee hurting at all?", "ask.pain-in", {"place": "knee-left"}),
        ("en", "Come back in ten, sorry, five days.", "instruct.return-days", {"days": "5"}),
        (
            "en",
            "take two pills three times daily for five days",
            "instruct.take-daily",
            {"amount": "2", "form": "tablet", "times": "3", "days": "5"},
        ),
        ("es", "Pues, eh, me duele la rodilla derecha.", "answer.pain-in", {"place": "knee-right"}),
        ("fr", "euh est-ce que vous avez de la fièvre", "ask.fever", {}),
    ],
)
def test_routine_speech_finds_its_phrase_and_fills_its_slots(matcher, language, text, id, values):
    match = matcher.match(text, language)
    assert (match.outcome, match.candidates[0].id, match.candidates[0].values) == ("same", id, values)


NEAR_MISSES = {
    "en": {
        "Do you have a rash?": [
            "You have a rash.",
            "you have a rash",
            "Did you have a rash?",
            "Does she have a rash?",
            "Do I have a rash?",
            "Do you have a rash on your arm?",
            "Have you had a rash?",
            "Will you have a rash?",
            "Don't you have a rash?",
        ],
        "I have no pain.": [
            "No, I have pain.",
            "no i have pain",
            "I had no pain.",
            "You have no pain.",
            "Do I have no pain?",
        ],
        "Wash your hands before you eat.": [
            "Eat before you wash your hands.",
            "Before you wash your hands, eat.",
            "Wash my hands before you eat.",
        ],
        "Take one tablet three times a day.": [
            "Take three tablets one time a day.",
            "Take one one tablet three times a day.",
            "You take one tablet three times a day.",
            "Do you take one tablet three times a day?",
            "Give one tablet three times a day.",
            "Take about one tablet three times a day.",
        ],
        "Come back in two days.": [
            "Come back for two days.",
            "Come back two days.",
            "Come back in two to three days.",
            "Come back within two days.",
            "You came back in two days.",
        ],
        "Put the sugar in the water.": ["Put the water in the sugar.", "Put the sugar on the water."],
        "Are you cold?": ["Is it cold?", "Do you have a cold?", "Were you cold?", "Is the baby cold?"],
        "Can you walk?": ["Walk.", "Do you walk?", "You can walk.", "Can I walk?", "Must you walk?"],
        "Clean the wound.": [
            "The wound is clean.",
            "I cleaned the wound.",
            "I will clean the wound.",
            "You can clean the wound.",
        ],
        "Does the baby feed?": ["Do you feed the baby?"],
        "Did the dog bite you?": ["Did you bite the dog?"],
        "Can you hear me?": ["Can I hear you?", "Can you hear?"],
        "Are you a doctor?": ["Do you have a doctor?", "Is there a doctor?"],
        "Raise your arm.": ["Raise your arms.", "Raise your arm, right.", "Raise my arm."],
        "Are you breathing?": ["Are you breathing, um, okay?"],
        "You must not drive.": ["You don't have to drive.", "I must not drive.", "You do not drive."],
        "You have an infection.": [
            "You have an infection?",
            "You have an infection, right?",
            "You may have an infection.",
            "You have an infection, do you?",
        ],
        "On the right side.": ["Right.", "Right side, OK."],
        "Now and then.": ["Alright then."],
        "Okay.": ["Fine."],
        "For three months.": ["Three months."],
        "Did your head hurt?": ["Did you hurt your head?"],
        "How are you?": ["And how is that?"],
        "How long have you had this?": ["How long have you been on that for?"],
        "Any pain?": ["Has it been sore?"],
        "Do not drink this water.": [
            "Do not drink water.",
            "Do not drink any water.",
            "Do not drink that water.",
        ],
        "Do not take the medicine.": ["Do not take any medicine.", "Do not take some of the medicine."],
        "Do not take it.": ["no take it", "No, take it."],
        "Go to the hospital.": ["Go from the hospital.", "Go to the hospital. Now."],
        "Take the tablet.": ["Take the tablets.", "Take half the tablet.", "Take two tablets."],
        "If it hurts, stop.": ["If it stops, it hurts.", "It hurts if you stop."],
    },
    "es": {
        "No me duele.": ["No, me duele.", "No le duele.", "No me dolía.", "¿No me duele?"],
        "Tomo dos pastillas.": [
            "Tomó dos pastillas.",
            "Tome dos pastillas.",
            "Tomé dos pastillas.",
            "Toma dos pastillas.",
        ],
        "¿Tiene fiebre?": [
            "Tiene fiebre.",
            "tiene fiebre",
            "¿Tengo fiebre?",
            "¿Él tiene fiebre?",
            "¿Tienen fiebre?",
        ],
    },
    "fr": {
        "Avez-vous de la fièvre ?": [
            "A-t-il de la fièvre ?",
            "Vous avez de la fièvre.",
            "Avez-vous eu de la fièvre ?",
            "Ai-je de la fièvre ?",
        ],
        "Je mange.": ["J'ai mangé.", "Je ne mange pas.", "Je ne mange plus.", "Je mangeais."],
    },
}


@pytest.mark.parametrize(
    ("language", "phrase"), [(tag, phrase) for tag in NEAR_MISSES for phrase in NEAR_MISSES[tag]]
)
def test_a_near_miss_is_never_the_same(matcher_of, language, phrase):
    matcher = matcher_of(language, phrase)
    assert matcher.match(phrase, language).outcome == "same"
    assert [
        text for text in NEAR_MISSES[language][phrase] if matcher.match(text, language).outcome == "same"
    ] == []


@pytest.mark.parametrize("language", ["en", "es", "fr"])
def test_every_phrase_finds_itself(book, matcher, language):
    for text in (entry.wordings[language].text for entry in book):
        assert "{" in text or matcher.lookup(text, language).text == text


def test_a_loose_paraphrase_is_offered_and_a_stranger_is_not(matcher):
    match = matcher.match("Is your neck feeling rigid?", "en")
    assert (match.outcome, match.candidates[0].id) == ("offer", "ask.stiff-neck")
    assert matcher.match("My cousin repairs bicycles in the market.", "en").candidates == ()


def test_each_sentence_is_matched_by_itself(book, matcher):
    matches = matcher.match_sentences("Please sit down. My cousin repairs bicycles. Do you smoke?", "en")
    assert [match.outcome for match in matches] == ["same", "none", "same"]
    [whole] = matcher.match_sentences(book.render("tell.device", "en").text, "en")
    assert whole.candidates[0].id == "tell.device"


def test_a_phrase_that_the_listener_lacks_is_no_match(matcher):
    assert matcher.match("Do you smoke?", "en", target="fr").outcome == "same"
    assert matcher.match("Do you smoke?", "en", target="ps").outcome == "none"
    assert matcher.match("Is your neck feeling rigid?", "en", target="ps").outcome == "none"


def test_lookup_needs_no_model(book):
    matcher = Matcher(book, lambda: pytest.fail("the encoder was loaded"))
    assert matcher.lookup("uh, for 3 days", "en").values == {"days": "3"}
    assert matcher.lookup("for three daisies", "en") is None


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        ("ask.pain-duration", "about three weeks now", True),
        ("ask.pain-duration", "I don't know.", True),
        ("ask.pain-duration", "my knee", False),
        ("ask.pain-where", "in my knee", True),
        ("ask.pain-score", "maybe seven", True),
        ("ask.pain-score", "seventy", False),
        ("ask.fever", "Yes, since Monday.", True),
        ("instruct.sit", "Yes.", False),
    ],
)
def test_a_question_expects_a_kind_of_answer(matcher, question, text, expected):
    assert matcher.answers(question, text, "en") is expected


def test_only_the_book_is_cached_and_a_damaged_cache_is_rebuilt(matcher_of, own_home):
    matcher_of("en", "Is your neck stiff?").prepare("en")
    [cache] = (own_home / "cache").iterdir()
    stored = cache.read_bytes()
    assert matcher_of("en", "Is your neck stiff?").match("Is your neck rigid?", "en").outcome == "offer"
    assert cache.read_bytes() == stored
    cache.write_bytes(stored[:50])
    assert matcher_of("en", "Is your neck stiff?").match("Is your neck rigid?", "en").outcome == "offer"


@given(
    st.text(max_size=30)
    | st.lists(st.sampled_from(["um", ",", "no", "?", "okay", "please", "2", "if", "right"])).map(" ".join)
)
def test_any_text_gets_an_outcome(matcher, text):
    match = matcher.match(text, "en")
    assert bool(match.candidates) == (match.outcome != "none")


@given(st.data(), st.sampled_from(["yesterday", "not", "daughter", "seven", "zebra", "never", "left"]))
def test_a_word_more_is_never_the_same_phrase(book, matcher, data, extra):
    entry = data.draw(st.sampled_from([entry for entry in book if "{" not in entry.wordings["en"].text]))
    words = entry.wordings["en"].text.rstrip(".?!").split()
    at = data.draw(st.integers(1, len(words)))
    match = matcher.match(" ".join([*words[:at], extra, *words[at:]]) + entry.wordings["en"].text[-1], "en")
    assert extra in words or match.outcome != "same" or match.candidates[0].id != entry.id
