"""Languages and the systems that they attest."""

from sqlalchemy import CheckConstraint, ForeignKey, PrimaryKeyConstraint
from sqlalchemy.orm import Mapped

from stresstyp_db.schema.base import Base, column, key
from stresstyp_db.schema.typology import SystemRow


class Source(Base):
    """Where attestations come from."""

    __tablename__ = "sources"

    name: Mapped[str] = key("The source's name")
    citation: Mapped[str | None] = column("Whom to credit")
    licence: Mapped[str | None] = column("The licence that the source states")
    kind: Mapped[str] = column("annotations, acceptors or wals")
    path: Mapped[str | None] = column("The file that was imported; null for a source that comes with the program")


class Attestation(Base):
    """Languages and the systems that fit them."""

    __tablename__ = "attestations"
    __table_args__ = (
        PrimaryKeyConstraint("source", "language", "system_id"),
        CheckConstraint("match IN ('exact', 'weight-unspecified', 'compatible')"),
    )

    system_id: Mapped[int] = column("The system", ForeignKey(SystemRow.id), index=True)
    language: Mapped[str] = column("The language's name in the source")
    source: Mapped[str] = column("The source's name", ForeignKey(Source.name, ondelete="CASCADE"))
    match: Mapped[str] = column("exact or weight-unspecified, which make a system attested, or compatible")
    note: Mapped[str | None] = column("Anything else worth knowing")
    citation: Mapped[str | None] = column("The source's references for this language")


class Gap(Base):
    """Languages that no system fits."""

    __tablename__ = "gaps"

    source: Mapped[str] = key("The source's name", ForeignKey(Source.name, ondelete="CASCADE"))
    # A source may list one name twice, with different patterns.
    number: Mapped[int] = key("The language's place among the source's gaps")
    language: Mapped[str] = column("The language's name in the source")
    nearest_system_id: Mapped[int | None] = column(
        "The system that errs least; null for WALS, which gives no words", ForeignKey(SystemRow.id)
    )
    word: Mapped[str | None] = column(
        "A shortest word on which that system errs; in the source's weights (W0.W2) if it has more than two"
    )
    language_stress: Mapped[str | None] = column("The source's stress for the word: 1 main, 2 secondary, 0 none")
    system_stress: Mapped[str | None] = column("The nearest system's stress for the word")
    note: Mapped[str | None] = column("Why no system fits, and anything else worth knowing")
    citation: Mapped[str | None] = column("The source's references for this language")
