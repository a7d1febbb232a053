import random

import numpy as np

from dragoman.speak.taught import Pronouncer
from dragoman.teach.curriculum import recording_prompts
from dragoman.teach.curriculum.diphones import Phonetiser
from dragoman.teach.curriculum.syllabus import syllabus_of
from dragoman.teach.records import Pair


def read_out(lessons, speaker, times):
    said = []
    for _ in range(times):
        (prompt,) = recording_prompts(lessons, speaker, 1)
        samples = np.random.default_rng(len(lessons.recordings())).normal(0, 0.1, 1600).astype("f4")
        lessons.add_recording(samples, speaker, prompt.text, prompt=prompt.id)
        said.append(prompt.text)
    return said


def test_phrases_numbers_and_pieces_come_first_with_sentences_among_them(lessons, teach):
    teach({"phrase:instruct.turn": "Vire a {side}.", "phrase:{side}=left": "goch", "number:7": "sèt"})
    teach({"phrase:instruct.stop": "Kanpe!"})
    lessons.add_texts(["Timoun nan ap dòmi.", "Li gen 3 an."])
    assert read_out(lessons, "One", 5) == ["Kanpe!", "sèt", "Timoun nan ap dòmi.", "goch", "Vire a"]
    assert not recording_prompts(lessons, "One")
    assert [prompt.text for prompt in recording_prompts(lessons, "Two")] == ["Timoun nan ap dòmi."]


def test_a_changed_phrase_is_recorded_again_unless_it_is_skipped(lessons, teach):
    teach({"phrase:instruct.stop": "Kanpe!"})
    read_out(lessons, "One", 1)
    teach({"phrase:instruct.stop": "Rete!"})
    assert [(p.text, p.translation) for p in recording_prompts(lessons, "One")] == [("Rete!", "Stop!")]
    assert not recording_prompts(lessons, "One", skip=["phrase:instruct.stop"])


def test_nobody_is_asked_to_read_out_a_patients_words(lessons):
    lessons.add_pairs([Pair("My neighbour hit me.", "Vwazen m frape m.", "correction")])
    assert not recording_prompts(lessons, "One")


def test_chosen_sentences_cover_the_sounds_twice_as_fast_as_random_ones(start, lessons):
    texts = [item.prompt.text for item in syllabus_of(start("zz", "es").pack).corpus.values()]
    texts = [text for text in dict.fromkeys(texts) if " " in text]
    lessons.add_texts(texts)
    phonetiser = Phonetiser(Pronouncer())

    def covered(some):
        return len(set().union(*(said.diphones for said in phonetiser.say(some))))

    chosen = [prompt.text for prompt in recording_prompts(lessons, "One", 60)]
    assert covered(chosen) >= 0.9 * covered(texts) > covered(random.Random(0).sample(texts, 120))
