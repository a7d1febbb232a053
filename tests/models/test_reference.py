"""Our conversions beside Transformers and CTranslate2's own converter. Needs the `reference` extra."""

import copy

import ctranslate2
import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor

from dragoman.listen.decoder import Decoder, Tree
from dragoman.models.catalogue import catalogue
from dragoman.models.encoder import SentenceEncoder
from dragoman.translate.neural import NeuralModel
from tests.models import checkpoints
from tests.models.checkpoints import SENTENCES
from tests.models.hub import install

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

ALL_NAMES = ("model.shared", "model.encoder.embed_tokens", "model.decoder.embed_tokens", "lm_head")
SOURCES = [*SENTENCES[:3], "  Ｔake ½ — “two” 药 tablets…"]


@pytest.fixture(autouse=True)
def without_gradients():
    with torch.no_grad():
        yield


def converted_by_ctranslate2(model, tokenizer, folder):
    class Converter(ctranslate2.converters.TransformersConverter):
        def load_model(self, *_, **__):
            return model

        def load_tokenizer(self, *_, **__):
            return tokenizer

    model = copy.deepcopy(model)  # it quantises in place
    model.config.save_pretrained(folder / "source")
    return Converter(str(folder / "source")).convert(str(folder / "converted"), quantization="int8")


def scores(engine, source, target):
    return np.array(engine.score_batch([source], [target])[0].log_probs)


def assert_agrees(ours, translator, model, tokenizer, folder, prompt="", prefix=()):
    """In tokens; in each token's likelihood, to int8's precision; and with the other converter in all."""
    # Without VNNI, int8 sums saturate on random weights, so the same weights are run in float32 here.
    expected, exact = [], ctranslate2.Translator(str(ours.folder), compute_type="float32")
    for sentence in SOURCES:
        ids = tokenizer(prompt + sentence).input_ids
        tokens = translator.tokens(sentence)
        assert tokenizer.convert_tokens_to_ids(tokens) == ids
        target = [*prefix, *tokenizer.tokenize(SENTENCES[3])]
        labels = torch.tensor([tokenizer.convert_tokens_to_ids([*target, "</s>"])])
        logits = model(torch.tensor([ids]), labels=labels).logits[0]
        if model.config.model_type == "marian":
            logits = logits[:, :-1]  # <pad>, which Transformers forbids when it generates
        wanted = logits.log_softmax(-1).gather(1, labels.T).ravel().numpy()
        np.testing.assert_allclose(scores(exact, tokens, target), wanted, atol=0.05)
        expected.append((tokens, target))
    theirs = ctranslate2.Translator(converted_by_ctranslate2(model, tokenizer, folder), compute_type="int8")
    for tokens, target in expected:
        np.testing.assert_allclose(
            scores(ours.engine, tokens, target), scores(theirs, tokens, target), atol=0.02
        )
        found = [
            engine.translate_batch([tokens], [list(prefix)], beam_size=1, max_decoding_length=6)[0].hypotheses
            for engine in (ours.engine, theirs)
        ]
        assert found[0] == found[1]


@pytest.mark.parametrize(
    ("name", "target", "options"),
    [
        ("opus-mt-en-fr", "fr", {}),
        ("opus-mt-en-fr", "fr", {"tied": ["model.decoder.embed_tokens"], "bias": False}),
        ("opus-mt-en-fr", "fr", {"tied": ["lm_head"]}),
        ("opus-mt-en-es", "es", {"layout": "zip", "tied": ALL_NAMES}),
        ("opus-mt-en-ar", "ar", {"layout": "old", "tied": ALL_NAMES[:3], "tokens": [">>arz<<", ">>ara<<"]}),
        ("opus-mt-tc-big-en-pt", "pt", {"big": True, "tokens": [">>pob<<", ">>por<<"]}),
        ("opus-mt-tc-big-en-tr", "tr", {"big": True, "layout": "zip"}),
    ],
)
def test_opus_mt(hub, tmp_path, name, target, options):
    source = checkpoints.marian(hub.folder(name), **options)
    ours = NeuralModel(install(name))
    model = transformers.MarianMTModel.from_pretrained(source, dtype=torch.float32)
    if options.get("big"):
        model.lm_head.weight = model.model.shared.weight  # as Transformers 4 did, with which they work
    tokenizer = transformers.MarianTokenizer.from_pretrained(source)
    prompt = "".join(f"{token} " for token in options.get("tokens", [])[-1:])
    assert_agrees(ours, ours.direction("marian", "en", target), model, tokenizer, tmp_path, prompt)


@pytest.mark.parametrize(("layout", "spoken", "wanted"), [("zip", "en", "so"), ("safetensors", "ps", "en")])
def test_m2m100(hub, tmp_path, layout, spoken, wanted):
    source = checkpoints.m2m100(hub.folder("m2m100"), layout)
    ours = NeuralModel(install("m2m100"))
    model = transformers.M2M100ForConditionalGeneration.from_pretrained(source)
    tokenizer = transformers.M2M100Tokenizer.from_pretrained(source, src_lang=spoken)
    tokenizer.add_tokens(list(tokenizer.lang_code_to_token.values()))  # the converter looks for them there
    translator = ours.direction("m2m100", spoken, wanted)
    assert_agrees(ours, translator, model, tokenizer, tmp_path, prefix=[tokenizer.get_lang_token(wanted)])


