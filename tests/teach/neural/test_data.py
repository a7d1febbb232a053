import itertools
import re
from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.teach.neural.cleaning import clean
from dragoman.teach.neural.examples import NOTHING, Examples, batches
from dragoman.teach.neural.parts import in_parts
from dragoman.teach.neural.variation import variants
from dragoman.teach.neural.vocabulary import UNKNOWN, learn_vocabulary
from dragoman.teach.records import Pair
from dragoman.translate.neural import Way, by_agreement
from tests.teach.neural import toy

TEXTS = st.lists(st.text("abñ'-.?¿½µ²09我ա", min_size=1, max_size=6), min_size=1, max_size=12).map(" ".join)


def test_cleaning_leaves_out_what_would_mislead():
    good = [("Take 2 tablets.", "Prenez 2 comprimés."), ("Take ٢ more.", "Encore 2."), ("Paris", "Paris")]
    good += [("Come at 3.", "Venez à trois heures.")]
    bad = [("Take 2 tablets.", "Prenez 3 comprimés."), ("It is here.", "It is here."), ("No.", "Non, " * 20)]
    kept, dropped = clean([Pair(*pair) for pair in good + bad + good[:1]])
    assert kept == good
    assert dropped == {"numbers differ": 1, "not translated": 1, "lengths differ": 1, "repeated": 1}


def test_a_correction_overrules_other_translations_and_counts_more():
    kept, _ = clean([Pair("Sit.", "Debout."), Pair("Sit.", "Assis.", "correction")])
    assert kept == [("Sit.", "Assis.")] * 3


@settings(max_examples=15)
@given(st.lists(TEXTS, min_size=1, max_size=5))
def test_pieces_spell_any_lesson_back_exactly(texts):
    vocabulary = learn_vocabulary(texts, 50, [])
    for text, ids in zip(texts, vocabulary.encode(texts), strict=True):
        assert "".join(vocabulary.tokens[n] for n in ids).replace("▁", " ").strip() == text
    assert vocabulary.ids[UNKNOWN] not in vocabulary.encode(["Zinc: 0.25 µg/ml (7%)"])[0]


def test_batches_give_each_pair_once_an_epoch_with_little_padding():
    pairs = [("a " * (n % 17 + 1), "b " * (n % 23 + 1)) for n in range(2000)]
    examples = Examples(pairs, learn_vocabulary(["a b"] * 5, 10, []), Way("en", "qaa"))
    groups = itertools.chain.from_iterable(batches([(examples, 1)], 2000, 4, seed=0))
    seen, cells = Counter(), 0
    while seen.total() < len(pairs):
        group = next(groups)
        seen.update(zip(*((ids != NOTHING).sum(1) - 1 for ids in group), strict=True))
        cells += sum(map(np.size, group))
    assert seen == Counter((source.count("a"), target.count("b")) for source, target in pairs)
    assert cells < 1.15 * examples.tokens


def test_variants_change_a_number_or_name_on_both_sides_alike():
    made = variants([(f"Give Rosa {n} drops.", f"Donnez {n} gouttes à Rosa.") for n in range(2, 40)], 30)
    assert all(re.findall(r"\d+", source) == re.findall(r"\d+", target) for source, target in made)
    renamed = [(source.split()[1], target) for source, target in made if "Rosa" not in target]
    assert renamed and all(target.endswith(f" {name}.") for name, target in renamed)
    assert any(source.startswith("give rosa") and not source.endswith(".") for source, _ in made)


def test_a_long_pair_is_cut_where_its_halves_translate_each_other():
    one, other = toy.sentences()[:2]
    long = (f"{one[0][:-1]}, {other[0]}", f"{one[1][:-1]} {other[1]}")
    parts = in_parts([long, *toy.sentences()], lambda text: len(text) > 45)
    assert parts[:2] == [(one[0][:-1] + ",", one[1][:-1]), other]


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=4))
def test_parts_hold_every_letter_in_order(pairs):
    parts = in_parts(pairs, lambda text: len(text) > 8)
    for side in (0, 1):
        assert all(part[side] for part in parts)
        whole, cut = ("".join(pair[side] for pair in each).replace(" ", "") for each in (pairs, parts))
        assert cut == whole


def test_a_favourite_that_leaves_out_what_the_others_say_loses_its_place():
    ranked = ["Buvez.", "Buvez beaucoup d'eau.", "Buvez beaucoup d'eau !", "Bois beaucoup d'eau."]
    assert by_agreement(ranked)[0] == "Buvez beaucoup d'eau."
