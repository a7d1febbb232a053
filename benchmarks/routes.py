"""Whisper's own English against its transcript put through each translator that is here, on Debian's prompts."""

import argparse

from benchmarks.recordings import plain, prompt_texts, prompts
from dragoman import Engines
from dragoman.listen.recogniser import Request
from dragoman.teach.scores import chrf
from dragoman.translate.pivot import translate_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=["es"])
    parser.add_argument("--clips", type=int, default=60)
    args = parser.parse_args()
    engines, english = Engines(), prompt_texts("en")
    for tag in args.languages:
        pack = engines.shelf.find(tag)
        clips = [clip for clip in prompts(tag, "dev", 999) if clip.name in english][: args.clips]
        heard = [engines.recogniser(pack).recognise(clip.samples, Request([tag], [tag])) for clip in clips]
        found = {"Whisper's English": [each.english for each in heard]}
        for route in engines.routes(pack, engines.shelf.find("en")).text:
            found[f"transcript, then {route.name}"] = [
                translate_text(route, each.text, tag) for each in heard
            ]
        for name, candidates in found.items():
            texts = [plain(each[0] if each else "", "en") for each in candidates]
            score = chrf(texts, [plain(english[clip.name], "en") for clip in clips]).value
            print(f"{tag}→en, {name}: chrF {score:.1f} on {len(clips)} clips")


if __name__ == "__main__":
    main()
