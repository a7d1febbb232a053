"""Teaching a translator that exists: a site's sentences, or a new language."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from dragoman.errors import DragomanError
from dragoman.models.checkpoint import read_weights
from dragoman.teach import held_out
from dragoman.teach.held_out import Trial
from dragoman.teach.job import Job, Scores
from dragoman.teach.lessons import Lessons
from dragoman.teach.neural import rehearsal, require
from dragoman.teach.neural.bases import Base, damaged, find_base
from dragoman.teach.neural.cleaning import Texts
from dragoman.teach.neural.examples import Examples
from dragoman.teach.neural.export import Description, export, marian_shape, search_for
from dragoman.teach.neural.hardware import prepare_hardware
from dragoman.teach.neural.network import Network
from dragoman.teach.neural.parts import in_parts
from dragoman.teach.neural.plan import choose_adapting_plan
from dragoman.teach.neural.rehearsal import General
from dragoman.teach.neural.scoring import record, score, try_out, turned
from dragoman.teach.neural.training import Trainer
from dragoman.teach.neural.variation import variants
from dragoman.teach.neural.vocabulary import Vocabulary, pieces_in, pieces_of, with_characters
from dragoman.translate.neural import Search, TaughtModel, Way, open_taught

if TYPE_CHECKING:
    from dragoman.teach.neural.borrowed import Borrowed

SMALL_WIDTH = 320
LONG_SENTENCE_TOKENS = 1_000_000
"""It takes so many to teach a model longer sentences than it knew."""
REHEARSAL_SHARE, VARIANTS_SHARE = 0.4, 0.12
MOST_LOSS_CHRF = 1.5
MOST_DRIFT_CHRF = 20
"""From the base's own translations, where there are no others to score against."""
BLENDS = (1, 0.85, 0.7, 0.5, 0.25, 0)
"""How much of the change in the weights to keep: the first at which general sentences have not suffered."""
UNCHECKED_BLEND = 0.6
"""Where there are no general sentences to try."""
TRIAL_SHARE = 0.06  # of the time, for each of scoring and making sentences to rehearse


def adapt(
    origin: str, lessons: Lessons, texts: Texts, held: Texts, out: Path, job: Job, end: float
) -> Scores:
    pack, base, hardware = lessons.pack, find_base(origin), prepare_hardware()
    job.report("preparing", 0.01)
    torch.manual_seed(0)
    (ways, known), network = base.ways(pack), _load(base)
    is_own = base.pack is not None and base.pack.folder.resolve() == pack.folder.resolve()
    site = {way: texts if way.source == pack.source else turned(texts) for way in ways}
    trial = {way: held if way.source == pack.source else turned(held) for way in ways}

    vocabulary = _extended(base, network, site)
    is_small = isinstance(network, Network) and network.shape.width <= SMALL_WIDTH
    examples, searches = {}, {}
    for way, theirs in ways.items():
        site[way], examples[way], searches[way] = _fitted(site[way], vocabulary, way, theirs)
    # A pack that goes on from its own model keeps that model's origin.
    name = str(pack.scores("neural").get("adapted_from", "")) if is_own else base.name
    description = Description(base.config, vocabulary, searches)

    started = time.monotonic()
    export(replace(description, directions=ways), network.tensors(), out)
    model, export_s = open_taught(out), time.monotonic() - started
    allowed_s = TRIAL_SHARE * (end - started) / len(ways)
    before = {way: _timely(model, way, trial[way], allowed_s) for way in ways}
    general = (
        _general(base, lessons, model, list(ways), [*texts, *held], allowed_s) if known and not is_own else {}
    )
    general_started = time.monotonic()
    general_before = {way: _timely(model, way, each.trial, allowed_s) for way, each in general.items()}
    check_s = export_s + time.monotonic() - general_started
    end -= 1 + 2 * check_s + min(general_started - started - export_s, allowed_s * len(ways)) * 1.5
    del model

    mixture = []
    for way in ways:
        share = 1.0 if way.source == pack.source else 0.25 if is_small else 1.0
        varied = Examples(variants(site[way], len(site[way])), vocabulary, way)
        mixture += [
            (examples[way], share * (1 - REHEARSAL_SHARE - VARIANTS_SHARE)),
            (varied, share * VARIANTS_SHARE),
        ]
        if way in general:
            mixture.append((Examples(general[way].practice, vocabulary, way), share * REHEARSAL_SHARE))
    epoch_tokens = mixture[0][0].tokens * sum(weight for _, weight in mixture) / mixture[0][1]
    plan = choose_adapting_plan(base.kind, epoch_tokens, known=known, is_small=is_small)
    if isinstance(network, Network):
        network.dropout.rate = plan.dropout
    original = {each: each.detach().clone() for each in network.parameters() if each.requires_grad}
    matrices = network.matrices() if isinstance(network, Network) and is_small else []
    purpose = json.dumps(
        [base.name, (base.folder / "config.json").stat().st_mtime_ns, len(vocabulary.tokens)]
    )
    trainer = Trainer(network, matrices, plan, hardware, job, purpose)
    trainer.train(mixture, end)
    trainer.finish()

    kept, general_after = 1.0, general_before
    for blend in BLENDS if general or is_own or not known else (UNCHECKED_BLEND,):
        job.report("scoring", 0.98)
        for parameter, was in original.items():
            parameter.data.lerp_(was.to(parameter.device), 1 - blend / kept)
        kept = blend
        export(description, network.tensors(), out)
        model = open_taught(out)
        general_after = {way: _again(model, way, trials) for way, trials in general_before.items()}
        if not any(_suffered(general[way], general_before[way], general_after[way]) for way in general):
            break
    directions = record({way: _again(model, way, before[way]) for way in ways}, out)
    return {
        "directions": directions,
        "loss_curve": trainer.curve,
        "adapted_from": name,
        "before": {_name(way): round(score(trials).value, 2) for way, trials in before.items() if trials},
        "general": {
            _name(way): {
                "before": round(score(general_before[way]).value, 2),
                "after": round(score(general_after[way]).value, 2),
                "sentences": len(general_after[way]),
                "references": each.references,
            }
            for way, each in general.items()
        },
        "change_kept": kept,
        "new_pieces": len(vocabulary.tokens) - len(base.vocabulary.tokens),
        "epochs": round(trainer.steps * plan.batch_tokens / epoch_tokens, 1),
        "training": asdict(plan) | {"steps": trainer.steps} | asdict(hardware),
    }


