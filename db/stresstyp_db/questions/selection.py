"""The filters that choose systems, shared by `systems` and `run`."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypedDict, TypeVar

from stresstyp.errors import StresstypError, did_you_mean
from stresstyp.theories.dresher_kaye.parameters import Settings, read_settings
from stresstyp_db.questions.lookup import (
    ATTESTING,
    Score,
    SystemName,
    coverage_notes,
    find_experiment,
    find_systems,
    scores,
    systems_of_language,
)
from stresstyp_db.store import Store

Item = TypeVar("Item")
OneOrMore: TypeAlias = Item | Sequence[Item] | None


class Filters(TypedDict, total=False):
    """Different filters must all hold. Several values are alternatives, except experiments and settings."""

    system: OneOrMore[SystemName]
    p_volume: OneOrMore[int | str]
    type: OneOrMore[str]
    edge_class: OneOrMore[str]
    settings: Settings | None
    fails: OneOrMore[str]
    never_learns: OneOrMore[str]
    always_learns: OneOrMore[str]
    attested: bool | None
    language: OneOrMore[str]
    compatible: bool


class Selection(NamedTuple):
    systems: list[int]
    scores: dict[str, dict[int, Score]]
    """For each experiment that was named."""
    notes: list[str]


def listed(value: object) -> list[Any]:
    """A OneOrMore as a list. Any iterable will do, such as a DataFrame's column."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def attested_systems(store: Store, compatible: bool = False) -> set[int]:
    query = f"SELECT DISTINCT system_id FROM attestations WHERE :compatible OR {ATTESTING}"
    return set(store.column(query, compatible=compatible))


def select(store: Store, filters: Filters, also_score: Sequence[str] = ()) -> Selection:
    for name in filters.keys() - Filters.__annotations__.keys():
        raise StresstypError(f"There is no option '{name}'.{did_you_mean(name, Filters.__annotations__)}")
    chosen = _by_properties(store, filters)
    compatible = filters.get("compatible", False)
    if (attested := filters.get("attested")) is not None:
        if attested not in (True, False):
            raise StresstypError(f"attested must be True or False, not {attested!r}.")
        chosen = (
            chosen & attested_systems(store, compatible) if attested else chosen - attested_systems(store, compatible)
        )
    # An empty list, such as the result of an earlier question, chooses nothing.
    if filters.get("system") is not None:
        chosen &= {system for name in listed(filters["system"]) for system in find_systems(store, name)}
    if filters.get("language") is not None:
        languages = listed(filters["language"])
        chosen &= {system for name in languages for system in systems_of_language(store, name, compatible)}

    fails, never, always = map(
        listed, (filters.get("fails"), filters.get("never_learns"), filters.get("always_learns"))
    )
    scored, notes = {}, []
    for name in dict.fromkeys([*fails, *never, *always, *also_score]):
        stored = find_experiment(store, name)
        scored[name] = scores(store, stored.name)
        notes += coverage_notes(store, stored, scored[name])
    for name in fails:
        chosen &= {system for system, score in scored[name].items() if score.learned < score.runs}
    for name in never:
        chosen &= {system for system, score in scored[name].items() if score.learned == 0}
    for name in always:
        chosen &= {system for system, score in scored[name].items() if score.learned == score.runs}
    return Selection(sorted(chosen), scored, notes)


def _by_properties(store: Store, filters: Filters) -> set[int]:
    volumes = [_volume_range(volume) for volume in _split(filters.get("p_volume"))]
    types = _choices("type", filters.get("type"), ("A", "B", "C", "D"))
    edges = _choices("edge class", filters.get("edge_class"), ("1-in", "2-in"))
    chosen = {
        system
        for system, volume, kind, edge in store.rows("SELECT id, p_volume, type, edge_class FROM systems")
        if (filters.get("p_volume") is None or any(low <= volume <= high for low, high in volumes))
        and (filters.get("type") is None or kind in types)
        and (filters.get("edge_class") is None or edge in edges)
    }
    if settings := read_settings(filters.get("settings") or ""):
        conditions = " AND ".join(f"{name} = :{name}" for name in settings)
        chosen &= set(store.column(f"SELECT system_id FROM specifications WHERE {conditions}", **settings))
    return chosen


def _split(values: OneOrMore[int | str]) -> list[str]:
    return [part.strip() for value in listed(values) for part in str(value).split(",")]


def _volume_range(text: str) -> tuple[int, float]:
    bounds = re.fullmatch(r"([0-9]{0,9})\s*(-|–|\.\.|:)?\s*([0-9]{0,9})", text)
    if bounds and (bounds[1] or bounds[3]) and (bounds[2] or not bounds[3]):
        low = int(bounds[1] or 1)
        high = float(bounds[3] or "inf") if bounds[2] else low
        if 1 <= low <= high and not text.startswith("-"):
            return low, high
    raise StresstypError(f"'{text}' is not a P-volume: write a number from 1 like 2, or a range like 2-8 or 16-.")


def _choices(kind: str, values: OneOrMore[str], allowed: Sequence[str]) -> set[str]:
    spellings = {choice.lower(): choice for choice in allowed}
    for value in _split(values):
        if value.lower() not in spellings:
            raise StresstypError(f"There is no {kind} '{value}': choose from {', '.join(allowed)}.")
    return {spellings[value.lower()] for value in _split(values)}
