import runpy

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import coo_matrix, csgraph

from attestation.support import ROOT, write
from stresstyp import StresstypError
from stresstyp_db import Database
from stresstyp_db.opening import open_store


@pytest.fixture(scope="module")
def db(studied_path):
    return Database(studied_path)


def test_predictors_are_of_units_of_twins_and_mirror_images(db):
    systems = db.sql("""SELECT id, p_volume, mirror_id, learned / runs AS success,
            id IN (SELECT system_id FROM attestations WHERE match <> 'compatible') AS attested,
            (SELECT string_agg(stress ORDER BY word) FROM system_outputs AS o
                WHERE o.system_id = id AND word NOT LIKE '%CVC%') AS plain
        FROM systems JOIN results ON system_id = id WHERE experiment = 'edpl' ORDER BY id""")
    links = np.concatenate([systems.mirror_id, systems.groupby("plain").id.transform("min")]) - 1
    graph = coo_matrix((np.ones(604), (np.tile(np.arange(302), 2), links)), (302, 302))
    units = systems.groupby(csgraph.connected_components(graph)[1]).agg(
        {"p_volume": "sum", "success": "mean", "attested": "max"}
    )
    found = db.report("edpl")["predictors"].set_index("predictor")
    for name, column in (("P-volume", units.p_volume), ("success", units.success.round(9))):
        yes, no = column[units.attested == 1], column[units.attested == 0]
        assert (found.units[name], found.attested[name]) == (len(units), len(yes))
        assert found.auc[name] == pytest.approx(stats.mannwhitneyu(yes, no).statistic / len(yes) / len(no), abs=5e-4)


def test_a_learner_that_only_reflects_p_volume_predicts_nothing_beyond_it(db):
    for count in ("systems", "families"):
        speed = db.report("random", count=count)["predictors"].set_index("predictor").loc["speed"]
        assert speed.ci_low > 0.5
        assert speed.given_low < 0.5 < speed.given_high
        assert speed.p > 0.05


def test_a_real_link_is_found(studied_db, tmp_path):
    db = Database(studied_db)
    quick = db.sql("SELECT system_id FROM results WHERE experiment = 'edpl' AND median_iterations <= 200").system_id
    db.attest_import(write(tmp_path / "quick.csv", "language,system\n" + "".join(f"L{n},{n}\n" for n in quick)))
    speed = db.report("edpl", source="quick")["predictors"].set_index("predictor").loc["speed"]
    assert speed.p_holm < 1e-4
    assert speed.given_low > 0.5


def test_the_test_holds_its_level_when_attestation_depends_on_p_volume_alone(studied_path):
    simulation = runpy.run_path(str(ROOT / "benchmarks" / "attestation_level.py"))
    with open_store(studied_path) as store:
        rates = simulation["rejections"](store, "random", "speed", "units", worlds=300, seed=0)
    assert rates.conditional <= stats.binom.ppf(0.999, 300, 0.05) / 300
    assert rates.naive > 0.5


def test_confusions_are_the_runs_that_ended_on_another_system(db):
    expected = db.sql("""SELECT system_id, final_system_id, count(*) FROM runs
        WHERE experiment = 'edpl' AND final_system_id <> system_id GROUP BY ALL""")
    found = db.confusions("edpl")
    assert sorted(found[["system_id", "rival", "runs"]].to_numpy().tolist()) == sorted(expected.to_numpy().tolist())
    assert set(db.confusions("edpl", system="Iron Ossetic").system_id) == {16}
    assert len(db.plot_confusions("edpl").axes[0].get_yticks()) == found.system_id.nunique()
    assert db.confusions("random").empty


def test_evolution_follows_the_final_grammars(fresh_db):
    db = Database(fresh_db)
    db.run("edpl", max_iterations=20, runs=2, name="brief")
    specifications, runs = db.sql("FROM specifications ORDER BY id"), db.sql("FROM runs")
    chances = np.ones((len(runs), len(specifications)))
    for bit, name in enumerate(specifications.columns[2:]):
        second = runs[f"p_{name}"].to_numpy()[:, None]
        chances *= np.where(specifications.id.to_numpy() >> bit & 1, second, 1 - second)
    step = np.eye(303)[runs.system_id].T @ chances @ np.eye(303)[specifications.system_id] / 2
    start = np.bincount(specifications.system_id) / 2048
    found = db.evolve("brief", generations=3)
    shares = found["shares"].sort_values("system_id")
    assert shares.share.tolist() == pytest.approx((start @ np.linalg.matrix_power(step, 3))[1:], rel=1e-3)
    assert shares.set_index("system_id").loc[83, ["languages", "match"]].tolist() == [1, "weight-unspecified"]
    assert found["predictors"].equals(db.report("brief", generations=3)["predictors"])
    assert len(db.plot_predictors(generations=3).axes[0].get_yticks()) == 4


def test_faithful_learners_change_nothing(db):
    shares = db.evolve("random", generations=50, start="uniform")["shares"]
    assert shares.share.tolist() == pytest.approx([1 / 302] * 302, rel=1e-3)


def test_evolve_refuses_part_of_a_typology_and_a_sweep_keeps_to_common_systems(fresh_db):
    db = Database(fresh_db)
    with pytest.raises(StresstypError, match="No two of these"):
        db.plot_sweep()
    db.run("edpl", rate=[0.05, 0.2], system=[1, 13], max_iterations=500, runs=4)
    db.run("edpl", rate=0.2, system=5, max_iterations=500, runs=4)
    with pytest.raises(StresstypError, match="covers 3 of 302"):
        db.evolve("edpl-rate0.2-max500")
    expected = db.sql("""SELECT rate, 100 * avg(converged), median(iterations) FILTER (converged = 1) FROM runs
        JOIN experiments ON name = experiment WHERE system_id <> 5 GROUP BY 1 ORDER BY 1""").to_numpy(float)
    success, speed = (axes.lines[0].get_xydata().astype(float) for axes in db.plot_sweep().axes)
    assert np.column_stack([success, speed[:, 1]]) == pytest.approx(expected)
