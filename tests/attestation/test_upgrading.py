"""Sources that were imported under schema 0003 come through whole, and nothing is counted twice."""

from database.support import assert_sound, released_database, rows
from stresstyp_db import Database

TWINS = "The source does not say whether CVC is heavy."
# As the release stored an import of three of Heinz's entries and two others, and of WALS.
IMPORTED = {
    "sources": [("heinz2007", None, None, "acceptors", "languages.csv"), ("wals", None, None, "wals", "wals.json")],
    "attestations": [
        (1, "Latvian", "heinz2007", "exact", None, "Acceptor 002_Afrikaans.fsa"),
        (1, "Macedonian", "heinz2007", "exact", None, "Acceptor mine.fsa"),
        *((system, "Ossetic", "heinz2007", "weight-unspecified", TWINS, None) for system in (16, 26)),
        *((system, "Vague", "wals", "compatible", "14A initial.", None) for system in (1, 107)),
    ],
    "gaps": [
        ("heinz2007", 1, "Sorbian", 107, "CV.CV.CV.CV.CV", "10020", "10200", "No system fits.", None),
        ("heinz2007", 2, "Garawa", 1, "CV.CV.CV", "102", "100", "No system fits.", None),
    ],
}


def test_imports_keep_their_rows_and_stand_in_for_the_bundled_entries(tmp_path, built_path):
    path = released_database(tmp_path / "stresstyp.db")
    for table, imported in IMPORTED.items():
        for row in imported:
            rows(path, f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
    db = Database(path)
    assert db.attest_list().source.tolist() == ["heinz2007", "heinz2007-bundled", "nazarov-jarosz2021", "notes", "wals"]
    assert_sound(path)
    assert rows(path, "SELECT * FROM gaps WHERE source = 'heinz2007'") == IMPORTED["gaps"]
    kept = rows(path, "SELECT * FROM attestations WHERE source IN ('heinz2007', 'wals')")
    assert {(*row[:3], *row[4:6]) for row in kept} == {(*row[:3], *row[4:]) for row in IMPORTED["attestations"]}
    assert {row[0]: row[3] for row in kept if row[6]} == {16: "exact", 26: "compatible"}
    standing_in = rows(path, "SELECT language, family FROM entries WHERE stands_for IS NOT NULL ORDER BY 1")
    assert standing_in == [(name, "Indo-European") for name in ("Latvian", "Ossetic", "Sorbian")]
    assert rows(path, "SELECT count(*) FROM entries WHERE source = 'heinz2007-bundled'") == [(422 - 3,)]
    found = db.theories()
    assert found["coverage"].equals(Database(built_path).theories("dresher-kaye")["coverage"])
    assert "2 entries with no stored pattern" in found.notes[0]
    assert db.theories(source="wals")["patterns"].pattern.tolist() == ["14A initial"]


def test_examples_that_were_removed_stay_away_until_build(tmp_path):
    path = released_database(tmp_path / "stresstyp.db")
    for table, column in {"attestations": "source", "gaps": "source", "sources": "name"}.items():
        rows(path, f"DELETE FROM {table} WHERE {column} = 'heinz2007-examples'")
    db = Database(path)
    assert db.languages("Macedonian").empty
    db.build()
    assert db.languages("Macedonian").source.tolist() == ["heinz2007"]
