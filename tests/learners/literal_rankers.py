"""The learners of rankings and weights, slowly and as they are described. Nothing here comes from the package.

A tableau is a list of (overt form, violations), and a datum is (tableau, overt form).
"""

import math
from itertools import combinations, permutations

import numpy as np
from scipy.optimize import minimize


def optima(tableau, ranking):
    profiles = [[marks[constraint] for constraint in ranking] for _, marks in tableau]
    return [form for (form, _), profile in zip(tableau, profiles, strict=True) if profile == min(profiles)]


def rankings_of(data):
    return list(permutations(range(len(data[0][0][0][1]))))


def correct(data, ranking):
    return all(set(optima(tableau, ranking)) == {form} for tableau, form in data)


def surely_correct(data, values):
    """Under every order of the constraints that have equal values."""
    orders = (r for r in rankings_of(data) if [values[c] for c in r] == sorted(values, reverse=True))
    return all(correct(data, ranking) for ranking in orders)


class Luce:
    def __init__(self, data):
        self.rankings = np.array(rankings_of(data))
        winners = [[(optima(tableau, ranking), form) for ranking in self.rankings] for tableau, form in data]
        self.gives = np.array([[found.count(form) / len(found) for found, form in row] for row in winners])

    def chance(self, datum, values):
        strengths = np.exp(values[self.rankings])
        return self.gives[datum] @ (strengths / strengths[:, ::-1].cumsum(axis=1)[:, ::-1]).prod(axis=1)

    def learn(self, random, words, rate, patience=math.inf, growth=1, deviation=0):
        values, surprise = np.zeros(self.rankings.shape[1]), 0
        for _ in range(words):
            datum = random.randrange(len(self.gives))
            surprise += 1 - self.chance(datum, values)
            # A complex step gives a derivative to the last digit.
            slopes = [np.log(self.chance(datum, values + 1e-20j * unit)).imag * 1e20 for unit in np.eye(len(values))]
            values = values + rate * np.array(slopes)
            if surprise > patience:
                values, surprise = np.array([random.gauss(0, deviation) for _ in values]), 0
                patience *= growth
        return values


def maxent_chances(data, weights):
    scores = [[(form, math.exp(-np.dot(marks, weights))) for form, marks in tableau] for tableau, _ in data]
    return np.array(
        [
            sum(s for f, s in own if f == form) / sum(s for _, s in own)
            for own, (_, form) in zip(scores, data, strict=True)
        ]
    )


def maxent(data, shares):
    count = len(data[0][0][0][1])
    return minimize(
        lambda weights: -shares @ np.log(maxent_chances(data, weights)),
        np.ones(count),
        method="L-BFGS-B",
        bounds=[(0, None)] * count,
        tol=1e-12,
    ).x


def pairwise_ranking(random, count, chances, fixed=None):
    above, pairs = set(), list(chances)

    def settle(high, low):
        highs = {high, *(a for a, b in above if b == high)}
        lows = {low, *(b for a, b in above if a == low)}
        above.update((a, b) for a in highs for b in lows)

    if fixed:
        settle(*fixed)
    random.shuffle(pairs)
    for pair in pairs:
        if pair not in above and pair[::-1] not in above:
            settle(*(pair if random.random() < chances[pair] else pair[::-1]))
    return tuple(sorted(range(count), key=lambda constraint: sum(low == constraint for _, low in above)))


def edl(random, data, words, rate, samples):
    count = len(data[0][0][0][1])
    chances = dict.fromkeys(combinations(range(count), 2), 0.5)

    def matches(tableau, form, fixed):
        rankings = [pairwise_ranking(random, count, chances, fixed) for _ in range(samples)]
        return sum(random.choice(optima(tableau, ranking)) == form for ranking in rankings) + 0.0001

    for _ in range(words):
        datum, updated = random.choice(data), {}
        for pair, p in chances.items():
            plus, minus = matches(*datum, pair), matches(*datum, pair[::-1])
            updated[pair] = (1 - rate) * p + rate * plus * p / (plus * p + minus * (1 - p))
        chances = updated
    return list(chances.values())


def random_search(random, data, words):
    rankings = rankings_of(data)
    ranking = random.choice(rankings)
    for _ in range(words):
        tableau, form = random.choice(data)
        if form not in optima(tableau, ranking):
            ranking = random.choice(rankings)
    return correct(data, ranking)


def ideal(random, data, words):
    """Whether it passes the test after so many words."""
    kept = rankings_of(data)
    for _ in range(words):
        tableau, form = random.choice(data)
        kept = [ranking for ranking in kept if form in optima(tableau, ranking)] or kept
    drawn = random.choices(kept, k=100)
    return all(sum(drawn.count(r) for r in set(drawn) if not correct([datum], r)) <= 1 for datum in data)
