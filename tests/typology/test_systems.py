import random
from collections import Counter

import numpy as np
import pytest
from stresstyp.typology.analyses import compact
from stresstyp.typology.outputs import tabulate

import literal
from stresstyp import describe, systems
from stresstyp.typology.systems import typology


def test_p_volumes_are_the_papers_table_1():
    volumes = Counter(system.p_volume for system in systems().values())
    assert volumes == {330: 2, 118: 2, 32: 8, 16: 16, 8: 4, 6: 16, 4: 42, 3: 8, 2: 116, 1: 88}


def test_types_and_edge_classes_are_the_papers():
    classes = Counter((system.type, system.edge_class) for system in systems().values())
    assert classes == {
        ("A", None): 196,
        ("B", None): 40,
        ("C", "1-in"): 16,
        ("C", "2-in"): 20,
        ("D", "1-in"): 16,
        ("D", "2-in"): 14,
    }


def test_the_table_of_outputs_agrees_with_the_literal_grammar():
    words, patterns, codes = typology().outputs
    rng = random.Random(2)
    for spec in range(2048):
        for word in rng.sample(range(len(words)), 8):
            assert patterns[codes[spec, word]] == literal.stress(words[word], spec)


def test_longer_words_split_no_system():
    rng = random.Random(3)
    words = [".".join(rng.choices(["CV", "CV", "CVC", "CVV"], k=rng.randint(8, 14))) for _ in range(60)]
    codes = tabulate(words).codes
    assert all((codes[list(s.specifications)] == codes[s.specifications[0]]).all() for s in systems().values())


def test_mirrors_pair_up():
    assert [typology().mirror(systems()[number]).id for number in (1, 4, 13, 65)] == [5, 6, 16, 36]


def test_no_two_systems_share_a_description():
    assert len({describe(system) for system in systems().values()}) == 302


@pytest.mark.parametrize(
    ("number", "description"),
    [
        (1, "main stress on the first syllable; no secondary stress"),
        (65, "main stress on the antepenult; no secondary stress"),
        (13, "main stress on the final syllable if heavy, else the penult; no secondary stress; only CVV is heavy"),
        (110, "main stress on the penult; secondary stress on alternate syllables before it"),
    ],
)
def test_descriptions_say_what_is_heard(number, description):
    assert describe(systems()[number]) == description


def test_descriptions_mention_weight_and_secondary_stress_just_when_they_are_heard():
    words = typology().outputs.words
    for system in systems().values():
        stresses = typology().stresses(system)
        weight_matters = len(set(stresses)) > 7
        heard = dict(zip(words, stresses, strict=True))
        cvc_is_heavy = any(heard[word] != heard[word.replace("CVC", "CV")] for word in words)
        text = describe(system)
        assert ("CVV" in text, "CVC are heavy" in text) == (weight_matters, cvc_is_heavy)
        assert ("no secondary" in text) == (system.type != "A")


def test_compact_analyses_are_exactly_the_set():
    rng = random.Random(4)
    sets = [system.specifications for system in systems().values()]
    for members in [*sets, [], range(2048), *(rng.sample(range(2048), 60) for _ in range(5))]:
        rows = compact(members)
        assert {s for s in range(2048) for row in rows if s & ~row.open_bits == row.lowest} == set(members)
    assert max(len(compact(members)) for members in sets) <= 8


def test_telling_words_single_out_each_system():
    known = typology()
    for system in known.systems:
        columns = [known.outputs.words.index(word) for word in known.telling_words(system)]
        alike = (known.codes[:, columns] == known.codes[system.id - 1, columns]).all(axis=1)
        assert np.flatnonzero(alike).tolist() == [system.id - 1]
