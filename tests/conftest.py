import contextlib
import functools
import io
import json
import shutil
from typing import NamedTuple

import pytest

from stresstyp_cli.main import main


class Result(NamedTuple):
    code: int
    out: str
    err: str

    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def run_cli(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as ending:
        main([str(argument) for argument in arguments])
    code = ending.value.code
    if isinstance(code, str):
        return Result(1, out.getvalue(), err.getvalue() + code)
    return Result(code or 0, out.getvalue(), err.getvalue())


@pytest.fixture(scope="session")
def cli():
    """The command line, in this process."""
    return run_cli


@pytest.fixture(autouse=True)
def _no_ambient_database(monkeypatch):
    monkeypatch.delenv("STRESSTYP_DB", raising=False)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives a bundled theory's database, built once and shared: do not write to it."""

    @functools.cache
    def path_of(theory):
        name = "stresstyp.db" if theory == "dresher-kaye" else f"stresstyp-{theory}.db"
        path = tmp_path_factory.mktemp("built") / name
        result = run_cli("build", "--theory", theory, "--db", path)
        assert result.code == 0, result.err
        return path

    return path_of


@pytest.fixture(scope="session")
def built_path(built):
    return built("dresher-kaye")


@pytest.fixture(scope="session")
def studied_path(built_path, tmp_path_factory):
    """With the full experiments edpl and random, shared: do not write to it."""
    path = shutil.copy(built_path, tmp_path_factory.mktemp("studied") / "stresstyp.db")
    assert run_cli("run", "edpl", "random", "--db", path).code == 0
    return path


@pytest.fixture
def fresh_db(built_path, tmp_path):
    return shutil.copy(built_path, tmp_path / "stresstyp.db")


@pytest.fixture
def studied_db(studied_path, tmp_path):
    return shutil.copy(studied_path, tmp_path / "stresstyp.db")
