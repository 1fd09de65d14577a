"""Slow, literal versions of the grammar and the learners, written from the papers and sharing no code with them.

The benchmarks time these beside the kernels.
"""

import math
import operator
import re
from collections import Counter
from typing import NamedTuple


def stress_parse(word, spec):
    """The bracketed parse under a specification's id, by rewriting a string of weights."""
    main_right, bounded, from_right, iamb, qs, cvc, heavy_head, xm, xm_right, degenerate, secondary = (
        spec >> bit & 1 for bit in range(11)
    )
    weights = "".join("H" if qs and (s == "CVV" or (cvc and s == "CVC")) else "L" for s in word.split("."))
    before = after = ""
    if xm and len(weights) > 1:
        before, weights, after = ("", weights[:-1], "<0>") if xm_right else ("<0>", weights[1:], "")
    if not bounded:
        feet = re.findall("L*H|L+" if iamb else "HL*|L+", weights)
    elif from_right:
        feet = [foot[::-1] for foot in re.findall(".L|." if iamb else "L.|.", weights[::-1])][::-1]
    else:
        feet = re.findall("L.|." if iamb else ".L|.", weights)
    kept = [
        place
        for place, foot in enumerate(feet)
        if not (heavy_head and foot[-1 if iamb else 0] == "L") and (degenerate or foot != "L")
    ]
    if not kept:
        rest = "0" * (len(weights) - 1)
        return before + (rest + "1" if main_right else "1" + rest) + after
    parts = []
    for place, foot in enumerate(feet):
        head = "1" if place == kept[-1 if main_right else 0] else "2" if secondary else "0"
        tail = "0" * (len(foot) - 1)
        parts.append(f"({tail + head if iamb else head + tail})" if place in kept else "0" * len(foot))
    return before + "".join(parts) + after


def stress(word, spec):
    return re.sub(r"\D", "", stress_parse(word, spec))


class Problem(NamedTuple):
    sizes: tuple
    """How many values each parameter has."""
    data: list
    matches: object
    """A function of a specification and a datum."""


def values_of(spec, sizes):
    values = []
    for size in sizes:
        spec, value = divmod(spec, size)
        values.append(value)
    return values


def number_of(values, sizes):
    return sum(value * math.prod(sizes[:parameter]) for parameter, value in enumerate(values))


def certain(value, size):
    return [float(each == value) for each in range(size)]


def columns(grammar):
    """A grammar, which here has every value's chance, as the program reports it."""
    return [chance for chances in grammar for chance in (chances[1:] if len(chances) == 2 else chances)]


def sample(grammar, rng):
    spec, stride = 0, 1
    for chances in grammar:
        point, value = rng.random() - chances[0], 0
        while point >= 0 and value < len(chances) - 1:
            value += 1
            point -= chances[value]
        spec, stride = spec + value * stride, stride * len(chances)
    return spec


class Learner:
    prior = None

    def __init__(self, problem, rng, **settings):
        self.sizes, self.matches, self.rng = problem.sizes, problem.matches, rng
        self.specs = range(math.prod(self.sizes))
        vars(self).update(settings)
        self.grammar = list(self.prior or ([1 / size] * size for size in self.sizes))
        self.begin()

    def begin(self):
        pass

    def speak(self):
        return sample(self.grammar, self.rng)

    def move(self, parameter, rewards):
        pairs = zip(rewards, self.grammar[parameter], strict=True)
        self.grammar[parameter] = [self.rate * reward + (1 - self.rate) * chance for reward, chance in pairs]


class Edpl(Learner):
    rate, samples = 0.1, 50

    def likelihood(self, grammar, datum):
        matches = sum(self.matches(sample(grammar, self.rng), datum) for _ in range(self.samples))
        return (matches + 1e-250) / self.samples

    def hear(self, datum):
        old = list(self.grammar)
        for parameter, size in enumerate(self.sizes):
            credit = [
                chance * self.likelihood([*old[:parameter], certain(value, size), *old[parameter + 1 :]], datum)
                for value, chance in enumerate(old[parameter])
            ]
            self.move(parameter, [each / sum(credit) for each in credit])


class ExactEdpl(Edpl):
    def begin(self):
        self.analyses = {}

    def likelihood(self, grammar, datum):
        if datum not in self.analyses:
            self.analyses[datum] = [values_of(spec, self.sizes) for spec in self.specs if self.matches(spec, datum)]
        return 1e-250 + sum(math.prod(map(operator.getitem, grammar, values)) for values in self.analyses[datum])


