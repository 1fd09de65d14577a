"""How the command line words the parameters that messages name."""

from stresstyp.errors import worded


def with_options(text: str) -> str:
    """A message or a note, with each parameter that it names spelled as an option."""
    return worded(text, lambda name: "--set" if name == "settings" else "--" + name.replace("_", "-"))
