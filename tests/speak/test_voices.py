import json
import logging
import shutil
import subprocess
import sys
from pathlib import Path

import espeakng_loader
import huggingface_hub
import numpy as np
import piper
import pytest
from piper import PhonemeType, PiperConfig, PiperVoice
from piper.phoneme_ids import DEFAULT_PHONEME_ID_MAP

from dragoman import InputError, transcribe
from dragoman.audio import resample
from dragoman.models.catalogue import catalogue
from dragoman.models.piper_graph import convert_piper
from dragoman.models.runtime import open_onnx
from dragoman.speak.espeak import Espeak, readable
from dragoman.speak.kokoro import MAX_PHONEMES, STYLE_WIDTH, Kokoro
from dragoman.speak.piper import Piper
from tests.models import checkpoints
from tests.models.hub import hub, install  # noqa: F401

# Model-written, to bring out many of each language's sounds.
SENTENCES = {
    "en": (
        "Take the yellow tablets with a huge glass of water, 3 times a day. "
        "Is the button on your bottle loose? "
        "Measure your chest and thigh, 25!"
    ),
    "es": (
        "El niño llegó ayer con mucha fiebre y un dolor agudo en la rodilla. "
        "¿Qué jarabe bebe? "
        "Tome 25 de ibuprofeno, por favor."
    ),
    "fr": (
        "Prenez un comprimé à jeun, puis deux le soir avec un grand verre d'eau. "
        "Où avez-vous mal aux yeux, à la jambe, au cœur ? "
        "Le parking, le week-end, 25 agneaux."
    ),
    "pt": (
        "A mãe não trouxe o remédio do filho amanhã. "
        "Você tem dor no coração, nos rins ou nos pulmões? "
        "Tome 25 comprimidos de dia."
    ),
    "it": (
        "Prenda gli sciroppi ogni giorno, senza zucchero né ghiaccio. "
        "Ha già avuto la febbre o un'azione allergica? "
        "Cinque, 25."
    ),
    "de": (
        "Ich möchte, dass Sie durch die Nase atmen und zwölf Tropfen nach dem Frühstück nehmen. "
        "Haben Sie Schmerzen, Durst oder Übelkeit? "
        "Der Chirurg wurde kurz geholt, 25."
    ),
    "ro": (
        "Luați două pastile în fiecare dimineață și beți multă apă. "
        "Vă dor ochii sau genunchii când mergeți? "
        "Ceai, 25."
    ),
    "ru": (
        "Принимайте ещё две жёлтые таблетки утром и чаще пейте тёплую воду. "
        "У вас болит сердце, шея или живот? "
        "Съешьте хлеб, любой, 25."
    ),
    "uk": (
        "Приймайте ще дві жовті пігулки щодня після їжі. "
        "Чи болить у вас серце, ґудзик, шия або живіт? "
        "П'ять, хвороба, 25."
    ),
    "ar": "خذ حبتين من هذا الدواء ثلاث مرات بعد الطعام. هل تشعر بضغط في صدرك أو ظهرك؟ غدا قبل الزيارة، 25.",
    "fa": "لطفاً روزی چهار قرص را بعد از غذا با آب بخورید. آیا گوش یا چشم شما درد می‌کند؟ پزشک ژاله، 25.",
    "zh": "请每天吃两次药，饭后用热水服下。你是不是觉得胸口疼？儿子去女医生那里，四十日，25。",
    "vi": (
        "Uống hai viên thuốc mỗi ngày sau khi ăn. "
        "Anh có bị đau ngực, chóng mặt hoặc khó thở không? "
        "Trẻ nhỏ sẽ được giữ rất kỹ, 25."
    ),
    "hi": (
        "खाने के बाद दिन में दो गोलियाँ ठंडे पानी के साथ लीजिए। "
        "क्या आपको बुख़ार, सिरदर्द या घबराहट है? "
        "बड़ा डॉक्टर, ज़रूर, भाषा, कारण, ज्ञान, 25."
    ),
    "tr": (
        "Günde üç kez yemekten sonra ılık suyla iki hap için. "
        "Göğsünüzde ağrı ya da şişlik var mı? "
        "Çocuk, jel, kâğıt, 25."
    ),
    "sw": (
        "Meza vidonge viwili mara tatu kwa siku baada ya chakula. "
        "Je, una maumivu ya kichwa au homa? "
        "Ng'ombe, dhambi, ghali, nyama, thelathini, 25."
    ),
}
MODELS = catalogue().models()


