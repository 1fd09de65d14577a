"""How the command line words the parameters that a message names."""

from collections.abc import Callable, Iterable

from stresstyp.errors import worded
from stresstyp_db.declarations import Argument, Parameter


def flag(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


def metavar(parameter: Parameter) -> str:
    kinds = {"int": "N", "float": "X", "Path": "FILE"}
    usual = parameter.name.upper() if isinstance(parameter.option, Argument) else kinds.get(parameter.kind.__name__)
    return parameter.option.metavar or usual or "NAME"


def spelling(parameters: Iterable[Parameter]) -> Callable[[str], str]:
    """How the command with these parameters writes a keyword."""
    spelled = {
        each.keyword: metavar(each) if isinstance(each.option, Argument) else flag(each.name) for each in parameters
    }
    return lambda keyword: spelled.get(keyword) or flag(keyword)


def with_options(text: str) -> str:
    """A message or a note, with each parameter that it names spelled as an option."""
    return worded(text, flag)
