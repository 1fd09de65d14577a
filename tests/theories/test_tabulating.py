import random

import pytest

from stresstyp.theories import bundled_theory


@pytest.mark.parametrize("theory", ["dresher-kaye", "hayes"])
def test_stress_alone_is_tabulated_as_parses_are_heard_and_in_their_order(theory):
    theory, chance = bundled_theory(theory), random.Random(3)
    words = [".".join(chance.choices(["CV", "CVC", "CVV"], k=length)) for length in (9, 1, 2, 3, 4, 5, 5, 8, 12)]
    for chosen in (range(theory.specification_count), chance.sample(range(theory.specification_count), 40)):
        (quick, quick_rows), (slow, rows) = (
            theory.tabulate_heard(words, chosen),
            theory.tabulate_parses(words, chosen).heard(),
        )
        assert (quick.patterns, quick.codes.tolist(), quick_rows.tolist()) == (
            slow.patterns,
            slow.codes.tolist(),
            rows.tolist(),
        )
