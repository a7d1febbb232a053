import json

import pytest

from dragoman.errors import InputError, Unavailable
from dragoman.translate.neural import Search, open_taught
from tests.models import checkpoints
from tests.models.hub import hub  # noqa: F401
from tests.teach.neural import toy

torch = pytest.importorskip("torch")

from dragoman.teach.neural import adaptation, bases, plan  # noqa: E402

SITE = toy.sentences(toy.MEDICINES)[:100]


@pytest.fixture
def briefly(monkeypatch):
    """For bases with random weights, which have nothing worth keeping."""
    monkeypatch.setattr(adaptation, "choose_adapting_plan", lambda *_, **__: plan.Plan(6, 200, 3e-3, 3e-3, 0))
    monkeypatch.setattr(adaptation, "TRIAL_SHARE", 0)
    monkeypatch.setattr(adaptation, "BLENDS", (1,))
    monkeypatch.setattr(bases, "Search", lambda: Search(growth=1))
    monkeypatch.setattr(adaptation, "search_for", lambda _: Search(growth=1))


def tiny_t5(folder):
    transformers = pytest.importorskip("transformers")
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    config = transformers.T5Config(vocab_size=48, decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    with (folder / "spiece.model").open("wb") as file:
        checkpoints.SentencePieceTrainer.train(
            sentence_iterator=iter(checkpoints.SENTENCES),
            model_writer=file,
            vocab_size=44,
            minloglevel=2,
            **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
        )
    return folder


def test_adapting_learns_a_sites_words_and_keeps_general_sentences(taught, tmp_path):
    scores = toy.build(toy.lessons_of(tmp_path / "site", SITE), start_from=str(taught.pack.folder))
    assert scores["directions"]["en>qaa"]["chrf"] > scores["before"]["en>qaa"] + 8
    general = scores["general"]["en>qaa"]
    assert general["after"] >= general["before"] - 1.5 > 85
    assert scores["new_pieces"] == 1  # the letter ʼ


def test_a_change_that_wrecks_general_sentences_is_taken_back(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(adaptation, "choose_adapting_plan", lambda *_, **__: plan.Plan(3, 200, 0.1, 0.1, 0))
    scores = toy.build(toy.lessons_of(tmp_path / "site", SITE[:30]), start_from=str(taught.folder))
    assert scores["change_kept"] < 1
    assert all(each["after"] >= each["before"] - 1.5 for each in scores["general"].values())


@pytest.mark.parametrize(
    ("make", "directions"),
    [(checkpoints.marian, 1), (checkpoints.m2m100, 2), (tiny_t5, 1)],
    ids=["marian", "m2m100", "t5"],
)
def test_each_family_is_carried_over_to_a_language_with_new_letters(tmp_path, briefly, make, directions):
    pytest.importorskip("transformers")
    lessons = toy.lessons_of(tmp_path / "site", SITE[:30])
    scores = toy.build(lessons, start_from=str(make(tmp_path / "base")))
    assert len(scores["directions"]) == directions
    assert scores["loss_curve"][-1][1] < scores["loss_curve"][0][1]
    folder = lessons.pack.learned("neural")
    rows = json.loads((folder / "converted/shared_vocabulary.json").read_bytes())
    assert {"ñ", "ʼ", *open_taught(folder).direction("en", "qaa").tokens(SITE[0][0])} <= set(rows)
    assert list(bases.find_base(str(folder)).vocabulary.tokens[: len(rows)]) == rows


def test_a_catalogue_model_is_fetched_once_and_the_next_build_starts_from_it_too(hub, tmp_path, briefly):  # noqa: F811
    source = checkpoints.marian(hub.folder("opus-mt-fr-en"), layout="zip")
    (source / "tokenizer_config.json").write_text('{"source_lang": "fra", "target_lang": "eng"}')
    lessons = toy.lessons_of(tmp_path / "site", SITE[:30], "fr")
    scores = toy.build(lessons, start_from="opus-mt-fr-en")
    assert list(scores["directions"]) == ["fr>en"]
    (lessons.pack.learned("neural") / "scores.json").write_text(json.dumps(scores))
    hub.requests.clear()
    assert toy.build(lessons)["adapted_from"] == "opus-mt-fr-en"
    assert hub.requests == []


def test_a_base_that_has_gone_is_not_silently_replaced_by_training_from_scratch(tmp_path):
    lessons = toy.lessons_of(tmp_path / "site", SITE)
    (folder := lessons.pack.folder / "learned/neural").mkdir(parents=True)
    (folder / "scores.json").write_text(json.dumps({"adapted_from": str(tmp_path / "gone")}))
    with pytest.raises(Unavailable, match="adapted from is gone"):
        toy.build(lessons)


def test_a_model_that_the_hub_lacks_says_what_to_do(hub):  # noqa: F811
    with pytest.raises(Unavailable, match="copy Helsinki-NLP/opus-mt-en-ht to a folder"):
        bases.find_base("opus-mt-en-ht")


@pytest.mark.parametrize(
    ("origin", "message"), [("whisper-small", "cannot be adapted"), ("no/such/folder", "is neither")]
)
def test_what_is_no_translator_is_refused(origin, message):
    with pytest.raises(InputError, match=message):
        bases.find_base(origin)


@pytest.mark.parametrize("name", ["config.json", "vocab.json", "target.spm", "model.safetensors"])
def test_a_damaged_base_is_named(tmp_path, name):
    (checkpoints.marian(tmp_path / "base") / name).write_bytes(b"{ cut")
    with pytest.raises(InputError, match="base are missing or damaged"):
        toy.build(toy.lessons_of(tmp_path / "site", SITE[:30]), start_from=str(tmp_path / "base"))
