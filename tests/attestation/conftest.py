import pytest

from attestation.support import dresher_kaye, shared
from stresstyp.attestation.sources import read_source
from stresstyp_db.opening import open_store


@pytest.fixture(scope="session")
def heinz():
    return read_source(dresher_kaye(), shared("heinz2007"))


@pytest.fixture
def store(fresh_db):
    with open_store(fresh_db) as store:
        yield store
