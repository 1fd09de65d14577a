"""The typology: written once by `build`."""

from sqlalchemy import CheckConstraint, Column, ForeignKey, Index, Integer, Table, Text
from sqlalchemy.orm import Mapped, mapped_column
from sqlalchemy.schema import SchemaItem

from stresstyp.theories.dresher_kaye.parameters import PARAMETERS
from stresstyp_db.schema.base import CLUSTERED, Base


def _settings(nullable: bool) -> list[SchemaItem]:
    columns = [Column(name, Text, nullable=nullable) for name, _, _ in PARAMETERS]
    return [*columns, *(CheckConstraint(f"{name} IN {values}") for name, values, _ in PARAMETERS)]


class System(Base):
    __tablename__ = "systems"
    __table_args__ = (
        CheckConstraint("p_volume >= 1"),
        CheckConstraint("type IN ('A', 'B', 'C', 'D')"),
        CheckConstraint("edge_class IN ('1-in', '2-in')"),
        CheckConstraint("(edge_class IS NULL) = (type IN ('A', 'B'))"),
        CLUSTERED,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    p_volume: Mapped[int]
    type: Mapped[str]
    edge_class: Mapped[str | None]
    description: Mapped[str] = mapped_column(unique=True)
    mirror_id: Mapped[int]
    lowest_specification_id: Mapped[int]


class Specification(Base):
    __table__ = Table(
        "specifications",
        Base.metadata,
        Column("id", Integer, primary_key=True),
        Column("system_id", ForeignKey("systems.id"), nullable=False, index=True),
        *_settings(nullable=False),
        sqlite_with_rowid=False,
    )


class Analysis(Base):
    __table__ = Table(
        "analyses",
        Base.metadata,
        Column("system_id", ForeignKey("systems.id"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("specifications", Integer, nullable=False),
        *_settings(nullable=True),
        sqlite_with_rowid=False,
    )


class Distance(Base):
    __tablename__ = "distances"
    __table_args__ = (CLUSTERED,)

    system_id: Mapped[int] = mapped_column(ForeignKey("systems.id"), primary_key=True)
    other_id: Mapped[int] = mapped_column(ForeignKey("systems.id"), primary_key=True)
    words: Mapped[int]


class Word(Base):
    __tablename__ = "words"
    __table_args__ = (CLUSTERED,)

    id: Mapped[int] = mapped_column(primary_key=True)
    form: Mapped[str] = mapped_column(unique=True)
    length: Mapped[int]


class Example(Base):
    __tablename__ = "examples"
    __table_args__ = (CLUSTERED,)

    system_id: Mapped[int] = mapped_column(ForeignKey("systems.id"), primary_key=True)
    word_id: Mapped[int] = mapped_column(ForeignKey("words.id"), primary_key=True)


class WordWeights(Base):
    __tablename__ = "word_weights"
    __table_args__ = (Index("ix_word_weights_weights", "weights", "qs", "cvc"), CLUSTERED)

    qs: Mapped[str] = mapped_column(primary_key=True)
    cvc: Mapped[str] = mapped_column(primary_key=True)
    word_id: Mapped[int] = mapped_column(ForeignKey("words.id"), primary_key=True)
    weights: Mapped[str]


class Parse(Base):
    """A parse depends only on a word's weights, so these rows carry all of the `outputs` view."""

    __tablename__ = "parses"
    __table_args__ = (CLUSTERED,)

    specification_id: Mapped[int] = mapped_column(ForeignKey("specifications.id"), primary_key=True)
    weights: Mapped[str] = mapped_column(primary_key=True)
    stress: Mapped[str]
    parse: Mapped[str]
