"""One database for each theory of parameters: Hayes's, variants, and users' own."""

import random
import shutil
from pathlib import Path

import pytest

import literal
from database.support import all_runs, assert_sound, rows
from stresstyp import StresstypError
from stresstyp_db import Database
from theories import literal_hayes

SMALLEST = """
from stresstyp import ParameterTheory

def stress(word, settings):
    place = min(int(settings["depth"]), len(word)) - 1
    digits = "0" * place + "1" + "0" * (len(word) - place - 1)
    {mistake}
    return digits if settings["edge"] == "left" else digits[::-1]

theory = ParameterTheory(parameters={{"edge": ["left", "right"], "depth": {depths}}}, parse=stress)
"""


def write_theory(mistake="pass", depths=("1", "2", "3")):
    Path("mine.py").write_text(SMALLEST.format(mistake=mistake, depths=list(depths)))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def mine():
    write_theory()
    Database(theory="mine", from_="mine.py").build()
    return Database(theory="mine")


def test_a_plain_client_sees_hayess_outputs(built):
    for spec in random.Random(1).sample(range(7200), 3):
        outputs = rows(built("hayes"), "SELECT word, stress FROM outputs WHERE specification_id = ?", spec)
        assert len(outputs) == 3279
        assert all(stress == literal_hayes.stress(word, spec) for word, stress in outputs)
        columns = ", ".join(f"[{name}]" for name in literal_hayes.SETTINGS[spec])
        stored = rows(built("hayes"), f"SELECT {columns} FROM specifications WHERE id = ?", spec)
        assert stored == [tuple(literal_hayes.SETTINGS[spec].values())]


@pytest.mark.parametrize("theory", ["hayes", "mine"])
def test_every_command_works(theory, built, mine, cli):
    shutil.copy(built("hayes"), ".")
    Path("words.csv").write_text("word,stress\nLL,01\nLLL,010\nLLLL,0100\nLHL,010\nHLL,010\n")
    for command in (
        "run edpl npl5 --system 3 --system 4 --runs 3 --max-iterations 2",
        "run edpl --data words.csv --runs 1 --max-iterations 100",
        "systems --fails edpl-max2",
        "show 3",
        "parse LHL --system 3 --steps",
        "analyses LLL 010",
        "diff 3 4",
        "triggers 3",
        "traps 3",
        "why 3 --experiment edpl-max2",
        "identify words.csv",
        "report",
        "compare edpl-max2 npl5-max2",
        "schema",
        "languages",
        "plot curve 3 --experiment edpl-max2 --output curve.svg",
        "plot volume edpl-max2 --output volume.svg",
    ):
        result = cli(*command.split(), "--theory", theory)
        assert result.code == 0, f"{command}\n{result.err}"
    assert_sound(f"stresstyp-{theory}.db")
    assert not Path("stresstyp.db").exists()


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("systems --type A", "Dresher & Kaye"),
        ("plot types --output types.png", "Dresher & Kaye"),
        ("run cues", "dresher-kaye"),
        ("reproduce", "dresher-kaye"),
        ("run gla-rip", "theory of parameters"),
    ],
)
def test_what_is_dresher_and_kayes_alone_is_refused_with_the_reason(command, reason, mine, cli):
    result = cli(*command.split(), "--theory", "mine")
    assert (result.code, reason in result.err) == (1, True), result.err


def test_a_file_must_hold_the_theory_that_is_named(built_path, cli):
    assert "holds the theory dresher-kaye, not hayes" in cli("systems", "--theory", "hayes", "--db", built_path).err
    assert "stresstyp build --theory hayes" in cli("systems", "--theory", "hayes").err
    assert "Did you mean hayes" in cli("systems", "--theory", "hays").err


def test_a_variant_has_no_column_for_what_is_fixed():
    variant = Database(theory="trochees", from_="dresher-kaye")
    variant.build(fix="foot=trochee,xm=off,xm_dir=left")
    variant.run("edpl", system=1, runs=1)
    assert {"foot", "p_foot"}.isdisjoint(variant.sql("FROM specifications, runs LIMIT 1").columns)
    in_base = [spec for spec in range(2048) if not spec & (8 | 128 | 256)]
    stresses = rows(variant.path, "SELECT stress FROM outputs WHERE word = 'CV.CVC.CV.CV.CV' ORDER BY specification_id")
    assert stresses == [(literal.stress("CV.CVC.CV.CV.CV", spec),) for spec in in_base]


def test_questions_and_learners_never_need_the_file(mine):
    Path("mine.py").unlink()
    assert mine.systems().description[5] == "main stress on the antepenult; no secondary stress"
    assert mine.run("edpl", runs=2).learned[0] == 12
    assert mine.parse("LLLL", settings="edge=left,depth=3").stress[0] == "0010"


