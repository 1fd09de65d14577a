"""Why does a learner fail on a system?"""

from collections import defaultdict
from typing import TYPE_CHECKING, Annotated

from stresstyp.errors import StresstypError, named
from stresstyp.learnability.statistics import rounded
from stresstyp.phonology.feet import Parse
from stresstyp.phonology.words import MAIN
from stresstyp.theories.dresher_kaye import grammar
from stresstyp_db.answers import Answer, Table, counted
from stresstyp_db.declarations import Option, question
from stresstyp_db.questions.common import ExperimentOption, SystemArgument
from stresstyp_db.questions.findings import EXPLAINED_RIVALS, findings
from stresstyp_db.questions.lookup import LEARNED, Stored, find_experiment, find_system, specifications_of
from stresstyp_db.questions.show import plainest
from stresstyp_db.store import Store

if TYPE_CHECKING:
    from stresstyp.experiments.tasks import Task
    from stresstyp.learnability.diagnosis import Failure
    from stresstyp.learners.kernels.compiled import Floats

REPLAYED_RUNS = 20
SHOWN_WORDS = 5
NOTABLE_PROBABILITY = 0.1
RIVAL_COLUMNS = ("system_id", "runs", "settled", "stuck", "probability", "wrong_words", "wrong_share", "description")
RIVAL_NOTE = (
    "runs counts the failed runs in which the system was likeliest, settled those that gave it {held} or more, and "
    "stuck those of them that no single change would improve. probability is its mean over all failed runs."
)

Differences = dict[str, tuple[Parse, Parse]]


@question
def why(
    store: Store,
    system: SystemArgument,
    experiment: ExperimentOption = "edpl",
    words: Annotated[int, Option("How many wrong words to list for each rival.", low=0)] = SHOWN_WORDS,
) -> Answer:
    """Explain why learning a system fails.

    It shows the rivals that failed runs ended in, the settings lost and when, and the words missed.
    """
    from stresstyp.experiments.training import Trainer
    from stresstyp.learnability.diagnosis import HELD, count_local_optima, spread

    target, stored = find_system(store, system), find_experiment(store, experiment)
    runs, failures = _read_runs(store, stored, target)
    shares = {word: share for word, share in stored.experiment.inputs.word_shares().items() if share}
    own = specifications_of(store, target)
    task = Trainer(stored.experiment).task(target)
    descriptions = dict(store.rows("SELECT id, description FROM systems"))

    independent = bool(failures) and stored.experiment.learner.independent
    overall = spread(failures, task) if independent else None
    wavering = [failure for failure in failures if not failure.settled]
    leanings = _notable(spread(wavering, task).systems) if independent and wavering else {}
    by_rival: dict[int, list[Failure]] = defaultdict(list, {rival: [] for rival in leanings})
    for failure in failures:
        by_rival[failure.system].append(failure)
    weights = {rival: float(overall.systems[rival - 1]) if overall else len(ended) for rival, ended in by_rival.items()}

    rivals, errors, examples = [], [], []
    for place, rival in enumerate(sorted(by_rival, key=lambda rival: (-weights[rival], rival))):
        ended = by_rival[rival]
        drawn_with = ended[0].specification if ended else plainest(specifications_of(store, rival))
        wrong = grammar.differences(shares, own[0], drawn_with)
        counts = len(ended), sum(failure.settled for failure in ended), count_local_optima(ended, task)
        missed = len(wrong), rounded(sum(map(shares.__getitem__, wrong)))
        rivals.append((rival, *counts, round(weights[rival], 3) if overall else None, *missed, descriptions[rival]))
        if place < EXPLAINED_RIVALS:
            errors += [(rival, *row) for row in _kinds_of_error(wrong, shares)]
            examples += [
                (rival, word, right.stress, other.stress, other.accented(word), rounded(shares[word]))
                for word, (right, other) in list(wrong.items())[:words]
            ]

    settings = _settings(store, stored, target, failures, task)
    rival_table = Table(RIVAL_COLUMNS, rivals, [RIVAL_NOTE.format(held=HELD)] if rivals else [], "Rivals")
    told = [
        f"{stored.name} failed {len(failures):,} of {counted(runs, 'run')} on system {target}: {descriptions[target]}.",
        *findings(rival_table, settings, leanings, overall.error if overall else None),
    ]
    sections = {
        "findings": Table(("finding",), zip(told)),
        "rivals": rival_table,
        "parameters": settings,
        "errors": Table(("rival", "error", "words", "share", "shortest"), errors, title="How the main rivals err"),
        "words": Table(
            ("rival", "word", "stress", "rival_stress", "rival_parse", "share"),
            examples,
            title="The shortest words that they get wrong",
        ),
    }
    return Answer(sections)


