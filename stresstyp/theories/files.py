"""A user's theory file. It is Python, so it is run only when the user names it."""

import hashlib
import sys
import traceback
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary

from stresstyp.errors import StresstypError
from stresstyp.readers.files import read_bytes
from stresstyp.theories.theory import Theory, TheoryFile

MODULE = "stresstyp_theory_file"
_sources: WeakKeyDictionary[Theory, tuple[str, bytes]] = WeakKeyDictionary()


def load_theory(path: Path | str, expected: TheoryFile | None = None) -> Theory:
    """Run the file and take its `theory`. A file that differs from the one expected is refused unrun."""
    content = read_bytes(Path(path))
    if expected and _digest(content) != expected.digest:
        raise StresstypError(
            f"{path} is not the {expected.name} that this theory was built from, or has changed since. "
            "Name the original, or build the theory again."
        )
    # Run afresh, since what it imports or reads may have changed.
    load_source.cache_clear()
    return load_source(str(path), content)


@lru_cache(maxsize=1)
def load_source(path: str, content: bytes) -> Theory:
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = path
    try:
        exec(compile(content, path, "exec"), module.__dict__)
    except StresstypError as error:
        raise StresstypError(f"{path}: {error.message}") from error
    except (Exception, SystemExit) as error:
        raise StresstypError(f"Running {path} raised {mistake_in(error)}.") from error
    theory = getattr(module, "theory", None)
    if not isinstance(theory, Theory) or theory.name != Theory.name or theory.base is not theory:
        raise StresstypError(f"{path} must set theory = ParameterTheory(...) or theory = ConstraintTheory(...).")
    theory.file = TheoryFile(Path(path).name, _digest(content))
    _sources[theory] = path, content
    return theory


def source_of(theory: Theory) -> tuple[str, bytes] | None:
    """What `load_source` needs to make this theory in another process, if it came from a file."""
    return _sources.get(theory)


def mistake_in(error: BaseException) -> str:
    """An exception from a user's code, with the last of their lines that it passed through."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals["__name__"] == MODULE]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")


def _digest(content: bytes) -> str:
    """Line ends are left out, since Git changes them between systems."""
    return hashlib.sha256(b"\n".join(content.splitlines())).hexdigest()
