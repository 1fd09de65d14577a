"""Addresses and shell commands that reproduce a view. Users' text is quoted in both."""

import shlex
from urllib.parse import urlencode

from stresstyp_db.declarations import listed


def url(path: str, /, **parameters: object) -> str:
    query = urlencode([(name, value) for name, values in parameters.items() for value in listed(values)], safe=",:")
    return f"{path}?{query}" if query else path


def command(name: str, /, *arguments: object, **options: object) -> str:
    """An option that is True is a flag; one that is None or False is left out."""
    words = []
    for option, values in options.items():
        flag = f"--{option.replace('_', '-')}"
        for value in listed(values):
            if value is not False:
                words += [flag] if value is True else [flag, str(value)]
    plain = [str(argument) for argument in arguments if argument is not None]
    # An argument that starts with a dash, as a SQL comment does, would be taken for an option.
    words = [*words, "--", *plain] if any(word.startswith("-") for word in plain) else plain + words
    return f"stresstyp {name} {shlex.join(words)}".rstrip()
