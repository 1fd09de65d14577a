"""A theory that has secondary stress tells it from main stress, even if some of its outputs have two main ones."""

import pytest

from stresstyp_db import Database

THEORY = """
from stresstyp import ConstraintTheory

theory = ConstraintTheory(
    {
        "Culminativity": lambda word, parse: parse.stress.count("1") - 1,
        "*Secondary": lambda word, parse: parse.stress.count("2"),
    },
    candidates=lambda word: [pattern[: len(word)] for pattern in ("1020202", "1010101")],
    words=["L" * length for length in range(1, 8)],
    counts_as={"CVC": "CV", "CVV": "CV"},
)
"""
WORDS = "word\tstress\nCV.CV.CV\t102\nCV.CV.CV.CV\t1020\nCV.CV.CV.CV.CV\t10202\n"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("culminativity")
    (folder / "mine.py").write_text(THEORY)
    (folder / "words.tsv").write_text(WORDS)
    db = Database(folder / "mine.db", "mine", folder / "mine.py")
    db.build()
    (system,) = db.sql("SELECT system_id FROM system_outputs WHERE word = 'CV.CV.CV' AND stress = '102'").system_id
    return db, system, folder / "words.tsv"


def test_languages_attest_the_system_that_has_their_secondary_stress(study):
    db, system, _ = study
    assert list(db.systems(language="Maranungku").id) == [system]


def test_a_word_list_is_identified_by_its_secondary_stress(study):
    db, system, words = study
    assert list(db.identify(words)["ranking"].query("best").system_id) == [system]


def test_a_learner_hears_a_word_lists_secondary_stress(study):
    db, system, words = study
    assert list(db.run("luce", data=words, runs=2).system_id) == [system]
