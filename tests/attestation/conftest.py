import pytest

from attestation.support import shared
from stresstyp.attestation.sources import read_source
from stresstyp_db.store import Store


@pytest.fixture(scope="session")
def heinz():
    return read_source(shared("heinz2007"))


@pytest.fixture
def store(fresh_db):
    with Store(fresh_db) as store:
        yield store
