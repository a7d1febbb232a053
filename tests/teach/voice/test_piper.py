import csv
import json
import unicodedata

import pytest

from dragoman import InputError
from dragoman.audio import read_samples
from dragoman.speak.taught import open_voice, voice_names
from dragoman.teach.pronunciation import teach_word
from dragoman.teach.voice import export_for_piper, import_piper
from tests.models import checkpoints


def trained(folder, **settings):
    checkpoints.piper(path := folder / "qaa.onnx", "en", without="ɓ")
    config = path.with_suffix(".onnx.json")
    config.write_text(json.dumps(json.loads(config.read_bytes()) | {"phoneme_type": "text"} | settings))
    return path


def test_one_speakers_recordings_go_out_with_their_sounds(lessons, record, tmp_path):
    record('"Xa" lá?', 300)
    record("Pran 37", 400)
    record("non", 500, "Bo")
    teach_word(lessons, "xa", ["ʃ", "a"])
    out = tmp_path / "out"
    assert export_for_piper(lessons, "ama", out) == 1
    [(name, sounds)] = csv.reader((out / "metadata.csv").read_text("utf-8").splitlines(), delimiter="|")
    assert sounds == unicodedata.normalize("NFD", "ʃa lá?") and len(read_samples(out / "wav" / name))
    ids = json.loads((out / "phonemes.json").read_bytes())
    assert set(sounds) <= ids.keys() and len({id for [id] in ids.values()}) == len(ids)
    assert "Pran 37" in (out / "left-out.txt").read_text("utf-8")
    with pytest.raises(InputError, match="not empty"):
        export_for_piper(lessons, None, out)


@pytest.mark.parametrize("kind", ["text", "espeak"])
def test_a_piper_voice_comes_back_in(lessons, tmp_path, kind):
    import_piper(lessons.pack, trained(tmp_path, phoneme_type=kind))
    assert voice_names(lessons.pack) == ["imported", "borrowed"]
    voice = open_voice(lessons.pack, "imported", None)
    assert sum(map(len, voice.synthesise("Bálá samana tiku.", 1))) > 10_000
    with pytest.raises(InputError, match="37"):
        voice.check("Pran 37")


@pytest.mark.parametrize("fault", ["no settings", "cut off", "not JSON", "other type"])
def test_a_faulty_voice_is_refused_and_the_earlier_one_stays(lessons, tmp_path, fault):
    import_piper(lessons.pack, trained(tmp_path))
    path = trained(tmp_path, phoneme_type="pinyin" if fault == "other type" else "text")
    if fault == "no settings":
        path.with_suffix(".onnx.json").unlink()
    elif fault != "other type":
        broken = path if fault == "cut off" else path.with_suffix(".onnx.json")
        broken.write_bytes(broken.read_bytes()[:200])
    with pytest.raises(InputError, match=r"qaa\.onnx"):
        import_piper(lessons.pack, path)
    open_voice(lessons.pack, "imported", None).check("ɓala")
