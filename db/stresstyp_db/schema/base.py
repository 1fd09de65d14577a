"""What all models share."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from sqlalchemy import Connection, Float, Text, bindparam, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

CLUSTERED = {"sqlite_with_rowid": False}


class Base(DeclarativeBase):
    type_annotation_map: ClassVar = {str: Text, float: Float}

    @classmethod
    def is_empty(cls, connection: Connection) -> bool:
        return connection.execute(select(cls.__table__).limit(1)).first() is None

    @classmethod
    def insert_rows(
        cls,
        connection: Connection,
        rows: Iterable[Sequence[object]],
        columns: Iterable[str] | None = None,
        skip_existing: bool = False,
    ) -> None:
        """Insert tuples in the order of `columns`, by default the table's, without making objects of them."""
        names = list(columns or cls.__table__.columns.keys())
        statement = insert(cls).values({name: bindparam(name) for name in names})
        compiled = (statement.on_conflict_do_nothing() if skip_existing else statement).compile(connection)
        order = [names.index(name) for name in compiled.positiontup or ()]
        values: list[Any] = list(map(tuple, rows))
        if order != sorted(order):
            values = [tuple(row[index] for index in order) for row in values]
        if values:
            connection.exec_driver_sql(str(compiled), values)


class Stamp(Base):
    """A random number that triggers renew whenever a table, or a part of `runs`, changes."""

    __tablename__ = "stamps"
    __table_args__ = (CLUSTERED,)

    relation: Mapped[str] = mapped_column(primary_key=True)
    experiment: Mapped[str] = mapped_column(primary_key=True)
    block: Mapped[int] = mapped_column(primary_key=True)
    stamp: Mapped[int]
