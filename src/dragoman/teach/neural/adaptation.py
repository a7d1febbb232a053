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
from dragoman.teach.job import Job, Scores, require
from dragoman.teach.lessons import Lessons
from dragoman.teach.neural.bases import Base, damaged
from dragoman.teach.neural.cleaning import Texts
from dragoman.teach.neural.examples import Examples, softmax_chances, target_frequencies
from dragoman.teach.neural.export import Description, export, marian_shape, search_for
from dragoman.teach.neural.hardware import prepare_hardware
from dragoman.teach.neural.network import Network
from dragoman.teach.neural.parts import in_parts
from dragoman.teach.neural.plan import choose_adapting_plan
from dragoman.teach.neural.rehearsal import gather
from dragoman.teach.neural.scoring import again, record, score, timely, turned
from dragoman.teach.neural.training import Trainer
from dragoman.teach.neural.variation import variants
from dragoman.teach.neural.vocabulary import Vocabulary, pieces_in, pieces_of, with_characters
from dragoman.translate.neural import Search, Way, open_taught

if TYPE_CHECKING:
    from dragoman.teach.neural.borrowed import Borrowed

SMALL_WIDTH = 320
LONG_SENTENCE_TOKENS = 1_000_000
"""It takes so many to teach a model longer sentences than it knew."""
REHEARSAL_SHARE, VARIANTS_SHARE = 0.4, 0.12
REVERSE_WEIGHT = 0.25
BLENDS = (1, 0.85, 0.7, 0.5, 0.25, 0)
"""How much of the change in the weights to keep: the first at which general sentences have not suffered."""
UNCHECKED_BLEND = 0.6
"""Where there are no general sentences to try."""
TRIAL_SHARE = 0.06  # of the time, for each of scoring and making sentences to rehearse


def adapt(base: Base, lessons: Lessons, texts: Texts, held: Texts, out: Path, job: Job, end: float) -> Scores:
    pack, hardware = lessons.pack, prepare_hardware()
    torch.manual_seed(0)
    (ways, known), network = base.ways(pack), _load(base)
    site = {way: texts if way.source == pack.source else turned(texts) for way in ways}
    vocabulary = _extended(base, network, site)
    is_small = isinstance(network, Network) and network.shape.width <= SMALL_WIDTH
    name = base.name
    if base.pack and base.pack.folder.resolve() == pack.folder.resolve():
        # Going on from its own model, a pack keeps that model's origin. If it has none, the lessons are all it knew.
        name, base = str(pack.scores("neural").get("adapted_from", "")), replace(base, pack=None)

    started = time.monotonic()
    export(Description(base.config, vocabulary, ways), network.tensors(), out)
    model, exported = open_taught(out), time.monotonic()
    allowed_s = TRIAL_SHARE * (end - started) / len(ways)
    before = {
        way: timely(model, way, held if way.source == pack.source else turned(held), allowed_s)
        for way in ways
    }
    site_s = time.monotonic() - exported
    general = (
        gather(base.pack, lessons, model, list(ways), [*texts, *held], allowed_s) if known and name else {}
    )
    end -= 1 + site_s + 2 * (exported - started + sum(each.trial_s for each in general.values()))
    del model
    guarded = {way: each for way, each in general.items() if each.is_worth_keeping(before[way])}
    known = known and bool(guarded or not general)

    mixture, searches = [], {}
    for way, theirs in ways.items():
        share = REVERSE_WEIGHT if is_small and way.source != pack.source else 1
        parts, examples, searches[way] = _fitted(site[way], vocabulary, way, theirs)
        mixture.append((examples, share * (1 - REHEARSAL_SHARE - VARIANTS_SHARE)))
        mixture.append((Examples(variants(parts, len(parts)), vocabulary, way), share * VARIANTS_SHARE))
        if way in guarded:
            mixture.append((Examples(guarded[way].practice, vocabulary, way), share * REHEARSAL_SHARE))
    epoch_tokens = mixture[0][0].tokens * sum(weight for _, weight in mixture) / mixture[0][1]
    plan = choose_adapting_plan(
        base.kind, base.config["d_model"], epoch_tokens, known=known, is_small=is_small
    )
    matrices = []
    if isinstance(network, Network):
        network.dropout.rate, matrices = plan.dropout, network.matrices() if is_small else []
        if is_small:
            frequencies = target_frequencies(mixture, len(vocabulary.tokens))
            network.chances = softmax_chances(frequencies, plan.batch_tokens)
    original = [(each, each.detach().clone()) for each in network.parameters() if each.requires_grad]
    purpose = json.dumps(
        [base.name, (base.folder / "config.json").stat().st_mtime_ns, len(vocabulary.tokens)]
    )
    trainer = Trainer(network, matrices, plan, hardware, job, purpose)
    trainer.train(mixture, end)
    trainer.finish()

    kept = 1.0
    for blend in (UNCHECKED_BLEND,) if known and name and not general else BLENDS:
        job.report("scoring", 0.98)
        for parameter, was in original:
            parameter.data.lerp_(was.to(parameter.device), 1 - blend / kept)
        export(Description(base.config, vocabulary, searches), network.tensors(), out)
        model, kept = open_taught(out), blend
        after = {way: again(model, way, each.before) for way, each in general.items()}
        if not any(each.has_suffered(after[way]) for way, each in guarded.items()):
            break
    return {
        "directions": record({way: again(model, way, before[way]) for way in ways}, out),
        "loss_curve": trainer.curve,
        "adapted_from": name,
        "before": {_name(way): round(score(trials).value, 2) for way, trials in before.items() if trials},
        "general": {_name(way): each.figures(after[way]) for way, each in general.items()},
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


def _name(way: Way) -> str:
    return held_out.direction(way.source, way.target)
