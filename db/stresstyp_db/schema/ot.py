"""Optimality Theory: which systems have an analysis, and runs of the GLA on users' tableaux."""

from sqlalchemy import CheckConstraint, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from stresstyp_db.schema.base import Base
from stresstyp_db.schema.typology import System


class OtAnalysis(Base):
    __tablename__ = "ot_analyses"
    __table_args__ = (CheckConstraint("representable = (ranking IS NOT NULL)"),)

    system_id: Mapped[int] = mapped_column(ForeignKey(System.id), primary_key=True)
    representable: Mapped[bool]
    ranking: Mapped[str | None]


class OtDataset(Base):
    __tablename__ = "ot_datasets"

    id: Mapped[int] = mapped_column(primary_key=True)
    source: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)


class OtCandidate(Base):
    __tablename__ = "ot_candidates"

    dataset_id: Mapped[int] = mapped_column(ForeignKey(OtDataset.id, ondelete="CASCADE"), primary_key=True)
    input: Mapped[str] = mapped_column(primary_key=True)
    candidate: Mapped[str] = mapped_column(primary_key=True)
    frequency: Mapped[float]


class OtViolation(Base):
    __tablename__ = "ot_violations"

    dataset_id: Mapped[int] = mapped_column(ForeignKey(OtDataset.id, ondelete="CASCADE"), primary_key=True)
    input: Mapped[str] = mapped_column(primary_key=True)
    candidate: Mapped[str] = mapped_column(primary_key=True)
    constraint_name: Mapped[str] = mapped_column(primary_key=True)
    violations: Mapped[int]


class OtRun(Base):
    __tablename__ = "ot_runs"

    id: Mapped[int] = mapped_column(primary_key=True)
    dataset_id: Mapped[int] = mapped_column(ForeignKey(OtDataset.id, ondelete="CASCADE"))
    rule: Mapped[str]
    steps: Mapped[int]
    plasticity: Mapped[float]
    final_plasticity: Mapped[float]
    noise: Mapped[float]
    seed: Mapped[int]
    repeat: Mapped[int]
    status: Mapped[str]
    mismatch: Mapped[float]
    version: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)


class OtRanking(Base):
    __tablename__ = "ot_rankings"

    run_id: Mapped[int] = mapped_column(ForeignKey(OtRun.id, ondelete="CASCADE"), primary_key=True)
    constraint_name: Mapped[str] = mapped_column(primary_key=True)
    initial: Mapped[float]
    value: Mapped[float]
    drifting: Mapped[bool]


class OtFrequency(Base):
    __tablename__ = "ot_frequencies"

    run_id: Mapped[int] = mapped_column(ForeignKey(OtRun.id, ondelete="CASCADE"), primary_key=True)
    input: Mapped[str] = mapped_column(primary_key=True)
    candidate: Mapped[str] = mapped_column(primary_key=True)
    observed: Mapped[float | None]
    generated: Mapped[float]