def espeak_code(tag):
    return catalogue().model(f"espeak-{tag}").code


def phonemes(text, code):
    front_end = PiperVoice(None, PiperConfig(0, 1, 1, code, {}, PhonemeType.ESPEAK))
    return " ".join(map("".join, front_end.phonemize(readable(text, code))))


def sound(voice, text, speed=1.0):
    return np.concatenate(list(voice.synthesise(text, speed)))


def tiny_voice(tmp_path, language, **options):
    checkpoints.piper(tmp_path / "tiny.onnx", language, **options)
    (tmp_path / "tiny").mkdir()
    convert_piper(tmp_path / "tiny.onnx", tmp_path / "tiny")
    return Piper(tmp_path / "tiny")


@pytest.fixture
def kokoro(tmp_path):
    """The real vocabulary, before a network that notes its inputs."""

    class Model:
        path = huggingface_hub.hf_hub_download(catalogue().model("kokoro").repo, "tokenizer.json")
        ids = json.loads(Path(path).read_bytes())["model"]["vocab"]

        def __init__(self):
            self.session, self.calls = self, []

        def run(self, _, inputs):
            self.calls.append(inputs)
            return [np.full((1, 100), 0.1, np.float32)]

    np.arange(510, dtype=np.float32).repeat(STYLE_WIDTH).tofile(tmp_path / "voice.bin")
    return lambda code: (Kokoro(model := Model(), tmp_path, code), model)


@pytest.mark.parametrize("name", ["en_US-john-medium", "en_GB-cori-high"])
def test_piper_in_pieces_equals_the_whole_graph(name, tmp_path):
    model = catalogue().model(name)
    config_path, path = (Path(huggingface_hub.hf_hub_download(model.repo, file)) for file in model.files)
    convert_piper(path, tmp_path)
    config = json.loads(config_path.read_bytes())
    config["inference"] |= {"noise_scale": 0, "noise_w": 0}
    (tmp_path / "voice.json").write_text(json.dumps(config))
    text, whole = (
        "Take two tablets with a glass of water.",
        PiperVoice(open_onnx(path), PiperConfig.from_dict(config)),
    )
    wanted = whole.phoneme_ids_to_audio(whole.phonemes_to_ids(whole.phonemize(text)[0]))
    pieces = list(Piper(tmp_path).synthesise(text, 1))
    assert len(pieces) > 1
    made = np.concatenate(pieces)
    np.testing.assert_allclose(
        made, np.clip(wanted * np.median(made[wanted > 0.01] / wanted[wanted > 0.01]), -1, 1), atol=2e-3
    )


@pytest.mark.parametrize("speakers", [1, 3])
def test_a_piper_voice_of_another_language_comes_from_the_hub_and_speaks(hub, speakers):  # noqa: F811
    model = catalogue().model("fr_FR-siwis-medium")
    checkpoints.piper(hub.folder(model.name) / model.files[-1], "fr", speakers=speakers)
    folder = install(model.name)
    assert (folder / "vocoder.onnx").is_file() == (speakers == 1)
    ids = 2 * len(phonemes(SENTENCES["fr"], "fr")) + 3
    assert len(sound(Piper(folder), SENTENCES["fr"])) == ids * 4 * 256
    ids = 2 * len(phonemes("Non.", "fr")) + 2  # nothing is left of the count that a short word follows
    assert len(sound(Piper(folder), "Non.")) == ids * 4 * 256


def test_a_sound_that_a_voice_lacks_is_an_error_never_silence(tmp_path):
    voice = tiny_voice(tmp_path, "es", without="ɲ")
    assert sound(voice, "La boca.").any()
    for attempt in (voice.check, lambda text: sound(voice, text)):
        with pytest.raises(InputError, match="no sound for ɲ"):
            attempt("El niño.")
        with pytest.raises(InputError, match="nothing to say"):
            attempt("...")


def test_a_control_character_does_not_cut_a_sentence_short(tmp_path):
    for voice in (tiny_voice(tmp_path, "en"), Espeak("espeak-en", "en-us")):
        wanted = len(sound(voice, "Do not drive today."))
        assert len(sound(voice, "Do\x00not drive\x01today.")) == pytest.approx(wanted, rel=0.02)