def _load(base: Base) -> "Network | Borrowed":
    if base.kind != "marian":
        require("transformers")
    try:
        if base.kind == "marian":
            return Network.from_weights(marian_shape(base.config), read_weights(base.folder))
        from dragoman.teach.neural.borrowed import Borrowed

        return Borrowed(base.folder)
    except (DragomanError, MemoryError):
        raise
    except Exception as error:  # several parsers read these files, and each fails in its own ways
        raise damaged(base.name, error) from error


def _extended(base: Base, network: "Network | Borrowed", site: Mapping[Way, Texts]) -> Vocabulary:
    """The base's vocabulary and network, with a row for each character and language that is new to them."""
    old = base.vocabulary
    sources, targets = ([pair[side] for texts in site.values() for pair in texts] for side in (0, 1))
    sources += [
        token for way in site for token in way.source_prefix if not base.labels
    ]  # T5's request in words
    if old.source == old.target:
        sources = targets = sources + targets
    source, target = with_characters(old.source, sources), with_characters(old.target, targets)
    # T5 has no list of tokens but its SentencePiece model, so these come first, in that model's order.
    pieces = [
        *pieces_of(source)[len(old.pieces) :],
        *sorted(pieces_in(source, sources) | pieces_in(target, targets)),
    ]
    labels = [token for way in site for token in way.source_prefix if base.labels]
    letters = tuple(number for token, number in old.ids.items() if len(token) == 1)
    like = dict.fromkeys(pieces, letters) | dict.fromkeys(
        labels, tuple(map(old.ids.__getitem__, base.labels))
    )
    new = [token for token in like if token not in old.ids]
    network.add_tokens(base.room, [like[token] for token in new])
    return Vocabulary([*old.tokens[: base.room], *new, *old.tokens[base.room :]], source, target)


def _fitted(texts: Texts, vocabulary: Vocabulary, way: Way, theirs: Search) -> tuple[Texts, Examples, Search]:
    """The pairs in parts that the model can manage, as examples, and how to search afterwards."""
    examples = Examples(texts, vocabulary, way)
    examples.require_some()
    ours = search_for(examples)
    search = replace(theirs, growth=max(ours.growth, theirs.growth))
    if ours.longest <= theirs.longest:
        return texts, examples, search
    if examples.tokens > LONG_SENTENCE_TOKENS:
        return texts, examples, replace(search, longest=ours.longest)
    parts = in_parts(
        texts, lambda text: len(way.source_prefix) + len(vocabulary.encode([text])[0]) >= theirs.longest
    )
    return parts, Examples(parts, vocabulary, way), search


def _general(
    base: Base, lessons: Lessons, model: TaughtModel, ways: list[Way], site: Texts, allowed_s: float
) -> dict[Way, General]:
    avoided = {text for pair in site for text in pair}
    if found := rehearsal.from_lessons(base.pack, ways, avoided):
        return found
    for way in ways:
        texts = lessons.texts() if way.source == lessons.pack.tag else []
        if made := rehearsal.generated(model, way, texts, avoided, time.monotonic() + allowed_s):
            found[way] = made
    return found


def _timely(model: TaughtModel, way: Way, texts: Texts, allowed_s: float) -> list[Trial]:
    """As many as there is time for. Held-out sentences come in a random order."""
    trials, end = list[Trial](), time.monotonic() + allowed_s
    while len(trials) < len(texts) and (not trials or time.monotonic() < end):
        trials += try_out(model, way, texts[len(trials) : len(trials) + 20])
    return trials


def _again(model: TaughtModel, way: Way, trials: list[Trial]) -> list[Trial]:
    return try_out(model, way, [(trial.source, trial.reference) for trial in trials])


def _suffered(general: General, before: list[Trial], after: list[Trial]) -> bool:
    most = MOST_DRIFT_CHRF if general.references == rehearsal.OWN_OUTPUT else MOST_LOSS_CHRF
    return score(before).value - score(after).value > most


def _name(way: Way) -> str:
    return held_out.direction(way.source, way.target)
