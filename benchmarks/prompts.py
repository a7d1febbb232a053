"""The curriculum: how few recording prompts cover the sound pairs, what the published vocabulary lets the check
find, and the CPU time of a call.

python -m benchmarks.prompts sounds|check|speed DATA
"""

import argparse
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from benchmarks.check import read_rows, share
from dragoman.facts import Checker, FactsReader
from dragoman.packs import Pack, Shelf
from dragoman.speak.taught import Pronouncer
from dragoman.teach.curriculum import answer, coverage, next_prompts, publish, recording_prompts
from dragoman.teach.curriculum.diphones import Diphone, Phonetiser, Pool
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.workshop import new_pack
from dragoman.terms import Occurrence, spliced

LANGUAGES = {  # the source's tag, and the table
    "mdw": ("fr", "mboshi/train.tsv"),
    "ht": ("en", "haitian/train.tsv"),
    "so": ("en", "tico19/en-so.tsv"),
    "ay": ("es", "aymara/train.tsv"),
}
ANSWERS = Path(__file__).parent / "data"
COVERED, SHUFFLES, VOLUNTEER = 0.9, 20, "volunteer"
NOT = {"en": "not", "es": "no", "fr": "jamais"}


def taught(folder: Path, tag: str, source: str, rows: Iterable[dict[str, str]]) -> Lessons:
    lessons = Lessons(new_pack(folder / tag, tag, source))
    lessons.consent(VOLUNTEER, words="given")
    lessons.add_pairs(Pair(row[source], row[tag]) for row in rows if row[source] and row[tag])
    return lessons


def needed(sentences: Iterable[frozenset[Diphone]], pairs: frozenset[Diphone]) -> float:
    heard: set[Diphone] = set()
    for count, sentence in enumerate(sentences, 1):
        heard |= sentence & pairs
        if len(heard) >= COVERED * len(pairs):
            return count
    return float("inf")


def sounds(args: argparse.Namespace, folder: Path) -> Iterator[str]:
    """Against random choice among the same short sentences, and among the table's whole rows."""
    for tag, (source, table) in LANGUAGES.items():
        rows = read_rows(args.data / table)
        lessons = taught(folder, tag, source, rows)
        phonetiser, texts = Phonetiser(Pronouncer.of(lessons.pack)), list({row[tag]: None for row in rows})
        prompts = recording_prompts(lessons, VOLUNTEER, 1000)
        chosen = phonetiser.say([prompt.text for prompt in prompts if prompt.id.startswith("text:")])
        pool = Pool(texts, phonetiser)
        for name, among in (("short sentences", pool.sentences), ("whole rows", phonetiser.say(texts))):
            pairs = frozenset[Diphone]().union(*(said.diphones for said in among))
            orders = (random.Random(seed).sample(among, len(among)) for seed in range(SHUFFLES))
            by_chance = statistics.mean(needed((said.diphones for said in order), pairs) for order in orders)
            ours = needed((said.diphones for said in chosen), pairs)
            reach = len(pairs & frozenset().union(*(said.diphones for said in chosen))) / len(pairs)
            lengths = [
                statistics.mean(len(s.words) for s in each)
                for each in (chosen[: int(min(ours, 1000))], among)
            ]
            yield (
                f"{tag}, {len(pairs)} pairs of {len(among)} {name}: chosen {ours} ({lengths[0]:.1f} words each, "
                f"{reach:.0%} in the end), random {by_chance:.0f} ({lengths[1]:.1f}), ratio {ours / by_chance:.2f}"
            )


