"""The pages in the menu, by area."""

from typing import NamedTuple

from stresstyp.theories.theory import CONSTRAINTS, PARAMETERS


class Entry(NamedTuple):
    label: str
    path: str
    kinds: tuple[str, ...] = (PARAMETERS, CONSTRAINTS)
    """The kinds of theory that have this page."""


AREAS = {
    "Typology": [Entry("Systems", "/systems"), Entry("Two systems", "/diff")],
    "Words": [Entry("Playground", "/playground"), Entry("Analyses", "/analyses")],
    "Attestation": [Entry("Languages", "/languages"), Entry("Gaps", "/gaps")],
    "Learning": [
        Entry("Experiments", "/experiments"),
        Entry("Report", "/report"),
        Entry("Two experiments", "/compare"),
    ],
    "Data": [Entry("SQL", "/sql"), Entry("API", "/api")],
}
PORTABLE = ("word", "stress", "search", "language", "attested", "match", "q", "param")
"""The parameters that mean the same in every theory, and so survive a switch. Ids and experiments do not."""


def entry_for(path: str) -> Entry:
    """The entry that a page stands under."""
    entries = [entry for area in AREAS.values() for entry in area]
    return next((entry for entry in entries if f"{path}/".startswith(f"{entry.path}/")), entries[0])
