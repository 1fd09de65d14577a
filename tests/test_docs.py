"""Every example in the README and the docs runs, and prints what the page shows."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stresstyp_db import Database

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WRITER = runpy.run_path(ROOT / "scripts/write_docs.py")


def assert_shows(shown, printed):
    """Each line of the page starts a printed line, in order. `...` stands for lines or ends left out."""
    lines = iter(" ".join(line.split()) for line in printed.splitlines())
    for line in shown.splitlines():
        start = " ".join(line.removesuffix("...").split())
        assert not start.strip("- ") or any(each.startswith(start) for each in lines), f"{line!r} not in\n{printed}"


@pytest.fixture
def folder(page, built, tmp_path, request):
    """The tutorial starts from the theories that it says to build; other pages from the README's experiments."""
    if page.name == "tutorial.md":
        for theory in re.findall(r"^stresstyp build(?: --theory (\S+))?$", page.read_text("utf-8"), re.MULTILINE):
            shutil.copy(built(theory or "dresher-kaye"), tmp_path)
    else:
        request.getfixturevalue("studied_db")
    return shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_examples_run(page, folder, cli, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    text, names = page.read_text("utf-8"), {}
    for language, block in re.findall(r"^```(console|python|sql)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "python":
            exec(block, names)
        elif language == "sql":
            assert len(Database().sql(block))
        for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:] * (language == "console"):
            line, _, shown = example.partition("\n")
            program, *arguments = shlex.split(line, comments=True)
            if program == "python":
                runpy.run_path(*arguments, run_name="__main__")
                assert_shows(shown, capsys.readouterr().out)
            else:
                result = cli(*arguments)
                assert (program, result.code) == ("stresstyp", 0), f"{line}\n{result.err}"
                assert_shows(shown, result.out)
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).stat().st_size


@pytest.mark.parametrize("page", WRITER["PAGES"])
def test_generated_pages_are_current(page):
    assert (ROOT / "docs" / page).read_text("utf-8") == WRITER["PAGES"][page](), "run: make docs"


def test_every_command_has_help_and_a_python_method():
    for name, command in WRITER["commands"]():
        assert command.help
        assert all(parameter.help for parameter in command.params)
        assert name == "stresstyp serve" or hasattr(Database, "_".join(name.split()[1:]))


@pytest.mark.parametrize(
    ("typed", "offered"), [("sy", "systems"), ("systems --fa", "--fails"), ("run edpl-r", "edpl-restart")]
)
def test_shell_completion(typed, offered):
    words = {"COMP_WORDS": f"stresstyp {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | words | {"_STRESSTYP_COMPLETE": "complete_bash"}
    done = subprocess.run([sys.executable, "-m", "stresstyp_cli"], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == [offered]
