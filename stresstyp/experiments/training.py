"""Runs a learner on a task: the one door to the kernels."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module

import numpy as np

from stresstyp.errors import StresstypError
from stresstyp.experiments.experiment import PAPER_RUNS, Experiment
from stresstyp.experiments.protocol import Outcomes, Schedule, make_schedule
from stresstyp.experiments.settings import RUNS
from stresstyp.experiments.stress_tasks import Corpus, StressTask, list_task, system_task
from stresstyp.experiments.tasks import Task
from stresstyp.learners.kernels.compiled import Seeds
from stresstyp.phonology.words import typology_words
from stresstyp.typology.outputs import Outputs, tabulate
from stresstyp.typology.systems import typology

SIZES = (2,) * 11


@lru_cache(maxsize=2)
def corpus_of(words: tuple[str, ...]) -> Corpus:
    """Dresher & Kaye's stresses of these words."""
    if words != typology_words():
        outputs = tabulate(words)
        return Corpus(SIZES, outputs, np.arange(len(outputs.codes)))
    return Corpus(SIZES, Outputs(words, typology().outputs.patterns, typology().codes), typology().system_ids - 1)


def uniform_task(system_id: int) -> StressTask:
    words = typology_words()
    specification = typology().system(system_id).specifications[0]
    return system_task(corpus_of(words), specification, np.full(len(words), 1 / len(words)))


def word_list_task(data: Sequence[tuple[str, str, float]], primary_only: bool = False) -> StressTask:
    return list_task(corpus_of(tuple(dict.fromkeys(word for word, _, _ in data))), data, primary_only)


class Trainer:
    """An experiment, ready to run. It keeps what its runs share."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self._train = import_module(f"stresstyp.learners.{next(iter(experiment.learner.modules.values()))}").train
        self._schedule = self.schedule()
        data = experiment.inputs.data
        self._word_list = word_list_task(data, experiment.inputs.primary_only) if data else None
        shares = experiment.inputs.word_shares()
        self._words, self._shares = tuple(shares), np.array(list(shares.values()))

    def schedule(self, recording: bool = False) -> Schedule:
        limit = int(self.experiment.settings["max_iterations"])
        return make_schedule(limit, self.experiment.learner.sparse_checks, recording)

    def task(self, system_id: int | None) -> StressTask:
        """A system as this experiment's learners hear it, or with None the experiment's word list."""
        if system_id is None:
            assert self._word_list is not None
            return self._word_list
        specification = typology().system(system_id).specifications[0]
        return system_task(corpus_of(self._words), specification, self._shares, self.experiment.inputs.noise)

    def seeds(self, system_id: int | None, repeats: Sequence[int]) -> Seeds:
        key = self.experiment.random_key
        digests = (hashlib.blake2b(f"{system_id} {n}".encode(), digest_size=8, key=key).digest() for n in repeats)
        return np.frombuffer(b"".join(digests), "<u8").copy()

    def run(
        self, system_id: int | None, repeats: Sequence[int], recording: bool = False, task: Task | None = None
    ) -> Outcomes:
        """Make these runs. Each depends only on the experiment, the system and its repeat."""
        schedule = self.schedule(recording) if recording else self._schedule
        task = task or self.task(system_id)
        outcomes: Outcomes = self._train(task, self.experiment.settings, self.seeds(system_id, repeats), schedule)
        return outcomes


def learn(learner: str, target: int | Task, runs: int = PAPER_RUNS, **settings: float) -> Outcomes:
    """Run a learner on a stress system, given by its id, or on any task. Needs no database.

    Settings are those of `stresstyp run`, such as `rate=0.2` or `seed=7`.
    """
    experiment = Experiment.of(learner, None, **settings)
    repeats = range(1, int(RUNS.checked(runs)) + 1)
    if not isinstance(target, Task):
        return Trainer(experiment).run(target, repeats)
    if not experiment.learner.general and not isinstance(target, StressTask):
        raise StresstypError(f"{learner} knows about stress, so it can only learn a stress system.")
    if experiment.inputs.noise:
        raise StresstypError("Noise applies to stress systems. Put a task's noise among its data.")
    return Trainer(experiment).run(None, repeats, task=target)
