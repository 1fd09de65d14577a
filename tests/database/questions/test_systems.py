import pytest

from stresstyp import StresstypError
from stresstyp_db import Database


@pytest.fixture(scope="module")
def db(studied_path):
    return Database(studied_path)


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        ({}, 302),
        ({"p_volume": 2}, 116),
        ({"p_volume": "2-4"}, 166),
        ({"p_volume": ["32-", 1]}, 100),
        ({"type": "c,D", "edge_class": "1-IN"}, 32),
        ({"system": ["spec:391", 65, "Macedonian"]}, 1),
        *(({name: []}, 0) for name in ("system", "language", "type", "p_volume", "edge_class")),
        ({"always_learns": "random"}, 302),
    ],
)
def test_filters(db, filters, count):
    assert len(db.systems(**filters)) == count


def test_settings_must_hold_in_one_specification(db):
    # System 110 has an iambic analysis and one without extrametricality, but not both at once.
    assert 110 in db.systems(settings="foot=iamb").id.tolist()
    assert 110 in db.systems(settings={"xm": "off"}).id.tolist()
    assert 110 not in db.systems(settings=["foot=iamb", "xm=off"]).id.tolist()


def test_failing_and_always_learning_split_the_systems(db):
    fails, never, always = (set(db.systems(**{how: "edpl"}).id) for how in ("fails", "never_learns", "always_learns"))
    assert never < fails == set(range(1, 303)) - always


def test_attested_and_unattested_split_the_systems(db):
    assert sorted([*db.systems(attested=True).id, *db.systems(attested=False).id]) == list(range(1, 303))


def test_two_experiments_each_get_their_columns(db):
    found = db.systems(never_learns="edpl", always_learns="random")
    assert (set(found.edpl_converged), set(found.random_converged), set(found.random_runs)) == ({0}, {10}, {10})


def test_a_system_that_was_never_run_is_neither_learned_nor_failed(fresh_db, cli):
    Database(fresh_db).run("edpl", system=[1, 13], runs=2)
    for how, expected in (("--never-learns", [13]), ("--always-learns", [1])):
        result = cli("systems", how, "edpl", "--db", fresh_db, "--format", "json")
        assert [row["id"] for row in result.json()] == expected
        assert "covers 2 of 302" in result.err
    assert "covers 2 of 302" in Database(fresh_db).systems(fails="edpl").attrs["notes"][0]


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"fails": "npl5"}, "stresstyp run npl5"),
        ({"fails": "edlp"}, "Did you mean edpl"),
        ({"fail": "edpl"}, "Did you mean fails"),
        ({"p_volume": "4-2"}, "not a P-volume"),
        ({"p_volume": -1}, "not a P-volume"),
        ({"type": "E"}, "A, B, C, D"),
        ({"system": "spec:2048"}, "0 to 2047"),
        ({"language": "Macedonain"}, "Did you mean Macedonian"),
    ],
)
def test_a_mistake_is_an_error_and_not_an_empty_table(db, filters, cause):
    with pytest.raises(StresstypError, match=cause):
        db.systems(**filters)
