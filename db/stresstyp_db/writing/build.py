"""`build`: create the database, or add what it lacks."""

from stresstyp_db.answers import Table
from stresstyp_db.declarations import question
from stresstyp_db.store import Store


@question
def build(store: Store) -> Table:
    """Create the database and fill it with the typology.

    It is all or nothing, and running it again never touches stored runs.
    """
    from stresstyp_db.writing.building import complete

    with store.writing(create=True) as connection:
        complete(connection, restore_sources=True)
    counts = ((name, store.value(f"SELECT count(*) FROM {name}")) for name in ("specifications", "words", "systems"))
    return Table(("relation", "rows"), counts, [f"{store.path} is ready."])
