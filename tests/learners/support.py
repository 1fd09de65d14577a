import numpy as np
from scipy import stats

import literal
from stresstyp.experiments.batches import trainer_for
from stresstyp.experiments.experiment import Experiment
from stresstyp.theories import find_theory
from stresstyp.typology.systems import typology_of

ALPHA = 1e-4
"""Seeds are fixed, and a test fails only below this p."""
SIZES = (3, 2, 4)
"""Kernels are compiled for each arrangement of values, so tests share this one."""
LITERAL = [
    ("edpl", literal.Edpl, {"samples": 3}),
    ("edpl-exact", literal.ExactEdpl, {}),
    ("edpl-restart", literal.RestartingEdpl, {"patience": 1.5}),
    ("npl0", literal.Npl, {}),
    ("npl5", literal.Npl, {"batch": 5}),
    ("npl10", literal.Npl, {"batch": 10, "rate": 0.4}),
    ("npl-bayes", literal.BayesianNpl, {}),
    ("random", literal.RandomSearch, {}),
    ("tla", literal.Tla, {}),
    ("triggers", literal.Triggers, {}),
    ("ideal", literal.Ideal, {}),
]


def assert_alike(ours, theirs):
    for one, other in zip(np.round(np.transpose(ours), 5), np.round(np.transpose(theirs), 5), strict=True):
        assert stats.ks_2samp(one, other, method="asymp").pvalue > ALPHA


def trainer(learner, inputs=None, **settings):
    """On Dresher & Kaye's systems."""
    return trainer_for(typology_of(find_theory("dresher-kaye")), Experiment.of(learner, inputs, **settings).definition)