@pytest.mark.parametrize("tag", SENTENCES)
def test_piper_has_every_phoneme_of_each_language(tag):
    assert set(phonemes(SENTENCES[tag], espeak_code(tag))) <= set(DEFAULT_PHONEME_ID_MAP)


@pytest.mark.parametrize(
    "tag", [tag for tag in SENTENCES if any("kokoro" in name for name in catalogue().language(tag).voices)]
)
def test_kokoro_is_given_every_sound_in_parts_with_the_style_for_their_length(kokoro, tag):
    voice, model = kokoro(espeak_code(tag))
    sound(voice, SENTENCES[tag])
    names, said = {number: name for name, number in model.ids.items()}, ""
    for inputs in model.calls:
        first, *ids, last = inputs["input_ids"][0]
        assert first == last == 0 and len(ids) <= MAX_PHONEMES
        assert inputs["style"].tolist() == [[len(ids) - 1] * STYLE_WIDTH]
        said += "".join(names[number] for number in ids)
    wanted = phonemes(SENTENCES[tag], espeak_code(tag))
    assert sum(map(str.isalpha, said)) == pytest.approx(sum(map(str.isalpha, wanted)), abs=3)


@pytest.mark.parametrize("model", [m for m in MODELS if m.family == "espeak"], ids=lambda model: model.name)
def test_every_espeak_voice_speaks_and_tells_numbers_apart(model):
    voice = Espeak(model.name, model.code)
    samples = sound(voice, SENTENCES[model.name.removeprefix("espeak-")])
    assert len(samples) > 4 * voice.rate_hz and samples.std() > 0.02
    if model.code != "ar":  # Piper would load its Arabic vowel model for each
        assert len({phonemes(str(number), model.code) for number in range(121)}) == 121


@pytest.mark.parametrize("tag", [tag for tag in SENTENCES if tag != "en"])
@pytest.mark.parametrize("number", ["2.5", "0.125"])
def test_either_decimal_mark_is_spoken(tag, number):
    point, comma, neither = (phonemes(number.replace(".", mark), espeak_code(tag)) for mark in "., ")
    assert point == comma != neither


def test_a_mark_that_groups_thousands_is_kept():
    assert [readable(number, "hi") for number in ("1,000", "1,00,000")] == ["1,000", "1,00,000"]
    assert readable("1.000", "de") == "1.000"


def test_the_mandarin_for_chest_is_not_read_as_english():
    assert phonemes("胸口", "cmn").startswith("ɕ")


def test_no_text_reaches_a_log(tmp_path, kokoro, caplog, capfd):
    voices = [tiny_voice(tmp_path, "en", without="ˈ"), kokoro("en-us")[0], Espeak("espeak-en", "en-us")]
    caplog.clear()
    capfd.readouterr()
    with caplog.at_level(logging.DEBUG):
        for voice in voices:
            sound(voice, "Maryam is pregnant.")
    assert not caplog.records and capfd.readouterr() == ("", "")


def test_voices_start_in_a_deep_install_folder(tmp_path):
    deep = tmp_path.joinpath(*["a folder with a long name"] * 10)
    for package in (piper, espeakng_loader):
        shutil.copytree(Path(package.__file__).parent, deep / package.__name__)
    tiny_voice(tmp_path, "en")
    script = f"""
import pathlib, sys
sys.path.insert(0, {str(deep)!r})
from dragoman.speak import espeak, piper
assert str(piper.ESPEAK_DATA_DIR).startswith(sys.path[0])
for voice in piper.Piper(pathlib.Path({str(tmp_path / "tiny")!r})), espeak.Espeak("espeak-en", "en-us"):
    assert next(voice.synthesise("Hello.", 1)).any()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("tag", "name", "word"),
    [
        ("en", "en_US-ljspeech-medium", "No"),
        ("en", "en_US-ljspeech-medium", "Left"),
        ("en", "en_US-ljspeech-medium", "Yes"),
        ("en", "espeak-en", "Left"),
        ("en", "espeak-en", "No"),
    ],
)
def test_one_short_word_is_heard_as_that_word(engines, tag, name, word):
    pieces = list(engines.speaker(engines.shelf.find(tag), name).speak(f"{word}."))
    samples = resample(np.concatenate([piece.samples for piece in pieces]), pieces[0].rate)
    heard = [found.transcript.text for found in transcribe([np.pad(samples, 3200)], tag, engines)]
    assert [text.strip(".!¡").lower() for text in heard] == [word.lower()]
