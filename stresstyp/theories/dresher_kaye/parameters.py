"""Dresher & Kaye's 11 parameters, as listed in (1) of Nazarov & Jarosz (2021)."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from stresstyp.errors import StresstypError, did_you_mean


class Parameter(NamedTuple):
    name: str
    values: tuple[str, str]
    meaning: str


# Parameter i is bit i of a specification's id; its first value is 0.
PARAMETERS = (
    Parameter("main", ("left", "right"), "Which foot bears main stress"),
    Parameter("bounded", ("off", "on"), "Whether feet have at most two syllables"),
    Parameter("dir", ("l-to-r", "r-to-l"), "The direction in which bounded feet are built"),
    Parameter("foot", ("trochee", "iamb"), "Whether a foot's head is on its left or its right"),
    Parameter("qs", ("off", "on"), "Whether feet are sensitive to syllable weight"),
    Parameter("cvc", ("light", "heavy"), "The weight of CVC when qs is on"),
    Parameter("heavy_head", ("off", "on"), "Whether feet with a light head are removed"),
    Parameter("xm", ("off", "on"), "Whether an edge syllable is extrametrical"),
    Parameter("xm_dir", ("left", "right"), "The edge of the extrametrical syllable"),
    Parameter("degenerate", ("off", "on"), "Whether a foot of one light syllable is kept"),
    Parameter("sec_stress", ("off", "on"), "Whether the other feet bear secondary stress"),
)
NAMES = tuple(parameter.name for parameter in PARAMETERS)
SPECIFICATION_COUNT = 2 ** len(PARAMETERS)


class Specification(NamedTuple):
    """One value for each parameter."""

    main: str
    bounded: str
    dir: str
    foot: str
    qs: str
    cvc: str
    heavy_head: str
    xm: str
    xm_dir: str
    degenerate: str
    sec_stress: str

    @classmethod
    def from_id(cls, number: int) -> "Specification":
        if not 0 <= number < SPECIFICATION_COUNT:
            raise StresstypError(f"There is no specification {number}: ids run from 0 to {SPECIFICATION_COUNT - 1}.")
        return cls(*(parameter.values[number >> bit & 1] for bit, parameter in enumerate(PARAMETERS)))

    @classmethod
    def checked(cls, given: "Specification | int") -> "Specification":
        """From an id, or from settings that a user typed, such as with `_replace`."""
        return cls(**read_settings(given._asdict())) if isinstance(given, Specification) else cls.from_id(given)

    @property
    def id(self) -> int:
        return sum(PARAMETERS[bit].values.index(value) << bit for bit, value in enumerate(self))

    def mirrored(self) -> "Specification":
        """The specification that does to a reversed word what this one does to the word."""
        sided = sum(1 << NAMES.index(name) for name in ("main", "dir", "foot", "xm_dir"))
        return Specification.from_id(self.id ^ sided)


@cache
def all_specifications() -> tuple[Specification, ...]:
    """In the order of their ids."""
    highest_bit_first = product(*(parameter.values for parameter in reversed(PARAMETERS)))
    return tuple(Specification._make(values[::-1]) for values in highest_bit_first)


Settings = Mapping[str, str] | Iterable[str] | str


def read_settings(settings: Settings) -> dict[str, str]:
    """Check settings, given as a mapping or as text like `foot=iamb,qs=on`, and spell them our way."""
    if isinstance(settings, Mapping):
        settings = [f"{name}={value}" for name, value in settings.items()]
    text = settings if isinstance(settings, str) else ",".join(settings)
    chosen: dict[str, str] = {}
    for setting in filter(str.strip, text.lower().split(",")):
        name, _, value = (part.strip() for part in setting.partition("="))
        name = name.replace("-", "_")
        if name not in NAMES:
            hint = did_you_mean(name, NAMES) or f" The parameters are {', '.join(NAMES)}."
            raise StresstypError(f"There is no parameter '{name}'.{hint}")
        first, second = PARAMETERS[NAMES.index(name)].values
        if value not in (first, second):
            raise StresstypError(f"'{setting.strip()}' is not a setting: write {name}={first} or {name}={second}.")
        if chosen.setdefault(name, value) != value:
            raise StresstypError(f"{name} is set to both {first} and {second}: keep one.")
    return chosen