def test_t5_small(tmp_path):
    ours, repo = NeuralModel(install("t5-small")), catalogue().model("t5-small").repo
    model = transformers.T5ForConditionalGeneration.from_pretrained(repo)
    tokenizer = transformers.AutoTokenizer.from_pretrained(repo)
    translator = ours.direction("t5", "en", "fr")
    for sentence in SENTENCES[:3]:
        ids = tokenizer(f"translate English to French: {sentence}", return_tensors="pt").input_ids
        assert tokenizer.convert_tokens_to_ids(translator.tokens(sentence)) == ids[0].tolist()
        wanted = tokenizer.decode(model.generate(ids, max_new_tokens=30)[0], skip_special_tokens=True)
        assert translator.translate(sentence, 1) == [wanted]
    theirs = ctranslate2.Translator(converted_by_ctranslate2(model, tokenizer, tmp_path), compute_type="int8")
    pair = translator.tokens(SENTENCES[0]), tokenizer.tokenize(SENTENCES[3])
    np.testing.assert_allclose(scores(ours.engine, *pair), scores(theirs, *pair), atol=1e-3)


def test_minilm(monkeypatch):
    repo, texts = catalogue().model("minilm").repo, [*SOURCES, "¿Dónde le duele? 🩺 \ua9c1", "أين الألم؟"]
    batch = transformers.AutoTokenizer.from_pretrained(repo)(texts, padding=True, return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(repo)(**batch).last_hidden_state
    wanted = torch.nn.functional.normalize((states * batch.attention_mask[..., None]).sum(1)).numpy()
    encoder, given = SentenceEncoder.load(), []
    engine = encoder._model

    class Watched:
        def forward_batch(self, ids):
            given.extend(ids)
            return engine.forward_batch(ids)

    monkeypatch.setattr(encoder, "_model", Watched())
    assert (encoder.sentences(texts) * wanted).sum(axis=1).min() > 0.99
    ids = [row[mask.bool()].tolist() for row, mask in zip(batch.input_ids, batch.attention_mask, strict=True)]
    assert sorted(given) == sorted(ids)


def encoded(folder, features):
    engine = ctranslate2.models.Whisper(str(folder), compute_type="float32")
    return np.array(engine.encode(ctranslate2.StorageView.from_array(features)))[0]


def assert_decodes_alike(folder, model, states, tokens, tolerance):
    tree = Tree(Decoder(folder), states, np.zeros(len(states), np.float32), len(states))
    tree.evaluate([tokens[:3]])  # the rest then goes through the cache, beside a branch that it must not see
    tree.evaluate([(*tokens[:3], 500, 600), tokens])
    heard = (torch.from_numpy(states[None]),)
    logits = model(encoder_outputs=heard, decoder_input_ids=torch.tensor([tokens])).logits[0]
    end, likeliest = 50257, []
    special = tree.steps[tokens[:1]].special
    wanted = logits[0, end + 1 : end + 1 + len(special)].numpy()
    assert special.argmax() == wanted.argmax() and np.corrcoef(special, wanted)[0, 1] > 0.99
    suppressed = {token for token in model.generation_config.suppress_tokens if token < end} - {
        14,
        25,
    }  # / and :
    logits[:, list(suppressed)] = -np.inf
    for length in range(4, len(tokens) + 1):
        token, log_probability = tree.steps[tokens[:length]].choices[0]
        wanted = logits[length - 1, : end + 1].log_softmax(-1)
        assert log_probability == pytest.approx(wanted[token].item(), abs=tolerance)
        assert wanted[token] > wanted.max() - tolerance
        likeliest.append(token)
    return likeliest


def test_whisper_tiny(tmp_path, say):
    folder, repo = install("whisper-tiny"), catalogue().model("whisper-tiny").repo
    model = transformers.WhisperForConditionalGeneration.from_pretrained(repo)
    tokenizer = transformers.AutoTokenizer.from_pretrained(repo)
    samples = say(sentence := "Please tell the doctor about your family.")
    features = FeatureExtractor()(np.pad(samples, (0, 480_000 - len(samples))), padding=0)[None].copy()
    states = encoded(folder, features)
    theirs = encoded(converted_by_ctranslate2(model, tokenizer, tmp_path), features)
    np.testing.assert_allclose(states, theirs, atol=1e-4)
    prompt = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
    tokens = tuple(tokenizer.convert_tokens_to_ids(prompt + tokenizer.tokenize(f" {sentence}")))
    assert "doctor" in tokenizer.decode(assert_decodes_alike(folder, model, states, tokens, 0.3))


def test_the_layout_of_whisper_large_v3_turbo(hub):
    source = checkpoints.whisper_turbo(hub.folder("whisper-large-v3-turbo"))
    folder = install("whisper-large-v3-turbo")
    model = transformers.WhisperForConditionalGeneration.from_pretrained(source, dtype=torch.float32)
    noise = np.random.default_rng(0).normal(0, 0.1, 480_000).astype(np.float32)
    features = FeatureExtractor(feature_size=Decoder(folder).mel_bins)(noise, padding=0)[None].copy()
    states = encoded(folder, features)
    wanted = model.model.encoder(torch.from_numpy(features)).last_hidden_state[0].numpy()
    assert np.abs(states - wanted).mean() < 0.03
    assert_decodes_alike(folder, model, states, (50258, 50259, 50360, 50364, 11, 222, 3333), 0.1)
