import json
import math
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import literal
from stresstyp.errors import StresstypError
from stresstyp_db import Database

PENULTIMATE = ["ˈtamu", "keˈloni", "pasiˈluka", "ˈkanto", "miˈrastu"]


@pytest.fixture(scope="module")
def database(built_path, tmp_path_factory):
    return Database(shutil.copy(built_path, tmp_path_factory.mktemp("lists") / "stresstyp.db"))


def definition(database, name):
    with closing(sqlite3.connect(database.path)) as connection:
        return json.loads(connection.execute("SELECT definition FROM experiments WHERE name = ?", [name]).fetchone()[0])


def told(frames):
    return " ".join(frames["findings"].finding)


@pytest.mark.parametrize(
    "content",
    [
        b"word,count\nCV.CV,1.5\nCVV,2\nCV.CV,1\nCVC,0\n",
        b"\xef\xbb\xbfMy counts\r\n\r\nCount;Word\r\n2,5; cv.cv \r\n;\r\n2;H\r\n",
        "ipa\tfreq\nˈtamu\t30\nkeˈlo\t20\nˈtaːn\t40\n".encode(),
        "tamu\tt a m u\t5\ntaan\tt aː n\t4\n".encode(),
    ],
)
def test_frequencies_come_from_any_list_and_equal_ones_are_one_experiment(database, content, tmp_path):
    (tmp_path / "f.txt").write_bytes(content)
    summary = database.run("ideal", frequencies=tmp_path / "f.txt", system=4, runs=1, name="spoken")
    assert definition(database, "spoken")["frequencies"] == [["CV.CV", 1.25], ["CVV", 1]]
    assert "302 of the 302 systems sound just like another" in " ".join(summary.attrs["notes"])


def test_frequencies_say_when_the_list_has_a_second_reading(database):
    frame = pd.DataFrame({"ipa": ["taimu", "kauloni", "pasi"]})
    notes = " ".join(database.run("ideal", frequencies=frame, system=4, runs=1).attrs["notes"])
    assert "67% of the entries have another shape: give adjacent_vowels hiatus" in notes
    database.run("ideal", frequencies=frame, adjacent_vowels="hiatus", system=4, runs=1, name="hiatus")
    assert [word.count("CV") for word, _ in definition(database, "hiatus")["frequencies"]] == [2, 3, 4]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"data": pd.DataFrame({"ipa": ["ˈtamu", "ˈb@da", "ˈk@ta"]})}, "Most of it cannot be read.*line 3"),
        ({"heavy": "rimes"}, "heavy says how to read a word list"),
        ({"data": "a.tsv", "frequencies": "b.tsv"}, "give one"),
    ],
)
def test_a_list_that_cannot_be_learned_is_refused(database, options, cause):
    with pytest.raises(StresstypError, match=cause):
        database.run("edpl", name="refused", **options)
    assert "refused" not in set(database.experiments().name)


def test_why_blames_an_exception_and_report_sets_runs_beside_the_best_system(database):
    words = pd.DataFrame({"ipa": [*PENULTIMATE, "ˈfizika"], "count": [200] * 4 + [199, 1]})
    ended = database.run("edpl", data=words, name="loans", max_iterations=1000, runs=4)
    answer = database.why(experiment="loans")
    assert "the best misses 1 stressed shape, such as CV.CV.CV 100" in told(answer)
    assert "no run can converge" in told(answer)
    assert set(answer["findings"].finding) <= set(ended.attrs["notes"])
    assert answer["words"].query("exception")[["word", "stress", "share"]].values.tolist() == [
        ["CV.CV.CV", "100", 0.001]
    ]

    tied = database.identify(words)["ranking"].query("best")
    assert f"{len(tied)} systems tie" in told(answer)
    assert "System 5 matches 0.0% of the list" in told(database.why(5, "loans"))
    (row,) = database.report("loans")["word_lists"].to_dict("records")
    assert (row["runs"], row["converged"], row["tied"], row["best_accuracy"]) == (4, 0, len(tied), 0.999)
    assert row["runs_on_best"] == ended.runs[ended.system_id.isin(tied.system_id)].sum()


def test_why_shows_the_rare_word_that_keeps_an_accurate_run_from_converging(database):
    words = pd.DataFrame({"ipa": [*PENULTIMATE, "taˈmuː"], "count": [1e6] * 5 + [1]})
    database.run("edpl", data=words, name="rare", max_iterations=1000, runs=3)
    answer, runs = database.why(experiment="rare"), database.sql("FROM data_runs WHERE experiment = 'rare'")
    assert runs.accuracy.min() > 0.99
    assert "seldom heard" in told(answer)
    chances = [
        sum(
            math.prod(p if spec >> bit & 1 else 1 - p for bit, p in enumerate(grammar))
            for spec in range(2048)
            if literal.stress("CV.CVV", spec) == "01"
        )
        for grammar in runs[~runs.converged.astype(bool)].filter(regex="^p_").values
    ]
    (row,) = answer["words"].to_dict("records")
    assert (row["word"], row["exception"]) == ("CV.CVV", False)
    assert row["chance"] == pytest.approx(sum(chances) / len(chances), abs=1e-3)


def test_a_report_takes_lists_and_systems_together(database):
    database.run("ideal", data=pd.DataFrame({"ipa": PENULTIMATE}), name="listed", runs=1)
    database.run("ideal", system=4, runs=1)
    assert {"success", "word_lists"} <= set(database.report(["ideal", "listed"]))
    assert "listed" in " ".join(database.report().notes)
    with pytest.raises(StresstypError, match="system is required"):
        database.why(experiment="ideal")


@pytest.mark.parametrize(("theory", "learner"), [("hayes", "ideal"), ("gordon", "ideal"), ("tesar-smolensky", "ideal")])
def test_every_theory_learns_a_list_and_its_frequencies(built, theory, learner, tmp_path):
    database = Database(shutil.copy(built(theory), tmp_path / "other.db"))
    words = pd.DataFrame({"ipa": [*PENULTIMATE, "ˈkan", "kaːˈtamu"]})
    assert database.run(learner, data=words, name="mine", runs=2).converged.sum() == 2
    assert "2 of 2 runs ended in one of them" in told(database.why(experiment="mine"))
    assert database.report()["word_lists"].best_accuracy[0] == 1
    assert database.run(learner, frequencies=words, system=1, runs=1).converged[0] == 1
