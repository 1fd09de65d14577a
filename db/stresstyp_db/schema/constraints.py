"""What `build` adds for a theory of constraints. In a theory of parameters these are empty."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from stresstyp_db.schema.base import CLUSTERED, Base, View, column, key
from stresstyp_db.schema.typology import STRESS, SystemRow, WordRow

PARSE = "The stress with its (feet)"


class ConstraintRow(Base):
    """The theory's constraints."""

    __tablename__ = "constraints"
    __table_args__ = (CLUSTERED,)

    id: Mapped[int] = key("From 1, in the theory's order")
    name: Mapped[str] = column("Its name", unique=True)
    meaning: Mapped[str] = column("What it counts, if the theory says")


class TableauRow(Base):
    """A candidate of a word. The views `candidates` and `violations` unpack it."""

    __tablename__ = "tableau_rows"
    __table_args__ = (CLUSTERED,)

    word_id: Mapped[int] = mapped_column(ForeignKey(WordRow.id), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    stress: Mapped[str]
    parse: Mapped[str]
    feet: Mapped[str]
    """JSON: the feet and the extrametrical syllable."""
    marks: Mapped[str]
    """A character for each constraint, whose code point is that of 0 plus the violations."""
    contender: Mapped[bool]


class Domination(Base):
    """The dominations that a system needs: each holds in every ranking that gives it. Together they may not suffice."""

    __tablename__ = "dominations"
    __table_args__ = (CLUSTERED,)

    system_id: Mapped[int] = key("The system", ForeignKey(SystemRow.id))
    higher: Mapped[str] = key("The constraint that dominates")
    lower: Mapped[str] = key("The constraint that is dominated")
    direct: Mapped[bool] = column("1 for a line of the Hasse diagram, 0 if it follows from those")


class BenchmarkLanguage(Base):
    """Tesar & Smolensky's (2000) 124 test languages. Only the theory tesar-smolensky has rows here."""

    __tablename__ = "benchmark"
    __table_args__ = (CLUSTERED,)

    language: Mapped[int] = key("Its number in Brandon Prickett's Hidden-Structure-MaxEnt")
    system_id: Mapped[int] = column("The system that it is", ForeignKey(SystemRow.id))


VIEWS = (
    View(
        "candidates",
        "Each word's candidates",
        {
            "word": "The word's form",
            "stress": STRESS,
            "parse": PARSE,
            "contender": "1 if some ranking of the theory makes it optimal, else 0",
        },
    ),
    View(
        "violations",
        "The cells of each word's tableau",
        {
            "word": "The word's form",
            "parse": PARSE,
            "constraint_name": "The constraint",
            "violations": "How many times the candidate violates it, which may be 0",
        },
    ),
)
