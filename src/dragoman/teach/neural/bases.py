"""Finding the translator to start from, and what it can do for a pack."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from babel.core import get_global

from dragoman.errors import InputError, Unavailable
from dragoman.models import convert
from dragoman.models.catalogue import catalogue
from dragoman.models.download import download
from dragoman.packs import Pack
from dragoman.packs.pack import LEARNED, MANIFEST
from dragoman.storage import home, lock
from dragoman.teach.neural.export import FAMILIES, first_unlisted
from dragoman.teach.neural.vocabulary import PAD, Vocabulary, cut, with_characters
from dragoman.translate.neural import T5_NAMES, TAUGHT, Search, Way, read_directions

_KINDS = "OPUS-MT (Marian), M2M-100, t5-small or another pack's neural model"
_MORE_FILES = {
    "marian": ("target.spm", "tokenizer_config.json"),
    "m2m100": (),
    "t5": (),
}  # than are needed to run
_LABEL = re.compile(r">>[\w-]+<<|__[a-z]+__")


@dataclass(frozen=True)
class Base:
    name: str
    folder: Path
    config: convert.Config
    vocabulary: Vocabulary
    pack: Pack | None
    """The one whose model it is."""

    @property
    def kind(self) -> str:
        return str(self.config["model_type"])

    @property
    def labels(self) -> list[str]:
        """The tokens that name a language."""
        return [token for token in self.vocabulary.tokens if _LABEL.fullmatch(token)]

    @property
    def room(self) -> int:
        """The row where new tokens go: after the pieces, and before what the family counts on from them."""
        tokens = self.vocabulary.tokens
        if self.kind == "marian":
            return len(tokens) - (tokens[-1] == PAD)
        if self.kind == "t5":
            return len(self.vocabulary.pieces)
        return first_unlisted(tokens, self.kind)

    def ways(self, pack: Pack) -> tuple[dict[Way, Search], bool]:
        """The pack's directions that it can be taught, and whether it knows them already."""
        if (self.folder / TAUGHT).is_file():
            return self._taught_ways(pack.source, pack.tag)
        ways, known = self._published_ways(pack)
        return dict.fromkeys(ways, Search()), known

    def _published_ways(self, pack: Pack) -> tuple[list[Way], bool]:
        source, taught = pack.source, pack.tag
        if self.kind == "m2m_100":
            one, other = (f"__{catalogue().language(tag).tag}__" for tag in (source, taught))
            ways = [Way(source, taught, (one,), (other,)), Way(taught, source, (other,), (one,))]
            return ways, {one, other} <= set(self.labels)
        if self.kind == "t5":
            names = [T5_NAMES.get(_language(source), source), T5_NAMES.get(_language(taught), pack.name)]
            known = _language(source) == "en" and _language(taught) in T5_NAMES
            request = "translate {} to {}:".format(*names)
            task = cut(with_characters(self.vocabulary.source, [request]), request)
            return [Way(source, taught, tuple(task))], known
        return self._opus_ways(source, taught)

    def _taught_ways(self, source: str, taught: str) -> tuple[dict[Way, Search], bool]:
        theirs = read_directions(self.folder)
        first = next(iter(theirs))
        order = [(source, taught), (taught, source)]
        order = order[::-1] if _is_reverse(first.source, first.target, source, taught) else order
        ours = {
            replace(way, source=one, target=other): search
            for (way, search), (one, other) in zip(theirs.items(), order, strict=False)
        }
        return ours, {*map(_language, (first.source, first.target))} == {*map(_language, (source, taught))}

    def _opus_ways(self, source: str, taught: str) -> tuple[list[Way], bool]:
        settings = self.folder / "tokenizer_config.json"
        told = convert.read_json(settings) if settings.is_file() else {}
        named = re.search(r"opus-mt-(?:tc-big-)?(\w+)-(\w+)$", self.name) or ("", "", "")
        reads, writes = (
            _language(str(told.get(key) or named[n]))
            for n, key in enumerate(("source_lang", "target_lang"), 1)
        )
        if _is_reverse(reads, writes, source, taught):
            source, taught = taught, source
        listed = self.folder.name in catalogue().translators(source, taught)
        known = listed or (reads or _language(source), writes or _language(taught)) == tuple(
            map(_language, (source, taught))
        )
        if not self.labels:
            return [Way(source, taught)], known
        labels = [label for label in self.labels if _language(label[2:-2]) == _language(taught)]
        usual = catalogue().language(taught).opus_token
        label = usual if usual in self.labels else next(iter(labels), f">>{taught}<<")
        return [Way(source, taught, (label,))], label in self.labels and reads in ("", _language(source))


def _is_reverse(reads: str, writes: str, source: str, taught: str) -> bool:
    return _language(writes) == _language(source) or _language(reads) == _language(taught)


def _language(tag: str) -> str:
    """ "fr" for "fr-CA", and for "fra" as OPUS-MT may write it."""
    first = re.split("[-_]", tag)[0]
    return str(get_global("language_aliases").get(first, first))


def find_base(origin: str) -> Base:
    folder, pack = Path(origin).expanduser().resolve(), None
    if (folder / MANIFEST).is_file():
        pack = Pack.open(folder)
        if not (learned := pack.learned("neural")):
            raise InputError(f"{origin} has no neural model to start from; build that first")
        name, folder = str(folder), learned
    elif (folder / "config.json").is_file():
        name = str(folder)
        if folder.parent.name == LEARNED and (folder.parents[1] / MANIFEST).is_file():
            pack = Pack.open(folder.parents[1])
    else:
        name, folder = _fetched(origin)
    try:
        config = convert.read_json(folder / "config.json")
        if config.get("model_type") not in FAMILIES or config.get("feed_forward_proj", "relu") != "relu":
            raise InputError(f"{origin} is not a kind of model that can be adapted; start from {_KINDS}")
        if not config.get("share_encoder_decoder_embeddings", True):
            raise InputError(f"{origin} has a vocabulary for each language, so it cannot be adapted")
        family = FAMILIES[config["model_type"]]
        pieces = ((folder / file).read_bytes() for file in (family.source_pieces, family.target_pieces))
        vocabulary = Vocabulary(family.tokens(folder, config), *pieces)
        vocabulary.encode([""])  # damage shows here
        return Base(name, folder, config, vocabulary, pack)
    except InputError:
        raise
    except (OSError, RuntimeError, ValueError, LookupError, TypeError) as error:
        raise damaged(origin, error) from error


def damaged(origin: str, error: Exception) -> InputError:
    cause = " ".join(str(error).split())[:200]
    return InputError(f"the files of {origin} are missing or damaged ({cause}); copy them again")


def _fetched(origin: str) -> tuple[str, Path]:
    """The installed copy has lost its full weights, so the original is fetched, and kept for the next build."""
    model = next((each for each in catalogue().models() if origin in (each.name, each.repo)), None)
    if not model:
        raise InputError(
            f"{origin} is neither a model's folder, a pack's folder nor a name in the catalogue; "
            "say what to start from, or start from `scratch`"
        )
    if model.family not in _MORE_FILES:
        raise InputError(f"{origin} cannot be adapted to translate; start from {_KINDS}")
    folder = home() / "originals" / model.name
    try:
        with lock(folder):
            download(replace(model, files=model.files + _MORE_FILES[model.family]), folder)
    except Unavailable as error:
        raise Unavailable(
            f"{origin} cannot be fetched ({error}); copy {model.repo} to a folder, and start from that"
        ) from error
    return model.name, folder