class RestartingEdpl(ExactEdpl):
    first_rate, patience, surprise, restarts = 0.9, 4.0, 0.0, 0

    def hear(self, datum):
        factor = 1.02**self.restarts
        self.surprise += 1 - self.likelihood(self.grammar, datum)
        self.rate = 0.1 + (self.first_rate - 0.1) / factor
        super().hear(datum)
        if self.surprise > self.patience * factor:
            weights = [[self.rng.random() ** 4 for _ in range(size)] for size in self.sizes]
            self.grammar = [[weight / sum(each) for weight in each] for each in weights]
            self.surprise, self.restarts = 0.0, self.restarts + 1


class Npl(Learner):
    rate, batch = 0.1, 0

    def begin(self):
        self.counters = [[0] * size for size in self.sizes]

    def attempt(self, datum):
        """Whether a sample matches, and for each parameter the sampled value and the rewards."""
        spec = self.speak()
        match = self.matches(spec, datum)
        return match, [
            (value, certain(value, size) if match else [(each != value) / (size - 1) for each in range(size)])
            for value, size in zip(values_of(spec, self.sizes), self.sizes, strict=True)
        ]

    def hear(self, datum):
        match, outcomes = self.attempt(datum)
        step = 1 if match else -1
        for parameter, (sampled, rewards) in enumerate(outcomes):
            counters = self.counters[parameter]
            for value in range(len(counters)):
                counters[value] += step if value == sampled else -step / (len(counters) - 1)
            if counters[sampled] * step > self.batch - 1e-9:
                self.move(parameter, rewards)
                counters[:] = [0] * len(counters)


class BayesianNpl(Npl):
    def begin(self):
        self.counts = [[chance * len(chances) for chance in chances] for chances in self.grammar]

    def hear(self, datum):
        for counts, (_, rewards) in zip(self.counts, self.attempt(datum)[1], strict=True):
            counts[:] = map(operator.add, counts, rewards)
        self.grammar = [[count / sum(counts) for count in counts] for counts in self.counts]


class RandomSearch(Learner):
    def begin(self):
        self.adopt(self.rng.choice(self.specs))

    def adopt(self, spec):
        self.spec, self.grammar = spec, list(map(certain, values_of(spec, self.sizes), self.sizes))

    def speak(self):
        return self.spec

    def hear(self, datum):
        if not self.matches(self.spec, datum):
            self.begin()


def neighbours(spec, sizes):
    """For each parameter, the specifications that differ in it alone."""
    values = values_of(spec, sizes)
    return [
        [number_of([*values[:place], other, *values[place + 1 :]], sizes) for other in range(size) if other != value]
        for place, (value, size) in enumerate(zip(values, sizes, strict=True))
    ]


class Tla(RandomSearch):
    def hear(self, datum):
        if not self.matches(self.spec, datum):
            changed = self.rng.choice(self.rng.choice(neighbours(self.spec, self.sizes)))
            if self.matches(changed, datum):
                self.adopt(changed)


class Triggers(Learner):
    def hear(self, datum):
        analyses = [values_of(spec, self.sizes) for spec in self.specs if self.matches(spec, datum)]
        for parameter, size in enumerate(self.sizes):
            values = {analysis[parameter] for analysis in analyses}
            if len(values) == 1 and max(self.grammar[parameter]) < 1:
                self.grammar[parameter] = certain(values.pop(), size)


class Ideal(Learner):
    def speak(self):
        return self.rng.choice(self.specs)

    def hear(self, datum):
        self.specs = [spec for spec in self.specs if self.matches(spec, datum)] or self.specs
        by_parameter = zip(*(values_of(spec, self.sizes) for spec in self.specs), strict=True)
        self.grammar = [
            [values.count(value) / len(values) for value in range(size)]
            for values, size in zip(by_parameter, self.sizes, strict=True)
        ]


def passes(speak, problem):
    """Section 6.2: of 100 sampled specifications, at most one may miss any word."""
    samples = Counter(speak() for _ in range(100))
    return all(sum(n for spec, n in samples.items() if not problem.matches(spec, d)) <= 1 for d in problem.data)


def run(learner, problem, limit, check=True):
    """(converged, iterations, final grammar), with a check every 100 iterations and at the limit."""
    for iteration in range(1, limit + 1):
        learner.hear(learner.rng.choice(problem.data))
        if check and (iteration % 100 == 0 or iteration == limit) and passes(learner.speak, problem):
            return True, iteration, columns(learner.grammar)
    return False, limit, columns(learner.grammar)
