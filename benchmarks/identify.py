"""Times `stresstyp identify` as a whole process, on made-up word lists. Prints a Markdown table."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from stresstyp.theories.dresher_kaye.grammar import parse

REPEATS = 3
SPECIFICATION = 1031
ONSETS = ["", *"ptkbdmnslrvzjw", "t͡ʃ", "d͡z", "pr", "st", "kʰ", "skr"]
RIMES = {
    "CV": list("aeiouɛɔ"),
    "CVC": [vowel + coda for vowel in "aeiouɛɔ" for coda in ("n", "r", "s", "k", "m", "nt")],
    "CVV": ["aː", "eː", "iː", "oː", "uː", "ai̯", "au̯", "aːn"],
}
# Words of 1 to 10 syllables, most of 2 to 5.
LENGTH_WEIGHTS = (5, 20, 30, 22, 12, 6, 3, 1, 0.7, 0.3)
CASES = (("ipa", 3_000, ""), ("ipa", 100_000, "about 3 s"), ("word", 100_000, "about 3 s"), ("ipa", 1_000_000, ""))


def write_list(path: Path, column: str, size: int) -> None:
    """One word in fifty has final stress, as an exception."""
    chance = random.Random(0)
    stresses: dict[str, str] = {}
    with path.open("w", encoding="utf-8") as file:
        file.write("ipa\tcount\n" if column == "ipa" else "word\tstress\tcount\n")
        for length in chance.choices(range(1, 11), LENGTH_WEIGHTS, k=size):
            shapes = chance.choices(list(RIMES), (5, 3, 2), k=length)
            word = ".".join(shapes)
            if word not in stresses:
                stresses[word] = parse(word, SPECIFICATION).stress
            stress = stresses[word] if chance.random() > 0.02 else "1".zfill(length)
            ipa = "".join(
                ".ˈˌ"[int(digit)] + chance.choice(ONSETS) + chance.choice(RIMES[shape])
                for shape, digit in zip(shapes, stress, strict=True)
            )
            entry = f"/{ipa.removeprefix('.')}/" if column == "ipa" else f"{word}\t{stress}"
            file.write(f"{entry}\t{chance.randint(1, 500)}\n")


def seconds(path: Path) -> float:
    command = [sys.executable, "-m", "stresstyp_cli", "identify", path.name, "--format", "json"]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=path.parent, capture_output=True, check=True)
    elapsed = time.perf_counter() - start
    answer = json.loads(done.stdout)
    assert answer["ranking"][0]["system_id"] == 110, "the system that made the list must come first"
    assert not answer["unreadable"]
    return elapsed


def main() -> None:
    print("| Job | Target | Measured |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for column, size, target in CASES:
            path = Path(folder) / "words.tsv"
            write_list(path, column, size)
            median = statistics.median(seconds(path) for _ in range(REPEATS))
            kind = "IPA" if column == "ipa" else "word and stress"
            print(f"| `identify`, {size:,} entries, {kind} | {target} | {median:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
