from collections import Counter
from itertools import permutations, product
from math import factorial

import numpy as np
import pandas as pd
import pytest

from ot.support import make_tableaux, optima, shared_file
from stresstyp.errors import StresstypError
from stresstyp_db.ot.typology import ot_typology, typology_answer


@pytest.mark.parametrize("order", [(), ((0, 1), (2, 1), (2, 3))], ids=["free", "partial order"])
def test_against_trying_every_ranking(order):
    random = np.random.default_rng(5)
    rankings = [each for each in permutations(range(5)) if all(each.index(a) < each.index(b) for a, b in order)]
    for _ in range(25):
        tables = random.integers(0, 3, (3, 5, 5)) * (random.random((3, 5, 5)) < 0.6)
        answer = typology_answer(make_tableaux(*([(0, row) for row in table] for table in tables)), frozenset(order))
        languages = Counter(tuple(tuple(optima(table, ranking)) for table in tables) for ranking in rankings)
        listed = {tuple(row[f"in{n}"] for n in range(3)): row["rankings"] for row in answer["languages"].records()}
        assert listed == {tuple(" ~ ".join(f"out{r}" for r in tied) for tied in key): n for key, n in languages.items()}

        places = list(product(range(3), range(5)))
        shares = [sum(n / len(key[t]) for key, n in languages.items() if r in key[t]) for t, r in places]
        assert answer["candidates"].column("share") == pytest.approx(np.array(shares) / len(rankings))

        bounded = {}
        for t, r in places:
            if not any(r in optima(tables[t], ranking) for ranking in permutations(range(5))):
                beaten = ((tables[t] <= tables[t][r]).all(axis=1) & (tables[t] < tables[t][r]).any(axis=1)).any()
                bounded[f"in{t}", f"out{r}"] = "simple" if beaten else "collective"
        assert {tuple(row[:2]): row[2] for row in answer["bounded"].rows} == bounded

        having = {(t, r): {key for key in languages if r in key[t]} for t, r in places}
        varying = [place for place in places if 0 < len(having[place]) < len(languages)]
        assert set(answer["implications"].rows) == {
            (f"in{a[0]}", f"out{a[1]}", f"in{b[0]}", f"out{b[1]}")
            for a, b in product(varying, varying)
            if a[0] != b[0] and having[a] <= having[b]
        }


def independent_choices(count):
    rows = np.eye(2 * count)
    return make_tableaux(*([(0, rows[2 * each]), (0, rows[2 * each + 1])] for each in range(count)))


def test_counts_stay_exact_past_64_bits():
    wide = make_tableaux([(0, row) for row in np.eye(30)[:2]])
    assert list(map(int, typology_answer(wide)["languages"].column("rankings"))) == [factorial(30) // 2] * 2


def test_too_many_languages_are_refused_with_the_count_so_far():
    with pytest.raises(StresstypError, match="limit of 100,000 languages: 131,072 so far"):
        typology_answer(independent_choices(20))


def test_anttilas_shares_for_finnish():
    frame = pd.read_csv(shared_file("AnttilaFinnishGenitivePlurals.txt"), sep="\t", skiprows=1)
    frame.columns = ["input", "candidate", "frequency", *frame.columns[3:]]
    # The file lacks three of his constraints. In the words that vary, only the forms in -iden violate them.
    frame["*H/I"], frame["*H/O"] = frame["*StressHigh"], frame["*StressMid"]
    frame["*StressedH"] = frame.candidate.str.endswith("den").astype(int)
    strata = [
        "WeightToStress",
        "{*H/I, *StressHigh, *LL}",
        "{*H/O, *StressMid, *UnstressLow, *HH, *StressedH, *Lapse}",
        "{*StressLow, *UnstressHigh, *UnstressMid}",
    ]
    candidates = ot_typology(frame, ranking=" >> ".join(strata))["candidates"].records()
    strong = {row["input"]: row["share"] for row in candidates[::-1]}
    expected = {
        "kala": 0,
        "kamera": 1,
        "hetero": 1,
        "naapuri": 1 / 3,
        "maailma": 1 / 2,
        "korjaamo": 1 / 5,
        "poliisi": 0,
    }
    assert {name: strong[name] for name in expected} == pytest.approx(expected)
