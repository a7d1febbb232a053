"""A recogniser taught from the hour of Mboshi: its errors, its confidence, and what it does with other sounds.

    python -m benchmarks.recogniser DATA PACK build [--minutes 13]     import the hour if need be, and build, timed
    python -m benchmarks.recogniser DATA PACK part OUT --work FOLDER [--speech-minutes 10] [--without SPEAKER]
    python -m benchmarks.recogniser DATA PACK score [OUT] [--table test.tsv] [--speaker SPEAKER]
    python -m benchmarks.recogniser DATA PACK pick | strangers | takes [OUT]

`part` builds from some of the recordings for a number of epochs, keeping their encodings in `--work` for the next.
"""

import argparse
import hashlib
import itertools
import time
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.recordings import load, prompts
from dragoman import Engines
from dragoman.audio import RATE_HZ
from dragoman.listen.bilingual import Bilingual
from dragoman.listen.doubts import CLEAR_LANGUAGE, DOUBTFUL_CONFIDENCE, is_unusable
from dragoman.listen.recogniser import Request
from dragoman.listen.taught import TaughtRecogniser
from dragoman.listen.voice_activity import frames_of, samples_of, speech_in
from dragoman.packs import Pack
from dragoman.tables import read_table
from dragoman.teach import building, recogniser
from dragoman.teach.held_out import draw
from dragoman.teach.job import Job
from dragoman.teach.lessons import Lessons
from dragoman.teach.scores import character_errors, word_errors
from dragoman.teach.takes import check_take
from dragoman.teach.workshop import new_pack

TAG = "mdw"
BAD = 30  # percent of a transcript's characters


def rows(options, table):
    return read_table(options.data / "mboshi" / table, columns=["audio", "speaker", TAG, "fr"]).rows


def clips(options):
    """Texts and sounds. Of the training table, the last in the order in which `part` takes them."""
    chosen = [row for row in rows(options, options.table) if options.speaker in (None, row["speaker"])]
    chosen = sorted(chosen, key=lambda row: -draw(f"order {row[TAG]}"))[: options.clips]
    return [(row[TAG], load(options.data / "mboshi" / row["audio"])) for row in chosen]


def speech(samples):
    return samples_of(frames) if (frames := speech_in(frames_of(samples))) else samples


def opened(options, phrases=()):
    """With `--work`, each sound is encoded once for all the models that were built there."""
    taught = TaughtRecogniser(options.out or Pack.open(options.pack).learned("recogniser"), TAG, phrases)
    encode = taught.encoder.encode

    def kept(samples):
        path = options.work / f"heard-{hashlib.sha256(samples.tobytes()).hexdigest()[:24]}.npy"
        if not path.is_file():
            np.save(path, encode(samples))
        return np.load(path)

    if options.work:
        taught.encoder.encode = kept
    return taught


def verdict(heard):
    if not heard.text or is_unusable(heard):
        return "repeat"
    return "confirm" if heard.confidence < DOUBTFUL_CONFIDENCE else "sure"


def lessons_of(options):
    if not options.pack.exists():
        lessons = Lessons(new_pack(options.pack, TAG, "fr", name="Mboshi"))
        with lessons.together():
            for row in rows(options, "train.tsv"):
                lessons.consent(row["speaker"], voice="imported")
                samples = load(options.data / "mboshi" / row["audio"])
                lessons.add_recording(samples, row["speaker"], row[TAG], translation=row["fr"])
    return Lessons(Pack.open(options.pack))


def build(options):
    pack, started = lessons_of(options).pack, time.monotonic()
    [outcome] = building.build(pack, "recogniser", minutes=options.minutes, force=True)
    print(f"built in {(time.monotonic() - started) / 60:.1f} minutes: {outcome.scores}")


def part(options):
    lessons = lessons_of(options)
    every = sorted(lessons.recordings(), key=lambda each: draw(f"order {each.text}"))
    every = [each for each in every if each.speaker != options.without]
    ends_s = itertools.accumulate(each.duration_s for each in every)
    some = [each for each, end_s in zip(every, ends_s, strict=True) if end_s <= 60 * options.speech_minutes]
    lessons.recordings = lambda: some
    options.out.mkdir(parents=True)
    options.work.mkdir(exist_ok=True)
    for checkpoint in options.work.glob("*.safetensors"):
        checkpoint.unlink()
    effort = recogniser.Effort(options.copies, options.epochs / options.copies)
    print(recogniser.build(lessons, options.out, Job(options.work, seconds=1e6), effort))


