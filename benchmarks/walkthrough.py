"""A pack built from the Mboshi table, from speech to speech in both directions, on clips that it has not seen.

The corpus has no French speech, so the French translations are spoken by `--voice`. Whisper cannot follow eSpeak NG.
"""

import argparse
import tempfile
from pathlib import Path

from dragoman import Engines, Interpreter, write_wav
from dragoman.tables import read_table, write_table
from dragoman.teach.evaluation import evaluate

COLUMNS = ["audio", "mdw", "fr"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with mboshi/")
    parser.add_argument("pack", type=Path)
    parser.add_argument("--every", type=int, default=4, help="take one in so many of the 200 clips")
    parser.add_argument("--voice", default="kokoro-ff_siwis", help="for the French speaker")
    parser.add_argument("--model", action="append", default=[], help="as for the commands")
    args = parser.parse_args()
    corpus, engines = args.data.resolve() / "mboshi", Engines([args.pack], args.model)
    rows = read_table(corpus / "test.tsv", COLUMNS).rows[:: args.every]
    interpreter = Interpreter("mdw", "fr", engines)
    with tempfile.TemporaryDirectory() as folder:
        french = [Path(folder, f"{row.line}.wav") for row in rows]
        for path, row in zip(french, rows, strict=True):
            write_wav(path, engines.speaker(interpreter.languages[1], args.voice).speak(row["fr"]))
        for source, sounds in (("mdw", [corpus / row["audio"] for row in rows]), ("fr", french)):
            table = Path(folder, f"{source}.csv")
            write_table(
                table, COLUMNS, ({**row, "audio": sound} for row, sound in zip(rows, sounds, strict=True))
            )
            print(f"From {source}, {len(rows)} clips")
            for figure in evaluate(interpreter, table, source).figures.values():
                print("    {}: {} ({})".format(figure.label, *figure.shown), flush=True)


if __name__ == "__main__":
    main()
