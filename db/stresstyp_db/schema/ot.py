"""Optimality Theory: which systems have an analysis, and runs of the GLA on users' tableaux."""

from sqlalchemy import CheckConstraint, ForeignKey
from sqlalchemy.orm import Mapped

from stresstyp_db.schema.base import Base, column, key
from stresstyp_db.schema.typology import SystemRow


class OtAnalysis(Base):
    """Whether Tesar & Smolensky's 12 constraints can give each system's stress on their 62 words."""

    __tablename__ = "ot_analyses"
    __table_args__ = (CheckConstraint("representable = (ranking IS NOT NULL)"),)

    system_id: Mapped[int] = key("The system", ForeignKey(SystemRow.id))
    representable: Mapped[bool] = column(
        "Whether some total ranking makes every optimal candidate's stress the system's"
    )
    ranking: Mapped[str | None] = column("One such ranking, highest first, joined by >>; null if there is none")


class OtDataset(Base):
    """The sets of tableaux that ot learn has been given."""

    __tablename__ = "ot_datasets"

    id: Mapped[int] = key("The dataset")
    source: Mapped[str] = column("The file that it was first read from")
    digest: Mapped[str] = column("A fingerprint of its contents, so that it is stored once", unique=True)


class OtCandidate(Base):
    """The candidates in those tableaux."""

    __tablename__ = "ot_candidates"

    dataset_id: Mapped[int] = key("The dataset", ForeignKey(OtDataset.id, ondelete="CASCADE"))
    input: Mapped[str] = key("The input")
    candidate: Mapped[str] = key("The candidate")
    frequency: Mapped[float] = column("Its frequency, as in the file")


class OtViolation(Base):
    """The cells of those tableaux, leaving out those with no violation."""

    __tablename__ = "ot_violations"

    dataset_id: Mapped[int] = key("The dataset", ForeignKey(OtDataset.id, ondelete="CASCADE"))
    input: Mapped[str] = key("The input")
    candidate: Mapped[str] = key("The candidate")
    constraint_name: Mapped[str] = key("The constraint")
    violations: Mapped[int] = column("How many times the candidate violates it")


class OtRun(Base):
    """Runs of ot learn."""

    __tablename__ = "ot_runs"

    id: Mapped[int] = key("The run")
    dataset_id: Mapped[int] = column("The tableaux that it learned from", ForeignKey(OtDataset.id, ondelete="CASCADE"))
    rule: Mapped[str] = column("The update rule: symmetric or calibrated")
    steps: Mapped[int] = column("Data heard")
    plasticity: Mapped[float] = column("The plasticity at the first step")
    final_plasticity: Mapped[float] = column("The plasticity at the last step")
    noise: Mapped[float] = column("The standard deviation of the evaluation noise")
    seed: Mapped[int] = column("The seed")
    repeat: Mapped[int] = column("Its number among the runs with these settings, from 1")
    status: Mapped[str] = column("settled, drifting, unfinished, misfit, or diverged, which is no grammar at all")
    mismatch: Mapped[float] = column("The share of tokens by which the generated frequencies miss the observed")
    version: Mapped[str] = column("The version of stresstyp that made it")
    digest: Mapped[str] = column(
        "A fingerprint of its tableaux, settings and repeat, so that it is stored once", unique=True
    )


class OtRanking(Base):
    """Ranking values at the end of each run of ot learn; check the run's status before using them."""

    __tablename__ = "ot_rankings"

    run_id: Mapped[int] = key("The run", ForeignKey(OtRun.id, ondelete="CASCADE"))
    constraint_name: Mapped[str] = key("The constraint")
    initial: Mapped[float] = column("Its value at the start")
    value: Mapped[float] = column("Its value at the end")
    drifting: Mapped[bool] = column("Whether it keeps moving one way if learning goes on")


class OtFrequency(Base):
    """What each run of ot learn generates."""

    __tablename__ = "ot_frequencies"

    run_id: Mapped[int] = key("The run", ForeignKey(OtRun.id, ondelete="CASCADE"))
    input: Mapped[str] = key("The input")
    candidate: Mapped[str] = key("The candidate")
    observed: Mapped[float | None] = column("Its share of the input's tokens; null if the input has none")
    generated: Mapped[float] = column("Its share of the grammar's outputs for the input")
