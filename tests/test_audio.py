import wave

import av
import numpy as np
import pytest

from dragoman import InputError, Speech, read_audio, write_wav
from dragoman.audio import RATE_HZ, resample

SECONDS = 2


def tone(rate_hz):
    return (0.3 * np.sin(2 * np.pi * 440 * np.arange(SECONDS * rate_hz) / rate_hz)).astype(np.float32)


def encode(path, codec, rate_hz, layout="mono", samples=None):
    samples = tone(rate_hz) if samples is None else resample(samples, RATE_HZ, rate_hz)
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, rate_hz, layout=layout)
        planes = np.tile(samples, (len(av.AudioLayout(layout).channels), 1))
        frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
        frame.rate, frame.pts = rate_hz, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate_hz", "layout"),
    [
        ("deep.wav", "pcm_s24le", 96_000, "stereo"),
        ("phone.wav", "pcm_mulaw", 8_000, "mono"),
        ("song.MP3", "libmp3lame", 44_100, "stereo"),
        ("memo.m4a", "aac", 44_100, "mono"),
        ("note.ogg", "libopus", 48_000, "mono"),
        ("page.webm", "libopus", 48_000, "stereo"),
        ("kept.flac", "flac", 22_050, "mono"),
    ],
)
def test_every_usual_format_gives_the_same_sound(tmp_path, name, codec, rate_hz, layout):
    samples = np.concatenate(list(read_audio(encode(tmp_path / name, codec, rate_hz, layout))))
    assert samples.dtype == np.float32
    assert len(samples) / RATE_HZ == pytest.approx(SECONDS, abs=0.1)
    assert np.abs(np.fft.rfft(samples)).argmax() * RATE_HZ / len(samples) == pytest.approx(440, abs=2)


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.wav", "pcm_s16le"),
        ("a.mp3", "libmp3lame"),
        ("a.m4a", "aac"),
        ("a.flac", "flac"),
        ("a.webm", "libopus"),
        ("a.ogg", "libopus"),
    ],
)
def test_a_file_that_was_cut_off_is_named(tmp_path, name, codec):
    path = encode(tmp_path / name, codec, 48_000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=name):
        list(read_audio(path))


def test_amr_is_decoded(tmp_path):
    frame = b"\x3c" + bytes(31)  # 20 ms at 12.2 kbit/s; PyAV has no encoder for it
    (path := tmp_path / "call.amr").write_bytes(b"#!AMR\n" + 100 * frame)
    assert sum(map(len, read_audio(path))) == pytest.approx(2 * RATE_HZ, abs=100)


@pytest.mark.parametrize("content", [b"", b"just some notes\n" * 50, b"RIFF\0\0"])
def test_what_is_not_audio_is_named(tmp_path, content):
    (path := tmp_path / "visit.wav").write_bytes(content)
    with pytest.raises(InputError, match=r"visit\.wav"):
        list(read_audio(path))


def test_a_playlist_opens_no_other_file(tmp_path):
    encode(tmp_path / "other.wav", "pcm_s16le", RATE_HZ)
    (path := tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError):
        list(read_audio(path))


def test_speech_at_two_rates_makes_one_file(tmp_path):
    assert write_wav(tmp_path / "out.wav", [Speech(tone(22_050), 22_050), Speech(tone(RATE_HZ), RATE_HZ)])
    with wave.open(str(tmp_path / "out.wav")) as file:
        assert file.getnframes() / file.getframerate() == pytest.approx(2 * SECONDS, abs=0.01)


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    def failing():
        yield Speech(tone(RATE_HZ), RATE_HZ)
        raise OSError(28, "No space left on device")

    (path := tmp_path / "out.wav").write_bytes(b"old")
    with pytest.raises(OSError, match="No space"):
        write_wav(path, failing())
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
