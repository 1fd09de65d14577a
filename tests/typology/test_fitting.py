import json
import random

import pytest

from attestation.support import ROOT, shared, write
from stresstyp.theories.dresher_kaye.grammar import parse
from stresstyp.typology.fitting import separating_words
from stresstyp.typology.systems import typology
from stresstyp_cli.main import main
from stresstyp_db.opening import open_store
from stresstyp_db.questions.identify import identify

LATIN = ROOT / "docs" / "examples" / "words.tsv"


def stress_of(word, system, primary_only=False):
    stress = parse(word, typology().system(system).specifications[-1]).stress
    return stress.replace("2", "0") if primary_only else stress


@pytest.fixture
def ask(built_path, tmp_path):
    with open_store(built_path) as store:

        def ask(rows, **options):
            text = "word,stress,count\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
            return identify(store, write(tmp_path / "words.csv", text), **options)

        yield ask


def best(answer):
    return [row["system_id"] for row in answer["ranking"].records() if row["best"]]


@pytest.mark.parametrize("primary_only", [False, True])
def test_scores_equal_a_word_by_word_count(ask, primary_only):
    chance = random.Random(1)
    words = [".".join(chance.choices(["CV", "CVC", "CVV"], k=chance.randint(1, 10))) for _ in range(40)]
    rows = [(word, stress_of(word, chance.choice([110, 110, 83, 4])), chance.randint(0, 9)) for word in words * 2]
    ranking = ask(rows, primary_only=primary_only)["ranking"].records()
    assert len(ranking) == 302
    for row in ranking:
        assert row["total"] == sum(count for _, _, count in rows)
        assert row["matched"] == sum(
            count
            for word, stress, count in rows
            if stress_of(word, row["system_id"], primary_only) == (stress.replace("2", "0") if primary_only else stress)
        )
    assert ranking == sorted(ranking, key=lambda row: (-row["matched"], -row["p_volume"], row["system_id"]))


def test_latin_has_the_latin_rule_and_one_exception(store):
    answer = identify(store, LATIN, top=1)
    assert best(answer) == [83]
    assert answer["ranking"].column("attested") == [True]
    assert answer["exceptions"].rows == [(27, "CVC.CVV 01", "CVC.CVV", "01", "10", 1)]
    assert answer["separating_words"].rows == []


@pytest.mark.parametrize("primary_only", [False, True])
def test_separating_words_tell_all_tied_systems_apart(ask, primary_only):
    answer = ask([("LLL", "010", 1), ("LLLL", "0010", 1)], primary_only=primary_only, top=1)
    heard = {system: [] for system in best(answer)}
    assert len(heard) > 10
    for word, stress, systems, needs_secondary in answer["separating_words"].rows:
        for system in map(int, systems.split()):
            assert stress_of(word, system, primary_only and not needs_secondary) == stress
            heard[system].append(stress)
    assert len(set(map(tuple, heard.values()))) == len(heard)


def test_separating_words_are_as_short_as_can_be():
    assert separating_words([4, 65]) == [("CV.CV.CV", {"010": [4], "100": [65]}, False)]


def test_a_tie_in_score_alone_is_told_from_agreement(ask):
    answer = ask([("LL", "10", 0.1), ("LL", "10", 0.2), ("LL", "01", 0.3)])
    assert {1, 5} <= set(best(answer))
    assert "not all the same exceptions" in " ".join(answer.notes)


def test_monosyllables_do_not_make_a_poor_fit_good(ask):
    assert "No system fits well" in " ".join(ask([("L", "1", 1000), ("LL", "10", 3), ("LL", "01", 2)]).notes)
    assert "identifies nothing" in " ".join(ask([("L", "1", 1)]).notes)


def test_a_near_miss_is_not_shown_as_perfect(ask):
    assert "99.9%" in " ".join(ask([("LL", "10", 100_000), ("LL", "01", 1)]).notes)


def test_many_unreadable_entries_bring_a_warning(store, tmp_path):
    answer = identify(store, write(tmp_path / "words.txt", "ipa\n/baˈda/\n/ˈbada/\n/ˈkata/\n"))
    assert answer["unreadable"].column("line") == [3, 4]
    assert "may be untypical" in " ".join(answer.notes)


def test_polish_has_penultimate_stress(store):
    answer = identify(store, shared("wordlists/polish.tsv"))
    first = answer["ranking"].records()[0]
    assert first["system_id"] == 4
    assert first["matched"] / first["total"] > 0.99
    assert first["total"] + len(answer["unreadable"].rows) == 3000
    assert len(answer["unreadable"].rows) < 20
    assert all("CVV" in word for word in answer["separating_words"].column("word"))


def test_the_command_needs_no_database_and_exports_every_system(store, tmp_path, capsys):
    def run(*options):
        with pytest.raises(SystemExit) as end:
            main(["identify", str(LATIN), "--db", str(tmp_path / "absent.db"), *options])
        assert end.value.code == 0
        return capsys.readouterr()

    ranking = json.loads(run("--format", "json").out)["ranking"]
    assert [row["description"] for row in ranking] == identify(store, LATIN)["ranking"].column("description")
    assert "first 10 of 302" in run().err
    assert not (tmp_path / "absent.db").exists()