def score(options):
    taught, (texts, sounds) = opened(options), zip(*clips(options), strict=True)
    started = time.process_time()
    heard = [taught.transcribe(samples) for samples in sounds]
    load_share = (time.process_time() - started) * RATE_HZ / sum(map(len, sounds))
    errors = character_errors([each.text for each in heard], texts)
    print(
        f"{len(texts)} clips: characters {errors}, words {word_errors([each.text for each in heard], texts)}"
    )
    print(f"{load_share:.3f} s of processor time for each second of sound")
    own, confidence = np.array(errors.sentences), np.array([each.confidence for each in heard])
    for name in ("sure", "confirm", "repeat"):
        if (among := np.array([verdict(each) == name for each in heard])).any():
            percent = errors.formula(errors.counts[among].sum(axis=0).tolist())
            print(
                f"  {name}: {among.sum()} clips, {percent:.1f}% errors, {(own[among] > BAD).sum()} over {BAD}%"
            )
    below = confidence[own > BAD][:, None] < confidence[own <= BAD]
    print(f"  area under the ROC curve for the {len(below)} clips over {BAD}%: {below.mean():.2f}")


def pick(options):
    """Half of the clips' sentences are phrases, among 300 others and, for each of the rest, one that nearly is."""
    heard = clips(options)
    listed, unlisted = heard[::2], heard[1::2]
    said = {text for text, _ in heard}
    others = [row[TAG] for row in rows(options, "train.tsv") if row[TAG] not in said][:300]
    words = itertools.cycle(word for text in others for word in text.split() if len(word) > 2)
    near = []
    for text, _ in unlisted:
        *start, last = text.split()
        near.append(" ".join([*start, next(word for word in words if word != last)]))
    for name, tried, extra in (
        ("listed", listed, []),
        ("unlisted", unlisted, []),
        ("one word off", unlisted, near),
    ):
        taught, counts = opened(options, [*(text for text, _ in listed), *others, *extra]), Counter()
        for text, samples in tried:
            found = taught.recognise(speech(samples), Request([TAG]))
            outcome = verdict(found)
            counts[
                "declined"
                if outcome == "repeat"
                else f"{'right' if found.text == text else 'wrong'}, {outcome}"
            ] += 1
        print(f"{name}, {len(tried)} clips: {dict(sorted(counts.items()))}")


def strangers(options):
    """Noise and other languages given to the taught recogniser, and then hands-free beside French."""
    taught, engines = opened(options), Engines()
    noises = [load(path) for path in sorted((options.data / "noise").glob("*.ogg"))]
    noise = [piece for each in noises for piece in np.resize(each, (5, 3 * RATE_HZ))]
    half, count = "test" if options.table == "test.tsv" else "dev", options.clips // 4
    foreign = {
        tag: [clip.samples for clip in prompts(tag, half, count, 1, 4)] for tag in ("fr", "en", "es", "it")
    }
    for name, sounds in (("noise", noise), ("other languages", itertools.chain(*foreign.values()))):
        print(f"{name}: {dict(Counter(verdict(taught.transcribe(samples)) for samples in sounds))}")
    both = Bilingual({"fr": engines.recogniser(engines.shelf.find("fr")), TAG: taught})
    own = [samples for _, samples in clips(options)[: 2 * count]]
    for tag, sounds in ((TAG, own), ("fr", foreign["fr"]), ("es", foreign["es"])):
        found = [both.recognise(speech(samples), Request(["fr", TAG])) for samples in sounds]
        clear = Counter(
            each.language if each.language_probability >= CLEAR_LANGUAGE else "asked" for each in found
        )
        print(f"hands-free, {tag} spoken: {dict(clear)}")


def takes(options):
    heard, taught = clips(options), opened(options)
    texts = [text for text, _ in heard]
    halves = [" ".join(text.split()[: len(text.split()) // 2] or text.split()) for text in texts]
    for name, given in (
        ("own text", texts),
        ("another text", [*texts[1:], texts[0]]),
        ("half its text", halves),
    ):
        for judge in (None, taught):
            found = (
                check_take(samples, text, judge) for text, (_, samples) in zip(given, heard, strict=True)
            )
            counts = Counter(finding.kind for each in found for finding in each)
            print(f"{len(heard)} takes with {name}, {'with' if judge else 'no'} recogniser: {dict(counts)}")


def main():
    tasks = {task.__name__: task for task in (build, part, score, pick, strangers, takes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("pack", type=Path)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("out", type=Path, nargs="?", help="a recogniser's folder, if not the pack's own")
    parser.add_argument("--minutes", type=float, help="for the build")
    parser.add_argument("--speech-minutes", type=float, default=float("inf"))
    parser.add_argument("--without", help="a speaker not to learn from")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--epochs", type=float, default=30)
    parser.add_argument("--table", default="test.tsv", help="settings are chosen on train.tsv")
    parser.add_argument("--speaker", help="the only one to score on")
    parser.add_argument("--clips", type=int, default=200)
    options = parser.parse_args()
    tasks[options.task](options)


if __name__ == "__main__":
    main()