def _notable(probabilities: "Floats") -> dict[int, float]:
    likeliest = probabilities.argsort(kind="stable")[::-1][:EXPLAINED_RIVALS].tolist()
    return {row + 1: float(probabilities[row]) for row in likeliest if probabilities[row] >= NOTABLE_PROBABILITY}


def _read_runs(store: Store, stored: Stored, target: int) -> "tuple[int, list[Failure]]":
    from stresstyp.experiments.batches import ENDING_COLUMNS, GRAMMAR_COLUMNS
    from stresstyp.learnability.diagnosis import Failure

    if "parameters" not in stored.experiment.learner.modules:
        raise StresstypError(
            f"{stored.name} ranks constraints, so it has no parameters to blame. Its rankings are in runs.ranking, "
            "and stresstyp plot curve draws their history."
        )
    rows = store.rows(
        f"""SELECT {LEARNED}, repeat, {", ".join(ENDING_COLUMNS + GRAMMAR_COLUMNS)}
        FROM runs WHERE experiment = :name AND system_id = :target ORDER BY repeat""",
        name=stored.name,
        target=target,
    )
    if not rows:
        raise StresstypError(
            f"{stored.name} was never run on system {target}. Run it with {named('system')} {target}.", "experiment"
        )
    return len(rows), [
        Failure(repeat, system, probability, spec, chances)
        for learned, repeat, system, probability, spec, *chances in rows
        if not learned
    ]


def _settings(store: Store, stored: Stored, target: int, failures: "list[Failure]", task: "Task") -> Table:
    from stresstyp.learnability.diagnosis import HELD, LOST, Blamed, blame_settings
    from stresstyp_db.questions.replay import replay

    columns, title = Blamed._fields, "Settings that the nearest right analysis needed, and that runs lost or left open"
    if not failures:
        return Table(columns, (), title=title)
    replayed = failures[:REPLAYED_RUNS]
    curves = replay(store, stored, target, [failure.repeat for failure in replayed])
    histories = {
        failure.repeat: (curve.iterations, curve.grammars) for failure, curve in zip(replayed, curves, strict=True)
    }
    blamed = blame_settings(failures, specifications_of(store, target), histories, task)
    rows = [
        each._replace(probability=round(each.probability, 3), required_by=rounded(each.required_by)) for each in blamed
    ]
    sample = f", over the first {REPLAYED_RUNS} failed runs" * (len(failures) > REPLAYED_RUNS)
    note = (
        f"A setting is lost when its probability is below {LOST}, and open below {HELD}. first_lost and last_lost are "
        f"the median iterations at which it first fell and fell for good{sample}. required_by is the share of the "
        "input that no specification matches without it."
    )
    return Table(columns, rows, [note], title)


def _kinds_of_error(wrong: Differences, shares: dict[str, float]) -> list[tuple[str, int, float, str]]:
    kinds = defaultdict(list)
    for word, (right, other) in wrong.items():
        shift = other.stress.index(MAIN) - right.stress.index(MAIN)
        side = "right" if shift > 0 else "left"
        kind = f"main stress {counted(abs(shift), 'syllable')} too far {side}" if shift else "secondary stress only"
        kinds[kind].append(word)
    rows = [(kind, len(words), rounded(sum(map(shares.__getitem__, words))), words[0]) for kind, words in kinds.items()]
    return sorted(rows, key=lambda row: -row[2])
