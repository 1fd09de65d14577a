"""Tableaux with data, from whichever kind of file holds them."""

from pathlib import Path

from stresstyp.errors import StresstypError, named
from stresstyp.ot.tableaux import Tableaux
from stresstyp.readers.otsoft import read_otsoft
from stresstyp.readers.praat import add_pairs, is_praat, read_grammar

EXAMPLE_PREFIX = "example:"


def _locate(source: Path | str) -> Path:
    if not str(source).startswith(EXAMPLE_PREFIX):
        return Path(source)
    examples = {EXAMPLE_PREFIX + path.stem: path for path in Path(__file__).with_name("examples").iterdir()}
    if str(source) not in examples:
        raise StresstypError(f"There is no {source}. Try {' or '.join(sorted(examples))}.")
    return examples[str(source)]


def read_tableaux(source: Path | str, pairs: Path | str | None = None) -> Tableaux:
    """OTSoft's tableaux, Praat's OTGrammar with its PairDistribution, or `example:r-dropping`."""
    path = _locate(source)
    if is_praat(path):
        tableaux = read_grammar(path)
        if pairs is None:
            raise StresstypError(f"{path} holds a grammar but no data. Give a PairDistribution with {named('pairs')}.")
        tableaux = add_pairs(tableaux, Path(pairs))
    elif pairs is not None:
        raise StresstypError(f"{named('pairs')} goes with a Praat OTGrammar, and {source} is not one.")
    else:
        tableaux = read_otsoft(path)
    tableaux.require_data()
    return tableaux
