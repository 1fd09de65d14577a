import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from ot.support import PATER, R_DROPPING, optima, praat_pairs, praat_read, praat_values
from stresstyp.ot.gradual import GradualRun
from stresstyp.ot.settings import GradualSettings
from stresstyp.readers.tableaux import read_tableaux
from stresstyp.theories.tesar_smolensky import CONSTRAINTS, metrical_tableaux
from stresstyp_cli.main import main
from stresstyp_db.opening import open_store
from stresstyp_db.questions.ot_summary import Summary
from stresstyp_db.writing.build import build
from stresstyp_db.writing.ot_analyses import store_analyses


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STRESSTYP_DB", raising=False)


@pytest.fixture(scope="module")
def built_file(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("ot") / "built.db") as store:
        build(store)
        with store.writing() as connection:
            store_analyses(connection)
    return store.path


@pytest.fixture
def query(built_file):
    shutil.copy(built_file, "stresstyp.db")
    with closing(sqlite3.connect("stresstyp.db")) as connection:
        yield lambda sql: connection.execute(sql).fetchall()


@pytest.fixture
def ot(capsys):
    """Runs a command. Returns its sections and its messages, or None and its error."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["ot", *map(str, arguments), "--format", "json"])
        out, err = capsys.readouterr()
        return (None, ended.value.code) if ended.value.code else (json.loads(out), err)

    return run


def test_learning_needs_no_database(ot, tmp_path):
    sections, messages = ot("learn", R_DROPPING)
    assert list(sections) == ["rankings", "pairwise", "frequencies"]
    assert [row["constraint"] for row in sections["rankings"]] == ["Max(r)/_V", "*r", "Max(r)"]
    likely = pytest.approx(0.8, abs=0.02)
    assert sections["pairwise"][2] == {
        "higher": "*r",
        "lower": "Max(r)",
        "probability": likely,
        "run_status": "settled",
    }
    assert sections["frequencies"][1] == {"input": "kar", "candidate": "ka", "observed": 0.8, "generated": likely}
    assert "The run settled" in messages
    assert list(tmp_path.iterdir()) == []


def test_a_saved_grammar_opens_in_praat_and_can_learn_on(ot, tmp_path):
    sections, _ = ot("learn", R_DROPPING, "--initial", "Max(r)/_V = 150", "--save", "saved")
    values = {row["constraint"]: row["value"] for row in sections["rankings"]}
    assert praat_values(praat_read(tmp_path / "saved")) == pytest.approx(
        [values["*r"], 150, values["Max(r)"]], abs=1e-4
    )
    praat_pairs(tmp_path, read_tableaux(R_DROPPING))
    sections, messages = ot("learn", "saved", "--pairs", "pairs.txt", "--steps", 10)
    assert sections["rankings"][0]["value"] == 150
    assert "started from the ranking values in the grammar file" in messages


def test_users_names_are_plotted_as_they_are(ot):
    Path("odd.txt").write_text("\t\t\t$\\bad$\t_ɹ\na\tb\t1\t1\n\tc\t\t\t1\n", "utf-8")
    ot("learn", "odd.txt", "--steps", 3, "--plot", "history.svg")
    assert "_ɹ" in Path("history.svg").read_text("utf-8")


def test_divergence_is_reported_and_never_saved(ot, tmp_path):
    sections, messages = ot("learn", PATER)
    assert {row["run_status"] for row in sections["rankings"] + sections["pairwise"]} == {"diverged"}
    assert "not a learned grammar" in messages
    assert "--rule calibrated" in messages
    assert "diverged" in ot("learn", PATER, "--save", "grammar", "--plot", "history.png")[1]
    assert list(tmp_path.iterdir()) == []


def test_means_leave_out_runs_that_diverged():
    def run(repeat, status, values, dropped):
        generated = np.array([1 - dropped, dropped, 1, 0])
        return GradualRun(
            repeat,
            status,
            np.array(values),
            ("*r",) * (status != "settled"),
            generated,
            abs(dropped - 0.8) / 2,
            np.empty(0),
        )

    runs = [run(1, "settled", [1, 9, 0], 0.6), run(2, "diverged", [900, 0, 0], 0.8), run(3, "drifting", [3, 9, 0], 0.7)]
    summary = Summary(read_tableaux(R_DROPPING), GradualSettings(), runs)
    answer = summary.answer([])
    assert summary.best.repeat == 3
    assert answer["rankings"].rows[1] == ("*r", 2, 1.4142, "drifting")
    assert answer["rankings"].column("run_status") == ["settled", "drifting", "settled"]
    assert answer["pairwise"].column("run_status") == ["drifting", "settled", "drifting"]
    assert answer["frequencies"].column("generated") == [0.35, 0.65, 1, 0]
    for phrase in ("1 of 3 runs diverged", "means over 2 runs, leaving out", "kar (15%)"):
        assert phrase in " ".join(answer.notes)


def test_an_input_with_no_tokens_still_gets_a_prediction(ot):
    Path("wug.txt").write_text("\t\t\tA\tB\nreal\tb\t1\t\t1\n\ta\t\t1\nwug\ta\t\t1\n\tb\t\t\t1\n")
    wug = ot("learn", "wug.txt")[0]["frequencies"][3]
    assert (wug["observed"], wug["generated"]) == (None, pytest.approx(1, abs=0.001))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--initial", "50"], "Write it like"),
        (["--initial", "Dep=50"], "no constraint 'Dep'"),
        (["--runs", "0"], "number of runs"),
        (["--plot", "history.gif"], "image format"),
        (["--save", "missing/grammar"], "folder that exists"),
        (["--save", "data.txt"], "would overwrite"),
        (["--save", "stresstyp.db"], "would overwrite"),
        (["--db", "data.txt"], "not a stresstyp database"),
    ],
)
def test_mistakes_leave_nothing_behind(ot, tmp_path, options, message):
    shutil.copy(PATER, "data.txt")
    assert message in ot("learn", "data.txt", *options)[1]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [PATER.read_bytes()]


def test_rank_gives_strata_or_conflicts(ot):
    sections, _ = ot("rank", PATER)
    assert (sections["strata"][4], sections["conflicts"]) == ({"stratum": 5, "constraint": "C5"}, [])
    Path("clash.txt").write_text("\t\t\tA\tB\nx\tb\t1\t\t1\n\ta\t\t1\ny\ta\t1\t1\n\tb\t\t\t1\n")
    sections, messages = ot("rank", "clash.txt")
    assert sections["strata"] == []
    assert [tuple(row.values()) for row in sections["conflicts"]] == [
        (1, "x", "b", "a", "A", "B"),
        (1, "y", "a", "b", "B", "A"),
    ]
    assert "No ranking generates these data" in messages


def test_runs_are_stored_once_with_their_tableaux(ot, query):
    sections, _ = ot("learn", R_DROPPING)
    ot("learn", R_DROPPING, "--runs", 2)
    ot("learn", R_DROPPING, "--initial", "*r=110")
    assert query("SELECT dataset_id, repeat, status FROM ot_runs") == [(1, n, "settled") for n in (1, 2, 1)]
    stored = query("SELECT constraint_name, round(value, 4) FROM ot_rankings WHERE run_id = 1 ORDER BY -value")
    assert stored == [(row["constraint"], row["value"]) for row in sections["rankings"]]
    assert query("SELECT run_id, constraint_name FROM ot_rankings WHERE initial = 110") == [(3, "*r")]
    assert query("SELECT frequency FROM ot_candidates WHERE candidate = 'ka'") == [(0.8,)]
    assert query("SELECT constraint_name FROM ot_violations WHERE candidate = 'ak' ORDER BY 1") == [
        ("Max(r)",),
        ("Max(r)/_V",),
    ]
    assert query("SELECT observed, round(generated, 1) FROM ot_frequencies WHERE candidate = 'ka'") == [(0.8, 0.8)] * 3


def test_stored_rankings_prove_their_systems(query):
    assert query("SELECT count(*), count(DISTINCT representable) FROM ot_analyses") == [(302, 2)]
    for system, ranking in query("SELECT system_id, ranking FROM ot_analyses WHERE representable")[::8]:
        stresses = dict(query(f"SELECT word, stress FROM system_outputs WHERE system_id = {system}"))
        order = [CONSTRAINTS.index(name) for name in ranking.split(" >> ")]
        for tableau in metrical_tableaux():
            assert {tableau.stresses[row] for row in optima(tableau.marks, order)} == {stresses[tableau.word]}
