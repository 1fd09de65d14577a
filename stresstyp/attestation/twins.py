"""Twins: systems that differ only in how they treat CVC, which most sources do not record."""

from stresstyp.typology.systems import Typology


def heavy_syllable(words: tuple[str, ...]) -> str | None:
    """The syllable that stands for a source's heavy ones. None if the theory's words are all light."""
    return next((syllable for syllable in ("CVV", "CVC") if any(syllable in word for word in words)), None)


def plain_columns(typology: Typology) -> list[int]:
    """The words whose every syllable is surely light or surely heavy."""
    words = typology.outputs.words
    unsure = heavy_syllable(words) == "CVV"
    return [column for column, word in enumerate(words) if not (unsure and "CVC" in word)]


def first_twins(typology: Typology) -> dict[int, int]:
    """For each system, the lowest that stresses all plain words as it does."""
    first: dict[bytes, int] = {}
    rows = typology.outputs.codes[:, plain_columns(typology)]
    return {system: first.setdefault(row.tobytes(), system) for system, row in enumerate(rows, 1)}
