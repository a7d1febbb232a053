"""Training one network for both directions, from nothing."""

import json
import time
from dataclasses import asdict
from pathlib import Path

import torch

from dragoman.teach.job import Job, Scores
from dragoman.teach.lessons import Lessons
from dragoman.teach.neural.cleaning import Texts
from dragoman.teach.neural.examples import Examples, softmax_chances, target_frequencies
from dragoman.teach.neural.export import Description, export, marian_config, search_for
from dragoman.teach.neural.hardware import prepare_hardware
from dragoman.teach.neural.initialisation import initialise, spelling_features
from dragoman.teach.neural.network import Network, Shape
from dragoman.teach.neural.plan import Plan, choose_plan, choose_shape, flops_a_token, vocabulary_size
from dragoman.teach.neural.scoring import record, try_out, turned
from dragoman.teach.neural.training import Trainer, checkpoint_notes
from dragoman.teach.neural.variation import variants
from dragoman.teach.neural.vocabulary import learn_vocabulary
from dragoman.translate.neural import Way, open_taught

VARIANTS_SHARE = 0.06
FULL_SOFTMAX_FROM = 0.93


def train_from_scratch(
    lessons: Lessons, texts: Texts, held: Texts, out: Path, job: Job, end: float
) -> Scores:
    pack, hardware = lessons.pack, prepare_hardware()
    # As in OPUS-MT, a token asks for a target language. The taught one needs none, so any Marian tool gives it.
    forward, reverse = Way(pack.source, pack.tag), Way(pack.tag, pack.source, (f">>{pack.source}<<",))
    job.report("vocabulary", 0.01)
    sentences = [text for pair in texts for text in pair]
    words = max(sum(text.count(" ") + 1 for text in sentences), sum(map(len, sentences)) // 8)
    vocabulary = learn_vocabulary(sentences, vocabulary_size(words), reverse.source_prefix)
    there, back = Examples(texts, vocabulary, forward), Examples(turned(texts), vocabulary, reverse)
    there.require_some()

    flops = hardware.flops * max(end - time.monotonic(), 1)
    purpose = checkpoint_notes(job.work).get("purpose", "")
    corpus = [len(vocabulary.tokens), there.tokens]
    if not purpose.startswith(json.dumps(corpus)[:-1] + ","):
        shape = choose_shape(there.tokens, flops)
        purpose = json.dumps([*corpus, asdict(shape), asdict(choose_plan(shape, there.tokens, flops))])
    shape, plan = Shape(**json.loads(purpose)[-2]), Plan(**json.loads(purpose)[-1])

    mixture: list[tuple[Examples, float]] = []
    for way, examples, share in (
        (forward, there, 1 - plan.reverse_share),
        (reverse, back, plan.reverse_share),
    ):
        count = round(max(len(texts), plan.dropout * 10 * len(texts)) * share / 8)
        varied = Examples(variants(texts if way is forward else turned(texts), count), vocabulary, way)
        mixture += [(examples, share * (1 - VARIANTS_SHARE)), (varied, share * VARIANTS_SHARE)]
    torch.manual_seed(0)
    network = Network(shape, spelling_features(vocabulary.tokens))
    frequencies = target_frequencies(mixture, len(vocabulary.tokens))
    initialise(network, there, torch.from_numpy(frequencies))
    network.dropout.rate = plan.dropout
    chances = softmax_chances(frequencies, plan.batch_tokens)

    def before_step(fraction: float) -> None:
        network.chances = chances if fraction < FULL_SOFTMAX_FROM else None

    description = Description(
        marian_config(shape), vocabulary, {forward: search_for(there), reverse: search_for(back)}
    )
    held_tokens = len(held) * there.tokens / len(there.rows)
    end -= 2 + held_tokens * (
        3e-4 + 10 * flops_a_token(shape) / min(hardware.flops, 1e11)
    )  # to export and score
    trainer = Trainer(network, network.matrices(), plan, hardware, job, purpose)
    trainer.train(mixture, end, before_step)
    trainer.finish()

    job.report("scoring", 0.98)
    export(description, network.tensors(), out)
    model = open_taught(out)
    trials = {forward: try_out(model, forward, held), reverse: try_out(model, reverse, turned(held))}
    return {
        "directions": record(trials, out),
        "loss_curve": trainer.curve,
        "epochs": round(trainer.steps * plan.batch_tokens / there.tokens, 1),
        "network": asdict(shape) | {"pieces": len(vocabulary.tokens)},
        "training": asdict(plan) | {"steps": trainer.steps} | asdict(hardware),
    }
