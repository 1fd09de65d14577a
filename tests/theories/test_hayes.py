import random
from collections import Counter

import pytest

from stresstyp import describe, systems
from stresstyp.theories import bundled_theory
from stresstyp.typology.systems import typology_of
from theories import literal_hayes

HAYES = bundled_theory("hayes")
PLAIN = "main=left dir=l-to-r heavy=none xm=none degenerate=banned parsing=strong order=bottom-up sec_stress=on"


def number(settings):
    return HAYES.space.number(dict(setting.split("=") for setting in f"{PLAIN} {settings}".split()))


@pytest.mark.parametrize(
    ("language", "settings", "word", "expected"),
    [
        ("Pintupi", "foot=syllabic-trochee", "CV.CV.CV.CV.CV", "(10)(20)0"),
        ("Maranungku", "foot=syllabic-trochee degenerate=allowed", "CV.CV.CV.CV.CV", "(10)(20)(2)"),
        ("Garawa", "foot=syllabic-trochee dir=r-to-l order=top-down", "CV.CV.CV.CV.CV.CV", "(10)(20)(20)"),
        ("Cairene", "foot=moraic-trochee main=right heavy=cvv-cvc xm=consonant", "CVC.CV.CV.CVC", "(2)(10)0"),
        ("Creek", "foot=iamb main=right heavy=cvv-cvc", "CV.CV.CVC.CV", "(02)(1)0"),
        (
            "Cayuvava",
            "foot=syllabic-trochee main=right dir=r-to-l xm=syllable parsing=weak",
            "CV.CV.CV.CV.CV.CV",
            "(20)0(10)<0>",
        ),
    ],
)
def test_textbook_parses(language, settings, word, expected):
    assert str(HAYES.parse(word, number(settings))) == expected


def test_specification_173_is_latin():
    words = ["CV.CV.CV.CV", "CV.CV.CVC.CV", "CV.CVV.CVV", "CV.CVV"]
    assert [HAYES.parse(word, 173).stress for word in words] == ["0100", "0010", "010", "10"]
    assert describe(typology_of(HAYES).system_of(173)) == (
        "main stress on the penult if heavy, else the antepenult; no secondary stress; CVV and CVC are heavy"
    )


def test_every_specification_agrees_with_the_literal_grammar():
    typology, rng = typology_of(HAYES), random.Random(1)
    words, patterns, codes = typology.outputs
    for spec, system in enumerate(typology.system_ids):
        for column in (rng.randrange(39), rng.randrange(363), *rng.sample(range(len(words)), 4)):
            assert patterns[codes[system - 1, column]] == literal_hayes.stress(words[column], spec)
        longer = ".".join(rng.choices(["CV", "CV", "CVC", "CVV"], k=rng.randint(8, 14)))
        assert HAYES.parse(longer, spec).stress == literal_hayes.stress(longer, spec)


def test_the_typology_has_the_checked_size_and_distinct_descriptions():
    volumes = Counter(system.p_volume for system in systems("hayes").values())
    assert (volumes.total(), volumes[1], max(volumes)) == (894, 266, 1248)
    assert len(set(map(describe, systems("hayes").values()))) == 894


def test_a_derivation_ends_in_the_parse():
    for spec in range(0, 7200, 7):
        assert HAYES.derive("CV.CVV.CV.CV.CVC", spec)[-1].result == str(HAYES.parse("CV.CVV.CV.CV.CVC", spec))


@pytest.mark.parametrize(("fixed", "count"), [("foot=trochee", 168), ("bounded=on", 242), ("heavy_head=off", 278)])
def test_variants_leave_the_checked_numbers_of_systems_with_their_types(fixed, count):
    variant = bundled_theory("dresher-kaye").fixing(fixed)
    types = {tuple(system.stresses): system.type for system in systems().values()}
    assert (len(systems(variant)), variant.specification_count) == (count, 1024)
    assert all(types[tuple(system.stresses)] == system.type for system in systems(variant).values())
