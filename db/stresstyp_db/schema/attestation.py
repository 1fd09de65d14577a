"""Languages and the systems that they attest."""

from sqlalchemy import CheckConstraint, ForeignKey, PrimaryKeyConstraint
from sqlalchemy.orm import Mapped, mapped_column

from stresstyp_db.schema.base import Base
from stresstyp_db.schema.typology import System


class Source(Base):
    __tablename__ = "sources"

    name: Mapped[str] = mapped_column(primary_key=True)
    citation: Mapped[str | None]
    licence: Mapped[str | None]
    kind: Mapped[str]
    path: Mapped[str | None]


class Attestation(Base):
    __tablename__ = "attestations"
    __table_args__ = (
        PrimaryKeyConstraint("source", "language", "system_id"),
        CheckConstraint("match IN ('exact', 'weight-unspecified', 'compatible')"),
    )

    system_id: Mapped[int] = mapped_column(ForeignKey(System.id), index=True)
    language: Mapped[str]
    source: Mapped[str] = mapped_column(ForeignKey(Source.name, ondelete="CASCADE"))
    match: Mapped[str]
    note: Mapped[str | None]
    citation: Mapped[str | None]


class Gap(Base):
    """A language that no system fits."""

    __tablename__ = "gaps"

    source: Mapped[str] = mapped_column(ForeignKey(Source.name, ondelete="CASCADE"), primary_key=True)
    # A source may list one name twice, with different patterns.
    number: Mapped[int] = mapped_column(primary_key=True)
    language: Mapped[str]
    nearest_system_id: Mapped[int | None] = mapped_column(ForeignKey(System.id))
    word: Mapped[str | None]
    language_stress: Mapped[str | None]
    system_stress: Mapped[str | None]
    note: Mapped[str | None]
    citation: Mapped[str | None]
