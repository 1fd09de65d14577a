import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from database.support import all_runs, assert_sound, released_database, rows
from stresstyp import StresstypError
from stresstyp_db import Database
from stresstyp_db.writing import contents, transfer

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
QUICK = {"system": [1, 2], "runs": 3}


@pytest.fixture(scope="module")
def coauthors(built_path, tmp_path_factory):
    """Each has a pilot, a source named notes and OT runs, and they share one experiment under two names."""
    folder = tmp_path_factory.mktemp("coauthors")
    made = []
    for seed, name in enumerate(("mine", "theirs"), 1):
        db = Database(shutil.copy(built_path, folder / f"{name}.db"))
        db.run("random", name="pilot", seed=seed, **QUICK)
        db.run("random", name=f"{name}-baseline", system=[1, seed + 1], runs=2 + seed)
        (folder / "notes.csv").write_text(f"language,system\nLanguage {name},{seed}\n")
        db.attest_import(folder / "notes.csv")
        if name == "theirs":
            db.run("random", data=EXAMPLES / "words.tsv", name="heard", runs=2)
            db.attest_import(EXAMPLES / "acceptors/languages.csv", source="acceptors")
            db.ot_learn(EXAMPLES / "pater.txt", model="maxent")
        db.ot_learn("example:r-dropping", model="maxent")
        made.append(db.path)
    return made


@pytest.fixture
def mine(coauthors, tmp_path):
    return Database(shutil.copy(coauthors[0], tmp_path))


@pytest.fixture
def theirs(coauthors, tmp_path):
    (tmp_path / "theirs").mkdir()
    return Path(shutil.copy(coauthors[1], tmp_path / "theirs"))


def files(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def runs(path, name):
    return [run[1:] for run in all_runs(path) if run[0] == name]


def test_every_table_is_known_to_merge_and_the_supplement(built_path, built):
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    assert {name for path in (built_path, built("gordon")) for (name,) in rows(path, query)} == contents.TABLES
    # A table that belongs to users' work must not be listed as the theory's.
    for table in contents.TABLES - set(contents.BOOKKEEPING):
        owners = {row[2] for row in rows(built_path, f"PRAGMA foreign_key_list({table})")} & contents.OWNED.keys()
        assert table in contents.OWNED or owners == {o for o, owned in contents.OWNED.items() if table in owned}


@pytest.mark.parametrize("many_runs", [1, 10**6])
def test_all_is_matched_by_contents_and_not_by_name(many_runs, mine, theirs, monkeypatch):
    monkeypatch.setattr(transfer, "MANY_RUNS", many_runs)
    triggers = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY 1"
    pilot, baseline, guards = runs(mine.path, "pilot"), runs(mine.path, "mine-baseline"), rows(mine.path, triggers)
    counted = "SELECT (SELECT count(*) FROM runs), sum(runs) FROM results"
    assert mine.sql(counted).iloc[0].tolist() == [12, 12]
    before = files(theirs.parent)

    merged = mine.merge(theirs)
    assert merged.values.tolist() == [
        ["experiment", "pilot", "pilot-2", 6, 0],
        ["experiment", "theirs-baseline", "mine-baseline", 5, 3],
        ["experiment", "heard", "heard", 2, 0],
        ["source", "acceptors", "acceptors", 2, 0],
        ["source", "notes", "notes-2", 1, 0],
        ["tableaux", "pater.txt", "dataset 2", 1, 0],
        ["tableaux", "example:r-dropping", "dataset 1", 0, 1],
    ]
    assert "theirs is stored as pilot-2" in merged.attrs["notes"][0]
    assert runs(mine.path, "pilot") == pilot != runs(mine.path, "pilot-2") == runs(theirs, "pilot")
    assert set(runs(mine.path, "mine-baseline")) == {*baseline, *runs(theirs, "theirs-baseline")}
    assert rows(mine.path, "SELECT source FROM attestations WHERE language = 'Language theirs'") == [("notes-2",)]
    values = "SELECT constraint_name, value FROM ot_rankings JOIN ot_runs ON id = run_id WHERE dataset_id = ?"
    assert rows(mine.path, values, 2) == rows(theirs, values, 1) != []
    assert mine.sql(counted).iloc[0].tolist() == [23, 23]
    assert rows(mine.path, triggers) == guards
    assert_sound(mine.path)

    once = mine.path.read_bytes()
    assert mine.merge(theirs).added.sum() == mine.merge(mine.path).added.sum() == 0
    assert mine.path.read_bytes() == once
    assert files(theirs.parent) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE runs SET iterations = iterations + 1 WHERE repeat = 2", "Run 2 of mine-baseline on system 1"),
        ("UPDATE runs SET final_system_id = 9", "one outcome here and another there"),
        ("UPDATE ot_rankings SET value = value + 1", "two outcomes"),
        ("UPDATE theory SET digest = 'x'", "another version of the theory"),
        ("UPDATE alembic_version SET version_num = '9999'", "newer stresstyp"),
    ],
)
def test_a_refusal_changes_nothing(change, message, mine, theirs):
    rows(theirs, change)
    before = mine.path.read_bytes()
    with pytest.raises(StresstypError, match=message):
        mine.merge(theirs)
    assert mine.path.read_bytes() == before
    assert not list(mine.path.parent.glob(".*"))


def test_what_is_no_database_of_this_theory(mine, theirs, built, cli, tmp_path):
    (tmp_path / "empty.db").touch()
    (tmp_path / "cut.db").write_bytes(theirs.read_bytes()[:200_000])
    for other, message in {
        built("gordon"): "the theory gordon, not dresher-kaye",
        EXAMPLES / "words.tsv": "words.tsv is not a stresstyp database",
        tmp_path / "empty.db": "is empty",
        tmp_path / "cut.db": "cut.db is damaged",
        tmp_path / "none.db": "no database at",
        tmp_path: "no database at",
    }.items():
        assert message in cli("merge", other, "--db", mine.path).err
    assert "stresstyp build" in cli("merge", theirs, "--db", tmp_path / "new.db").err
    assert not list(tmp_path.glob("n*.db*"))


def test_an_older_schema_is_merged_and_left_as_it_was(fresh_db, tmp_path):
    (tmp_path / "old").mkdir()
    old = released_database(tmp_path / "old" / "old.db")
    before = files(old.parent)
    Database(fresh_db).merge(old)
    assert files(old.parent) == before
    for query in (
        "SELECT experiment, system_id, repeat, converged, iterations FROM runs ORDER BY 1, 2, 3",
        "SELECT count(*) FROM data_runs",
        "SELECT constraint_name, value FROM ot_rankings ORDER BY 1, 2",
        "SELECT name FROM sources WHERE path IS NOT NULL",
    ):
        assert rows(fresh_db, query) == rows(old, query)
    assert Database(fresh_db).merge(old).added.sum() == 0
    assert_sound(fresh_db)


def test_commits_still_in_the_others_log_are_merged(mine, theirs):
    with closing(sqlite3.connect(theirs)) as holder:
        holder.execute("SELECT * FROM systems").fetchall()
        Database(theirs).run("random", name="late", seed=9, **QUICK)
        before = theirs.read_bytes()
        mine.merge(theirs)
        assert theirs.read_bytes() == before
    assert len(runs(mine.path, "late")) == 6
