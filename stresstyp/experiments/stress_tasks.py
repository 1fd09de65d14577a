"""Turns stressed words into learning tasks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from stresstyp.experiments.tasks import Task
from stresstyp.learners.kernels.compiled import Booleans, Floats
from stresstyp.phonology.words import main_stress_only, typology_words
from stresstyp.theories.dresher_kaye.parameters import SPECIFICATION_COUNT
from stresstyp.typology.outputs import Outputs, tabulate
from stresstyp.typology.systems import typology


class Tokens(NamedTuple):
    """The stressed words that can be heard, with how often each is and whether it is tested."""

    words: Sequence[str]
    stresses: Sequence[str]
    shares: Floats
    tested: Booleans


class Corpus:
    """Every stress that some specification gives each word of a list. Each such pair is a datum."""

    def __init__(self, outputs: Outputs) -> None:
        self.outputs = outputs
        self.data = np.empty((len(outputs.words), SPECIFICATION_COUNT), np.int32)
        """[word, specification]: the datum produced."""
        set_numbers: dict[bytes, int] = {}
        words: list[int] = []
        codes: list[int] = []
        sets: list[int] = []
        numbering = np.empty(len(outputs.patterns), np.int32)
        for word, column in enumerate(np.ascontiguousarray(outputs.codes.T)):
            possible = np.flatnonzero(np.bincount(column)).astype(np.int32)
            numbering[possible] = np.arange(len(codes), len(codes) + len(possible))
            self.data[word] = numbering[column]
            packed = np.packbits(column == possible[:, np.newaxis], axis=1)
            rows = packed.view(f"V{packed.shape[1]}").ravel().tolist()
            sets += [set_numbers.setdefault(row, len(set_numbers)) for row in rows]
            codes += possible.tolist()
            words += [word] * len(possible)
        self.datum_words, self.datum_codes, self.datum_sets = np.array(words), np.array(codes), np.array(sets)
        bits = np.unpackbits(np.frombuffer(b"".join(set_numbers), np.uint8))
        self.sets = bits.view(np.bool_).reshape(-1, SPECIFICATION_COUNT)
        """The distinct sets of specifications that match a datum."""

    @cached_property
    def chance_shares(self) -> Floats:
        """For each datum, the chance that a random specification gives its word that stress."""
        shares: Floats = self.sets.mean(axis=1)[self.datum_sets]
        return shares


@lru_cache(maxsize=2)
def corpus_of(words: tuple[str, ...]) -> Corpus:
    return Corpus(typology().outputs if words == typology_words() else tabulate(words))


@dataclass(frozen=True, eq=False)
class StressTask(Task):
    """A task that also shows its words, for the learners that know about stress."""

    list_tokens: Callable[[], Tokens]

    @cached_property
    def tokens(self) -> Tokens:
        return self.list_tokens()


def system_task(corpus: Corpus, specification: int, word_shares: Floats, noise: float = 0.0) -> StressTask:
    """Learning what a specification does. A share `noise` of tokens has a random specification's stress."""
    audible = word_shares > 0
    heard = true_data = corpus.data[audible, specification].astype(np.int64)
    shares = word_shares[audible]
    if noise:
        every = noise * word_shares[corpus.datum_words] * corpus.chance_shares
        every[true_data] += (1 - noise) * shares
        heard = np.flatnonzero(every)
        shares = every[heard]
    tested = np.isin(heard, true_data)
    # Data that the same specifications match are one datum to a general learner.
    set_shares = np.bincount(corpus.datum_sets[heard], shares).astype(np.float64)
    sets = np.flatnonzero(set_shares)
    tested_sets = np.isin(sets, corpus.datum_sets[true_data])

    def list_tokens() -> Tokens:
        words, patterns, _ = corpus.outputs
        return Tokens(
            [words[word] for word in corpus.datum_words[heard].tolist()],
            [patterns[code] for code in corpus.datum_codes[heard].tolist()],
            shares,
            tested,
        )

    return StressTask(corpus.sets[sets], set_shares[sets], tested_sets, list_tokens)


def list_task(data: Sequence[tuple[str, str, float]], primary_only: bool = False) -> StressTask:
    """Learning a list of (word, stress, count), exceptions and all."""
    words, stresses, counts = zip(*data, strict=True)
    columns = {word: column for column, word in enumerate(dict.fromkeys(words))}
    _, patterns, codes = tabulate(list(columns))
    heard_as = np.array([main_stress_only(pattern) if primary_only else pattern for pattern in patterns])
    matches = np.array([(heard_as == stress)[codes[:, columns[word]]] for word, stress, _ in data])
    shares = np.array(counts) / sum(counts)
    tested = np.ones(len(data), np.bool_)
    return StressTask(matches, shares, tested, lambda: Tokens(words, stresses, shares, tested))
