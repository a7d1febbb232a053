import av
import numpy as np
import pytest

from dragoman import Speech, Turn
from dragoman.dubbing import RATE_HZ, dub
from dragoman.subtitles import subtitles

TURNS = [
    Turn("fr", "en", "Bonjour <b>", "Hello <b> --> & {\\an8}", "", "speak", span_s=(1.0, 2.0)),
    Turn("fr", "en", "Prenez-en un.", "Take two.", "", "confirm", span_s=(2.5, 3.5)),
    Turn("fr", "en", "Long.", "word " * 30, "", "speak", span_s=(3700.0, 3710.0)),
]


@pytest.mark.parametrize("form", ["srt", "vtt"])
def test_a_player_reads_the_cues_and_no_held_translation(tmp_path, form):
    (path := tmp_path / f"talk.{form}").write_text(subtitles(TURNS, form), encoding="utf-8")
    with av.open(str(path)) as file:
        cues = [(float(p.pts * p.time_base), bytes(p).decode()) for p in file.demux() if p.size]
    assert [start_s for start_s, _ in cues][:3] == [1.0, 2.5, 3700.0]
    assert "<b>" not in cues[0][1]
    assert cues[1][1] == "[? Prenez-en un.]"
    assert " ".join(text for _, text in cues[2:]).split() == ["word"] * 30


def test_dubbing_waits_for_the_speaker_and_marks_what_was_held():
    events = [TURNS[0], Speech(np.full(RATE_HZ, 0.5, np.float32), RATE_HZ), TURNS[1]]
    sound = np.concatenate([speech.samples for speech in dub(events)])
    halves = [bool(half.any()) for half in np.array_split(sound, np.arange(1, 6) * RATE_HZ // 2)]
    assert halves == [False, False, True, True, False, True]
