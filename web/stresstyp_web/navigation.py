"""The pages in the menu, by area."""

from typing import NamedTuple


class Entry(NamedTuple):
    label: str
    path: str


AREAS = {
    "Typology": [Entry("Systems", "/systems"), Entry("Two systems", "/diff"), Entry("Theories", "/theories")],
    "Words": [Entry("Playground", "/playground"), Entry("Analyses", "/analyses"), Entry("Your word list", "/identify")],
    "Attestation": [Entry("Languages", "/languages"), Entry("One language", "/language"), Entry("Gaps", "/gaps")],
    "Learning": [
        Entry("Experiments", "/experiments"),
        Entry("Report", "/report"),
        Entry("Two experiments", "/compare"),
        Entry("Confusions", "/confusions"),
        Entry("Iterated learning", "/evolve"),
    ],
    "Data": [Entry("SQL", "/sql"), Entry("API", "/api")],
}
PORTABLE = ("word", "stress", "search", "language", "attested", "match", "q", "param", "name", "sort")
"""The parameters that mean the same in every theory, and so survive a switch. Ids and experiments do not."""


def entry_for(path: str) -> Entry:
    """The entry that a page stands under."""
    entries = [entry for area in AREAS.values() for entry in area]
    return next((entry for entry in entries if f"{path}/".startswith(f"{entry.path}/")), entries[0])