def test_a_longer_word_needs_the_unchanged_file(mine):
    with pytest.raises(StresstypError, match=r"Name mine\.py"):
        mine.parse("L" * 9, spec=5)
    assert Database(theory="mine", from_="mine.py").parse("L" * 9, spec=5).stress[0] == "000000100"
    Path("mine.py").write_text("open('ran', 'w')")
    with pytest.raises(StresstypError, match="has changed"):
        Database(theory="mine", from_="mine.py").parse("L" * 9, spec=5)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero (line 7)"),
        ("raise SystemExit", "SystemExit"),
        ("return '10'", "wrong length"),
        ("return '101'", "2 main stresses"),
        ("return '000'", "0 main stresses"),
        ("return [0, 1, 0]", "not a Parse or text"),
    ],
)
def test_a_mistake_names_the_word_and_the_settings_and_builds_nothing(mistake, cause, cli):
    write_theory(f"if word == ('CV', 'CVV', 'CV') and settings == dict(edge='right', depth='3'): {mistake}")
    message = cli("build", "--theory", "mine", "--from", "mine.py").err
    assert "CV.CVV.CV with edge=right, depth=3" in message
    assert cause in message
    assert list(Path().glob("*.db*")) == []


def test_a_function_that_draws_random_numbers_is_refused(cli):
    write_theory("import random; digits = ''.join(random.sample(digits, len(digits)))")
    assert "once, and then" in cli("build", "--theory", "mine", "--from", "mine.py").err


def test_a_function_that_alters_its_settings_does_not_affect_other_words():
    write_theory("settings['depth'] = '1'")
    Database(theory="mine", from_="mine.py").build()
    assert len(Database(theory="mine").systems()) == 6


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("{f'p{n}': [0, 1] for n in range(17)}", "131,072 specifications"),
        ("{'p': range(65)}", "65 values"),
        ("{'p': {'a', 'b'}}", "as a list"),
        ("{'p\"; DROP': [0, 1]}", "lower-case letters"),
        ("{'system_id': [0, 1]}", "Rename the parameter system_id"),
        ("{'p': ['a.b', 'a/b', 'c']}", "differ only in punctuation"),
    ],
)
def test_a_space_past_the_limits_is_refused_at_once(parameters, cause, cli):
    Path("mine.py").write_text(f"import stresstyp\ntheory = stresstyp.ParameterTheory({parameters}, lambda *_: 1 / 0)")
    assert cause in cli("build", "--theory", "mine", "--from", "mine.py").err


def test_a_changed_file_never_mixes_with_old_runs_nor_deletes_them_unasked(mine, cli):
    mine.run("edpl", runs=1)
    runs, build = all_runs(mine.path), ("build", "--theory", "mine", "--from", "mine.py")
    write_theory("pass  # Only a comment.")
    assert (cli(*build).code, all_runs(mine.path)) == (0, runs)
    write_theory(depths="21")
    assert "Nothing was changed" in cli(*build).err
    assert (len(mine.sql("FROM systems")), all_runs(mine.path)) == (6, runs)
    assert cli(*build, "--replace").code == 0
    assert (len(mine.sql("FROM systems")), all_runs(mine.path)) == (4, [])
    assert all_runs(f"{mine.path}.replaced.bak") == runs


def test_a_change_in_what_the_file_reads_is_noticed(cli):
    write_theory("digits = digits if PLAIN else '1'.ljust(len(word), '0')")
    with Path("mine.py").open("a") as file:
        file.write("import os\nPLAIN = os.path.exists('plain')")
    counts = []
    for _ in range(2):
        Database(theory="mine", from_="mine.py").build()
        counts.append(len(Database(theory="mine").systems()))
        Path("plain").touch()
    assert counts == [2, 6]


def test_an_initial_bias_is_part_of_the_experiment(mine):
    mine.run("edpl", system=6, runs=40, max_iterations=1)
    mine.run("edpl", system=6, runs=40, max_iterations=1, initial="depth=1:0.9")
    chances = mine.sql("SELECT avg(p_depth_1) AS p FROM runs GROUP BY experiment ORDER BY p").p.tolist()
    # One update at a rate of 0.1, toward a reward that is 0 for all but the shortest words.
    assert chances == pytest.approx([0.9 / 3, 0.9 * 0.9], abs=0.01)


SPLIT_BY_LONG_WORDS = """
from stresstyp import ParameterTheory

def stress(word, settings):
    initial = "1" + "0" * (len(word) - 1)
    return initial[::-1] if settings["long"] == "final" and (len(word) > 7 or settings["short"] == "same") else initial

theory = ParameterTheory({"long": ["initial", "final"], "short": ["initial", "same"]}, stress)
"""


def test_diff_takes_a_system_on_longer_words_as_its_learners_hear_it():
    Path("mine.py").write_text(SPLIT_BY_LONG_WORDS)
    Path("heard.tsv").write_text(f"word\tcount\nCV.CV\t1\n{'.'.join(['CV'] * 8)}\t3\n")
    db = Database(theory="mine", from_="mine.py")
    db.build()
    db.run("random", frequencies="heard.tsv", name="heard", runs=1)
    # Specification 1 is nearest to system 2, and like it on long words. But learners of system 1 hear 0.
    assert db.diff(1, 2, experiment="heard")["summary"].share[0] == 1
