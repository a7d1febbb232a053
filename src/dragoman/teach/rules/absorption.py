"""Linking a word that has no translation of its own to the neighbour whose affix it became."""

from collections import Counter

import numpy as np

from dragoman.teach.rules.corpus import Bitext
from dragoman.teach.rules.sentences import base_forms

OFFSETS, ASSOCIATION = (-2, -1, 1), 0.3


def with_absorbed(aligned: Bitext) -> Bitext:
    """The word and the affix must each come with the other often enough."""
    source, target, bases = aligned.source, aligned.target, base_forms(aligned)
    free = np.bincount(aligned.links[:, 0], minlength=len(source.ids)) == 0
    ids, other_ids, sentence = source.ids.tolist(), target.ids.tolist(), source.sentence.tolist()
    affixes: Counter[tuple[str, str]] = Counter()
    candidates = []
    for i, j in aligned.links.tolist():
        prefix, base, suffix = target.words[other_ids[j]].partition(bases[source.words[ids[i]]])
        if len(base) > 2 and (prefix or suffix):
            affixes[prefix, suffix] += 1
            near = [i + offset for offset in OFFSETS if 0 <= i + offset < len(ids)]
            candidates += [
                (at, j, (prefix, suffix)) for at in near if free[at] and sentence[at] == sentence[i]
            ]
    together = Counter((ids[at], affix) for at, _, affix in candidates)
    links = {
        at: j
        for at, j, affix in candidates
        if together[ids[at], affix]
        >= max(2, ASSOCIATION * affixes[affix], ASSOCIATION * source.counts[ids[at]])
    }
    return Bitext(
        source, target, np.concatenate((aligned.links, np.array([*links.items()], int).reshape(-1, 2)))
    )
