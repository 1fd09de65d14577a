"""The names of the columns that come from a theory's parameters."""

import re

from stresstyp.errors import StresstypError
from stresstyp.theories.space import Space

# A parameter is a column or a form's field beside these.
RESERVED_NAMES = ("id", "system_id", "number", "specifications", "word", "spec", "theory")


def probability_columns(space: Space) -> dict[str, tuple[str, str]]:
    """The columns that hold a run's final grammar, each with its parameter and value."""
    binary = {name for name, values, _ in space.parameters if len(values) == 2}
    return {
        f"p_{name}" if name in binary else f"p_{name}_{_as_name(value)}": (name, value)
        for name, value in space.reported_settings
    }


def check_column_names(space: Space) -> None:
    for name in filter(RESERVED_NAMES.__contains__, space.names):
        raise StresstypError(f"Rename the parameter {name}: {', '.join(RESERVED_NAMES)} are taken.")
    if len(probability_columns(space)) < len(space.reported_settings):
        raise StresstypError("Two settings differ only in punctuation, so their columns would have one name.")


def _as_name(value: str) -> str:
    return re.sub(r"\W+", "_", re.sub("^[+]", "plus_", re.sub("^-", "minus_", value.lower())))
