"""Hayes's grammar, rule by rule, on lists of marked-up syllables. It shares no code with the real one."""

from itertools import product

VALUES = {
    "main": "left right",
    "foot": "syllabic-trochee moraic-trochee iamb unbounded-left unbounded-right",
    "dir": "l-to-r r-to-l",
    "heavy": "none cvv cvv-cvc",
    "xm": "none consonant syllable foot initial",
    "degenerate": "banned main-only allowed",
    "parsing": "strong weak",
    "order": "bottom-up top-down",
    "sec_stress": "off on",
}
LAST_FIRST = product(*map(str.split, reversed(VALUES.values())))
SETTINGS = [dict(zip(reversed(VALUES), values, strict=True)) for values in LAST_FIRST]


def stress(word, number):
    s, shapes = SETTINGS[number], word.split(".")
    if s["xm"] == "consonant" and shapes[-1] == "CVC":
        shapes[-1] = "CV"
    heavy = [shape.lower() in s["heavy"].split("-") for shape in shapes]
    domain = list(range(len(shapes)))
    if len(domain) > 1 and s["xm"] in ("syllable", "initial"):
        domain.pop(-1 if s["xm"] == "syllable" else 0)
    side = 0 if s["main"] == "left" else -1
    marked = domain[side] if s["order"] == "top-down" else None

    if s["foot"].startswith("unbounded"):
        left = s["foot"].endswith("left")
        heads = [n for n in domain if heavy[n] or n == marked or n == domain[0 if left else -1]]
        ends = [(head, domain[-1] if left and head == heads[-1] else head) for head in heads]
    else:
        ends = sorted(scan(domain if s["dir"] == "l-to-r" else domain[::-1], heavy, marked, domain[side], s))

    choices = [head for head, last in ends if not (s["xm"] == "foot" and last == len(shapes) - 1 and len(ends) > 1)]
    main = marked if marked is not None else (choices or domain)[side]
    stressed = {head for head, _ in ends if s["sec_stress"] == "on"}
    return "".join("1" if n == main else "2" if n in stressed else "0" for n in range(len(shapes)))


def scan(rest, heavy, marked, outermost, s):
    """Each foot's head and last syllable."""
    if not rest:
        return []
    foot = None
    if len(rest) > 1:
        a, b = sorted(rest[:2])
        fits = {"syllabic-trochee": True, "moraic-trochee": not heavy[a] and not heavy[b], "iamb": not heavy[a]}
        head, weak = (b, a) if s["foot"] == "iamb" else (a, b)
        if fits[s["foot"]] and weak != marked:
            foot, after = (head, b), rest[2:]
    if foot is None:
        alone = s["degenerate"] == "allowed" or (s["degenerate"] == "main-only" and rest[0] == outermost)
        if not (heavy[rest[0]] or rest[0] == marked or (len(rest) == 1 and alone)):
            return scan(rest[1:], heavy, marked, outermost, s)
        foot, after = (rest[0], rest[0]), rest[1:]
    if s["parsing"] == "weak" and len(after) > 1 and not heavy[after[0]] and after[0] != marked:
        after = after[1:]
    return [foot, *scan(after, heavy, marked, outermost, s)]
