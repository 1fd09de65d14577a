import io

import pytest

from stresstyp.readers.word_lists.reading import read_word_list


@pytest.fixture
def read():
    return lambda text, **options: read_word_list(io.StringIO(text), **options)


@pytest.fixture
def parsed(read):
    """The shape and stress of each word, or why it has none."""

    def parsed(words, **options):
        found = read("\n".join(["ipa", *(words.split() if isinstance(words, str) else words)]), **options)
        rows = [(entry.line, f"{entry.word} {entry.stress}".strip()) for entry in found.entries()]
        return [text for _, text in sorted([*rows, *((line, reason) for line, _, reason in found.unreadable())])]

    return parsed
