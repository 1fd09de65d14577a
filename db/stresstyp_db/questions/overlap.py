"""Which systems do two theories share, on the words that both have?"""

from collections import defaultdict
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from stresstyp.attestation.records import ATTESTING
from stresstyp.phonology.variation import tells_main_stress, variants, varying
from stresstyp.phonology.words import MAIN, SECONDARY
from stresstyp_db.answers import Table, counted
from stresstyp_db.questions.coverage import Attested, amount
from stresstyp_db.store import Store


def overlap(stores: Mapping[str, Store], patterns: list[Attested]) -> dict[str, Table]:
    """The sections `shared` and `only`, for two theories."""
    one, other = stores
    words = {theory: store.column("SELECT form FROM words ORDER BY id") for theory, store in stores.items()}
    common = sorted(set(words[one]) & set(words[other]), key={w: n for n, w in enumerate(words[one])}.__getitem__)
    behaviours, notes = _behaviours(stores, words, common) if common else ({}, [])
    matches: dict[tuple[str, int], str] = {}
    languages: dict[tuple[str, int], int] = defaultdict(int)
    for pattern in patterns:
        for theory, (match, systems) in pattern.fits.items():
            for key in ((theory, system) for system in systems if match in ATTESTING):
                matches[key] = min(match, matches.get(key, match), key=ATTESTING.index)
                languages[key] += len(pattern.languages)
    facts = {
        (theory, row[0]): row[1:]
        for theory, store in stores.items()
        for row in store.rows("SELECT id, p_volume, description FROM systems")
    }
    shared: list[tuple[Any, ...]] = []
    only: list[tuple[Any, ...]] = []
    for by_theory in behaviours.values():
        keys = [(theory, system) for theory, systems in by_theory.items() for system in systems]
        if len(by_theory) == 2:
            best = max(keys, key=lambda key: (languages[key], key[0] == one, facts[key][0]))
            ids = (" ".join(map(str, by_theory[theory])) for theory in stores)
            shared.append((*ids, languages[best], matches.get(best), facts[best][1]))
        else:
            only += [(*key, facts[key][0], languages[key], matches.get(key), facts[key][1]) for key in keys]
    shared.sort(key=lambda row: -row[2])
    only.sort(key=lambda row: (-row[3], -row[2]))
    notes.append(
        f"On the {counted(len(common), 'word')} that both have, they share {counted(len(shared), 'way')} to stress."
    )
    for theory, rival in ((one, other), (other, one)):
        own = sum(theory in each for each in behaviours.values())
        gained = [each for each in patterns if each.fits[theory].systems and not each.fits[rival].systems]
        notes.append(
            f"{theory} has {own - len(shared):,} more, in {counted(sum(row[0] == theory for row in only), 'system')}, "
            f"and alone covers {amount(gained)}."
        )
    return {
        "shared": Table(
            (f"{one}_systems", f"{other}_systems", "languages", "match", "description"),
            shared,
            notes,
            "Systems that stress the common words alike, with the best attested of them",
        ),
        "only": Table(
            ("theory", "system_id", "p_volume", "languages", "match", "description"),
            only,
            notes,
            "Systems that only one theory has",
        ),
    }


def _behaviours(
    stores: Mapping[str, Store], words: Mapping[str, list[str]], common: list[str]
) -> tuple[dict[str, dict[str, list[int]]], list[str]]:
    """For each way to stress the common words, each theory's systems that do so."""
    query = "SELECT stress FROM parse_forms ORDER BY id"
    stresses = {theory: list(dict.fromkeys(store.column(query))) for theory, store in stores.items()}
    notes = []
    if not all(map(tells_main_stress, stresses.values())):
        stresses = {t: [varying(variants(s.replace(SECONDARY, MAIN))) for s in own] for t, own in stresses.items()}
        notes.append("One of them does not tell main from secondary stress, so the two count alike here.")
    numbers: dict[str, int] = {}
    behaviours: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for theory, store in stores.items():
        # A system's codes are read as text, a character for each word, so that no NumPy is needed.
        renumbering = [numbers.setdefault(stress, len(numbers)) for stress in stresses[theory]]
        places = {word: place for place, word in enumerate(words[theory])}
        pick = None if words[theory] == common else itemgetter(*map(places.__getitem__, common))
        for system, packed in store.execute("SELECT system_id, codes FROM stress_codes ORDER BY 1"):
            codes = packed.decode("utf-16-le")
            behaviour = ("".join(pick(codes)) if pick else codes).translate(renumbering)
            behaviours[behaviour].setdefault(theory, []).append(system)
    return behaviours, notes
