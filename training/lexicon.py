"""Learns which words, of the text and of class names, go with main content."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import log, sqrt

import numpy as np

from streamhtml._article.words import keys_of_text
from training.examples import Example

#: A word must be on this many sites, so none is learnt from one site alone.
FEWEST_SITES = 8
#: The share of content that is assumed for a word, with the force of this many sites.
PRIOR, PRIOR_SITES = 0.45, 6
#: A weight is a difference of log-odds times this.
SCALE = 32


def learn_lexicon(examples: Sequence[Example]) -> list[int]:
    """The entries of a Lexicon, the commonest words last. Each site has one vote on a word."""
    labelled = [
        example for example in examples if example.is_fully_labelled and not example.is_shortened
    ]
    pages_of = Counter(example.page.site for example in labelled)
    votes: dict[int, float] = defaultdict(float)
    sites: dict[int, float] = defaultdict(float)
    for example in labelled:
        for key, share in _shares_of_content(example).items():
            votes[key] += share / pages_of[example.page.site]
            sites[key] += 1 / pages_of[example.page.site]
    entries = []
    for count, key in sorted((count, key) for key, count in sites.items() if count >= FEWEST_SITES):
        share = (votes[key] + PRIOR * PRIOR_SITES) / (count + PRIOR_SITES)
        if weight := max(-127, min(round(SCALE * (_log_odds(share) - _log_odds(PRIOR))), 127)):
            entries.append(key & 0xFFFFFF00 | weight & 0xFF)
    return entries


@cache
def _shares_of_content(example: Example) -> dict[int, float]:
    """For each word of a page, how much of the text that it is in or that it names is content."""
    content: dict[int, float] = defaultdict(float)
    total: dict[int, float] = defaultdict(float)
    # A word says more about a short block than about a long one.
    found = [
        (keys, target, 1 / sqrt(len(keys)))
        for keys, target in zip(
            map(keys_of_text, example.texts), example.targets.tolist(), strict=True
        )
        if keys
    ]
    sizes = np.cumsum([0, *(example.sizes + 1)]).tolist()
    kept = np.cumsum([0, *(example.targets * (example.sizes + 1))]).tolist()
    for first, end, keys, _ in example.parts:
        found.append((keys, (kept[end] - kept[first]) / (sizes[end] - sizes[first]), 1))
    for keys, target, weight in found:
        for key in set(keys):
            content[key] += weight * target
            total[key] += weight
    return {key: content[key] / total[key] for key in total}


def _log_odds(share: float) -> float:
    return log(share / (1 - share))
