"""An annotation that names one of a language's twins settles which of them it has."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from stresstyp.attestation.names import SAME_LANGUAGE, language_key, names_of
from stresstyp.attestation.records import COMPATIBLE, EXACT


class Listed(NamedTuple):
    source: str
    language: str
    system: int


def settle(
    open_twins: Iterable[Listed], annotations: Iterable[Listed], first_twins: Mapping[int, int]
) -> dict[Listed, tuple[str, str]]:
    """The new match of each weight-unspecified attestation that is settled, and the source that settles it.

    An annotation speaks for the language of its name and that language's varieties.
    """
    chosen: dict[tuple[str, int], list[Listed]] = defaultdict(list)
    for annotation in annotations:
        key = language_key(annotation.language)
        for name in {key, SAME_LANGUAGE.get(key, key)}:
            chosen[name, first_twins[annotation.system]].append(annotation)
    settled = {}
    for twin in open_twins:
        if own := [
            each for name in names_of(twin.language) for each in chosen.get((name, first_twins[twin.system]), ())
        ]:
            agreeing = [each for each in own if each.system == twin.system]
            settled[twin] = EXACT if agreeing else COMPATIBLE, min(agreeing or own).source
    return settled
