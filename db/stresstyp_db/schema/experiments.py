"""What learners write back."""

from sqlalchemy import CheckConstraint, Column, Float, ForeignKey, Integer, Table, Text
from sqlalchemy.orm import Mapped, mapped_column
from sqlalchemy.schema import SchemaItem

from stresstyp.theories.dresher_kaye.parameters import NAMES
from stresstyp_db.schema.base import CLUSTERED, Base
from stresstyp_db.schema.typology import Specification, System


class Experiment(Base):
    __tablename__ = "experiments"
    __table_args__ = (CheckConstraint("input IN ('uniform', 'weights', 'frequencies', 'data')"),)

    name: Mapped[str] = mapped_column(primary_key=True)
    learner: Mapped[str]
    seed: Mapped[int]
    rate: Mapped[float | None]
    samples: Mapped[int | None]
    batch: Mapped[int | None]
    max_iterations: Mapped[int]
    noise: Mapped[float]
    syllable_weights: Mapped[str | None]
    length_weights: Mapped[str | None]
    input: Mapped[str]
    version: Mapped[str]
    definition: Mapped[str]


def _runs_table(name: str, keys: list[SchemaItem], last: SchemaItem) -> Table:
    return Table(
        name,
        Base.metadata,
        Column("experiment", ForeignKey(Experiment.name, ondelete="CASCADE"), primary_key=True),
        *keys,
        Column("repeat", Integer, primary_key=True),
        Column("converged", Integer, nullable=False),
        Column("iterations", Integer, nullable=False),
        Column("final_system_id", ForeignKey(System.id)),
        Column("final_probability", Float),
        Column("final_specification_id", ForeignKey(Specification.__table__.c.id)),
        *(Column(f"p_{parameter}", Float) for parameter in NAMES),
        last,
        CheckConstraint("repeat >= 1 AND converged IN (0, 1) AND iterations >= 1"),
        sqlite_with_rowid=False,
    )


class Run(Base):
    __table__ = _runs_table(
        "runs", [Column("system_id", ForeignKey(System.id), primary_key=True)], Column("ranking", Text)
    )


class DataRun(Base):
    """A run on a user's word list, kept apart from the typology's."""

    __table__ = _runs_table("data_runs", [], Column("accuracy", Float, nullable=False))


class Tally(Base):
    """Runs counted by outcome. Triggers on `runs` keep it true, so no summary has to read the runs."""

    __tablename__ = "tallies"
    __table_args__ = (CLUSTERED,)

    experiment: Mapped[str] = mapped_column(primary_key=True)
    system_id: Mapped[int] = mapped_column(primary_key=True)
    converged: Mapped[int] = mapped_column(primary_key=True)
    iterations: Mapped[int] = mapped_column(primary_key=True)
    runs: Mapped[int]
    learned: Mapped[int] = mapped_column(server_default="0")


class Unfinished(Base):
    """The systems that a command chose by the results of an experiment that it has not finished extending."""

    __tablename__ = "unfinished"

    experiment: Mapped[str] = mapped_column(ForeignKey(Experiment.name, ondelete="CASCADE"), primary_key=True)
    command: Mapped[str] = mapped_column(primary_key=True)
    system_ids: Mapped[str]


class Trap(Base):
    __tablename__ = "traps"
    __table_args__ = (CheckConstraint("success_probability BETWEEN 0 AND 1"), CLUSTERED)

    system_id: Mapped[int] = mapped_column(ForeignKey(System.id), primary_key=True)
    trapped_starts: Mapped[int]
    success_probability: Mapped[float]
