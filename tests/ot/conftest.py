import pytest


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ot(cli):
    """Runs a command. Returns its sections and its messages, or None and its error."""

    def run(*arguments):
        result = cli("ot", *arguments, "--format", "json")
        return None if result.code else result.json(), result.err

    return run