def changes(text: str, reader: FactsReader) -> Iterator[tuple[str, str]]:
    """The sentence with one dangerous change, which its unchanged translation then no longer fits."""
    reading = reader.parse(text)

    def edited(span: tuple[int, int], words: str) -> str:
        return spliced(text, [Occurrence(*span, words)])

    denials = reading.of("negation")
    if not denials and len(reading.words) > 2:
        start = reading.words[len(reading.words) // 2].span[0]
        yield "negation put in", edited((start, start), f"{NOT[reader.pack.tag]} ")
    elif [(fact.value, fact.certain) for fact in denials] == [("not", True)]:
        yield "negation taken out", edited(denials[0].span, "")
    for side in [fact for fact in reading.of("side") if fact.certain and fact.value != "both"][:1]:
        other = reader.vocabulary.grammar.label("side", "left" if side.value == "right" else "right")
        yield "side changed", edited(side.span, other or "")
    for number in [n for n in reading.numerals if n.kind == "number" and 1 < (n.amount or 0) <= 30][:1]:
        digits = re.match(r"\d", reading.quote(number.span))
        seven = "7" if digits else {"en": "seven", "es": "siete", "fr": "sept"}[reader.pack.tag]
        if number.amount != 7:
            yield "number changed", edited(number.span, seven)


def check(args: argparse.Namespace, folder: Path) -> Iterator[str]:
    """Taught from the even rows; scored on one half of the odd rows for development, on the other for reporting."""
    for tag, (source, table) in LANGUAGES.items():
        if args.only and tag not in args.only:
            continue
        rows = read_rows(args.data / table)
        lessons = taught(folder, tag, source, rows[::2][: args.pairs])
        for row in read_rows(path) if (path := ANSWERS / f"answers-{tag}.tsv").is_file() else ():
            answer(lessons, row["prompt"], row["answer"], VOLUNTEER)
        start, reader = time.process_time(), FactsReader(Shelf().find(source))
        digits = Checker(reader, Pack.open(lessons.pack.folder))
        notes = publish(lessons).notes
        pack = Pack.open(lessons.pack.folder)
        markers = pack.data("facts").get("negation", {}).get("not")
        yield f"{tag}: published in {time.process_time() - start:.1f} s of CPU; negation: {markers} {notes}"
        forth, back = Checker(reader, pack), Checker(pack, reader)
        flags: dict[str, list[bool]] = {}
        for row in rows[(1 if args.split == "dev" else 3) :: 4][:400]:
            said, given = row[source], row[tag]
            found = forth.compare(said, given)
            flags.setdefault("flagged with digits alone", []).append(bool(digits.compare(said, given)))
            flags.setdefault(f"flagged, into {tag}", []).append(bool(found))
            flags.setdefault(f"flagged, from {tag}", []).append(bool(back.compare(given, said)))
            if any(fact.certain for fact in reader.parse(said).of("negation")):
                flags.setdefault("negative sentences flagged", []).append(bool(found))
            if found and args.show:
                yield f"    {said} | {given} | {found[0].message}"
            for kind, changed in () if found else changes(said, reader):
                flags.setdefault(f"{kind}: found", []).append(bool(forth.compare(changed, given)))
        yield from (f"  {name:32}{share(each)}" for name, each in sorted(flags.items()))


def speed(args: argparse.Namespace, folder: Path) -> Iterator[str]:
    """With 80,000 imported pairs, and all but the last 300 prompts answered twice over."""
    rows = [{"en": row["en"], "zz": row["fr"]} for row in read_rows(args.data / "tatoeba/en-fr.train.tsv")]
    for name, imported in (("no", []), (f"{len(rows):,}", rows)):
        (folder / name).mkdir()
        lessons = taught(folder / name, "zz", "en", imported)
        prompts = next_prompts(lessons, VOLUNTEER, 10_000)[:-300]
        for author in (VOLUNTEER, "another"):
            lessons.consent(author, words="given")
            lessons.add_pairs(Pair(p.text, f"{author} {p.text}", p.kind, p.id, author) for p in prompts)
        calls: dict[str, Callable[[Lessons], object]] = {
            "next_prompts": lambda each: next_prompts(each, VOLUNTEER),
            "coverage": coverage,
            "recording_prompts": lambda each: recording_prompts(each, VOLUNTEER),
            "publish": publish,
        }
        for call, run in calls.items():
            times = []
            for _ in range(4):
                start = time.process_time()
                run(lessons)
                times.append(1000 * (time.process_time() - start))
            yield (
                f"{name} imported, {2 * len(prompts)} answers, {call}: first {times[0]:.0f} ms of CPU, "
                f"then {statistics.median(times[1:]):.0f} ms"
            )


def main() -> None:
    measures = {each.__name__: each for each in (sounds, check, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("dev", "report"), default="report")
    parser.add_argument("--pairs", type=int, help="teach the check from only so many")
    parser.add_argument("--only", nargs="+", choices=LANGUAGES)
    parser.add_argument("--show", action="store_true", help="the flagged sentences")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for line in measures[args.what](args, Path(folder)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
