"""Words' outputs under rankings, and their tableaux."""

from collections.abc import Iterable, Sequence

from stresstyp.errors import StresstypError, at_fault
from stresstyp.ot.dominations import DOMINATES, strata
from stresstyp.phonology.feet import Parse
from stresstyp.theories.ranked import Completion, Dominations, Ranked, optimal
from stresstyp_db.answers import Answer, Table
from stresstyp_db.questions.rankings.show import exact
from stresstyp_db.questions.tableau import tableau_table


def parse_ranked(
    theory: Ranked, words: Sequence[str], grammar: Sequence[int] | Dominations, rivals: int | None
) -> Table | Answer:
    """`grammar` is specifications, or dominations. With `rivals`, each output's tableau follows."""
    with at_fault("words"):
        # So that a word that has no tableau is refused as such.
        is_own = all(theory.read(word) in theory.words for word in words)
        for word in words:
            theory.contenders(word)
    if isinstance(grammar, frozenset):
        found = _with_dominations(theory, words, grammar)
    else:
        found = _of_specifications(theory, words, grammar, is_own)
    found.sort(key=lambda each: -each.rankings)
    rows, tableaux, open_words = [], [], []
    for column, word in enumerate(words):
        by_output: dict[Parse, list[Completion]] = {}
        for each in found:
            by_output.setdefault(each.outputs[column], []).append(each)
        open_words += [word] * (len({output.stress for output in by_output}) > 1)
        for output, own in sorted(by_output.items(), key=lambda item: -_total(item[1])):
            specifications = {each.specification for each in own} - {None}
            shown = word, output.stress, str(output), output.accented(word)
            rows.append((*shown, own[0].specification, len(specifications), exact(_total(own), theory)))
            if rivals is not None:
                tableaux.append(_tableau(theory, word, own[0].ranking, rivals))
    notes = [f"These rankings differ on the stress of {', '.join(open_words)}: each output is shown."] * bool(
        open_words
    )
    if any(each.specification is None for each in found):
        notes.append(f"This ranking gives none of the theory's languages, which end in {' or '.join(theory.one_last)}.")
    columns = ("word", "stress", "parse", "readable", "specification_id", "specifications", "rankings")
    parses = Table(columns, rows, notes)
    if rivals is None:
        return parses
    return Answer({"parses": parses} | {f"steps_{n}" if n > 1 else "steps": each for n, each in enumerate(tableaux, 1)})


def _total(found: Iterable[Completion]) -> int:
    return sum(each.rankings for each in found)


def _of_specifications(theory: Ranked, words: Sequence[str], numbers: Sequence[int], is_own: bool) -> list[Completion]:
    if is_own:
        outputs = zip(numbers, *(theory.parse_under_each(word, numbers) for word in words), strict=True)
        return [
            Completion(number, theory.volume([number]), theory.ranking(number), tuple(own)) for number, *own in outputs
        ]
    from stresstyp.typology.completions import completions

    return [each for each in completions(theory, words, theory.needs(numbers)) if each.specification in numbers]


def _with_dominations(theory: Ranked, words: Sequence[str], dominations: Dominations) -> list[Completion]:
    layers = strata(theory.constraints, dominations)
    if len(layers) == len(theory.constraints):
        # A total ranking, as a learner may reach, need not be one that the theory counts.
        ranking = tuple(name for (name,) in layers)
        outputs = tuple(optimal(theory.candidates(word), theory.places(ranking)) for word in words)
        return [Completion(theory.specification_of(ranking), 1, ranking, outputs)]
    from stresstyp.typology.completions import completions

    if not (found := completions(theory, words, dominations)):
        lasts = " or ".join(theory.one_last)
        raise StresstypError(f"No ranking of this theory has those dominations: each ends in {lasts}.", "settings")
    return found


def _tableau(theory: Ranked, word: str, ranking: Sequence[str], rivals: int) -> Table:
    candidates, places = theory.candidates(word), theory.places(ranking)
    return tableau_table(
        ranking,
        candidates,
        [[each.marks[place] for place in places] for each in candidates],
        f"{word} under {DOMINATES.join(ranking)}",
        rivals,
        lambda candidate: candidate.parse.accented(word),
    )
