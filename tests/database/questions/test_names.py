import pytest

from stresstyp import StresstypError
from stresstyp_db import Database


@pytest.fixture
def db(fresh_db, tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text("language,system\nK’iche’,1\nǃXóõ,2\nŁemko,3\nZarí,4\nZari,5\nQóm,6\nQòm,7\n", "utf-8")
    db = Database(fresh_db)
    db.attest_import(file)
    return db


def test_a_name_is_found_as_it_is_typed(db):
    typed = {"K'iche'": 1, "kiche": 1, "!Xoo": 2, "xoo": 2, "lemko": 3, "ŁEMKO": 3}
    for name, system in typed.items():
        assert list(db.languages(name, source="mine").system_id) == [system]
        assert list(db.systems(language=name).id) == list(db.show(name)["system"].id) == [system]


def test_accents_that_tell_names_apart_are_kept(db):
    assert [list(db.systems(language=name).id) for name in ("zarí", "zari")] == [[4], [5]]
    with pytest.raises(StresstypError, match=r"Did you mean 'Q.m' or 'Q.m'"):
        db.systems(language="Qom")


def test_ids_may_be_listed_with_commas(db):
    assert list(db.systems(system="65, 33,spec:0").id) == [1, 33, 65]
