"""Find the further terms that the rows give firm evidence for.

As in MARS (Friedman 1991), a candidate is a known term times one more curve. With dependent inputs
E[Y | x_u] needs terms that the fit on all inputs does not, so the search is repeated within several subsets.
"""

from itertools import combinations, islice, product
from math import comb, log

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array

from ...arrays import Array, Players, Progress
from .starting_terms import Basis
from .terms import Term, Terms

# These limits trade time against what can be found. `make tables` measures both.
_MOST_ROWS = 20_000
_MOST_CELLS = 400_000
_MOST_NEW_TERMS = 300
_ROWS_A_NEW_TERM = 8
_FEW_UNITS = 300
# Where the noise is uneven, a few wild rows pass the classical test. They seldom hold this much of it.
_LEAST_POOLED_SHARE = 0.2
_SHORTLIST = 40
_PARENTS = 40
_UNTESTED_PARENTS = 80
_MIDDLE_SUBSETS = 20
_JUMPS_A_COLUMN = 10
# A step's place is the best of many, so it counts as one curve among this many.
_JUMP_MULTIPLICITY = 45.0
# A z-score, about the one-sided 5% point. It only nominates a step, which must still clear its threshold.
_JUMP_SCORE = 1.7
# Under noise a wave's evidence is χ² with one degree of freedom, and passes this once in 130,000. With up to
# 256 waves tried, about one column in 500 gets a false nomination.
_WAVE_EVIDENCE = 20
_FAST_WAVES = 8
# A term that adds less than this share of Var Y cannot be seen in any result.
_LEAST_GAIN = 5e-5
# A main effect that shows in the third decimal of a share is worth multiplying by others.
_LEAST_MAIN_EFFECT = 1e-3


def extend(
    terms: Terms,
    bases: list[Basis],
    players: Players,
    random: np.random.Generator,
    progress: Progress,
) -> None:
    """Add to ``terms``: first for each column alone, then for all together, then for subsets between."""
    search = _Search(terms, bases)
    columns = list(range(len(bases)))
    for column in columns:
        search.within([column], rounds=4, most=search.room // (2 * len(columns)) + 1, jumps=True)
        progress(0.1 * (column + 1) / len(columns))
    if len(columns) == 1:
        return
    search.offer_main_effects()
    search.within(columns, rounds=10, most=search.room * 3 // 5, jumps=True)
    subsets = _proper_subsets(players, random)
    for done, subset in enumerate(subsets):
        progress(0.3 + 0.7 * done / len(subsets))
        search.within(subset, rounds=2, most=3 * search.room // (len(subsets) - done + 2), jumps=False)


def _proper_subsets(players: Players, random: np.random.Generator) -> list[list[int]]:
    """The columns of some small subsets of the players, and of those that lack just one."""
    count = len(players)
    everyone = range(count)
    middle = [subset for size in (2, 3) if size < count - 1 for subset in combinations(everyone, size)]
    # Pairs come first, as their terms serve every larger subset too.
    order = sorted(random.permutation(len(middle)), key=lambda index: len(middle[index]) > 2 and count < 8)
    chosen = sorted((middle[index] for index in order[:_MIDDLE_SUBSETS]), key=len)
    chosen += [
        tuple(other for other in everyone if other != absent) for absent in random.permutation(count)[:12]
    ]
    alone = [(player,) for player in everyone if count > 2]
    subsets = [sorted(column for player in subset for column in players[player]) for subset in alone + chosen]
    return [subset for subset in subsets if len(subset) > 1]


class _Search:
    """Works on the first rows, in single precision, with every vector scaled by the root of the weights."""

    def __init__(self, terms: Terms, bases: list[Basis]) -> None:
        sample = terms.sample
        self.terms, self.bases = terms, bases
        self.rows = slice(0, min(len(sample), _MOST_ROWS, _MOST_CELLS // len(bases)))
        weights = sample.weights[self.rows]
        self.root = np.sqrt(weights / weights.sum()).astype(np.float32)
        self.output = self.root * sample.output[self.rows].astype(np.float32)
        self.offered = [list(basis.offered) for basis in bases]
        self.values = [basis.curves.at(self.rows, basis.offered).astype(np.float32) for basis in bases]
        self.shapes: dict[int, int] = {}
        self.steps: list[dict[int, int]] = [{} for _ in bases]
        known = len(terms)
        points = sample.effective_rows * sample.points / sample.unit_count
        self.capacity = known + int(min(points / _ROWS_A_NEW_TERM, _MOST_NEW_TERMS))
        places = sample.units[self.rows], np.arange(len(weights))
        self.by_unit = csr_array((np.ones(len(weights), np.float32), places)) if sample.is_clustered else None
        self.is_small = sample.effective_rows < _FEW_UNITS
        self.design = np.empty((self.capacity, len(weights)), dtype=np.float32)
        self.design[:known] = terms.design(self.rows)
        self.design[:known] *= self.root
        self.gram = np.zeros((self.capacity, self.capacity))
        self._update_gram(0)

    @property
    def room(self) -> int:
        return self.capacity - len(self.terms)

    def within(self, columns: list[int], *, rounds: int, most: int, jumps: bool) -> None:
        """Add up to ``most`` terms that use only these columns."""
        limit = len(self.terms) + min(most, self.room)
        for _ in range(rounds):
            if len(self.terms) >= limit:
                return
            used, design, factor, coefficients = self._fit(columns)
            residuals = self.output - coefficients @ design
            if residuals @ residuals < 2 * _LEAST_GAIN:
                return
            by_strength = np.argsort(-(coefficients**2) * np.diag(self.gram)[used], kind="stable")
            strongest = [self.terms.terms[used[index]] for index in by_strength]
            candidates = self._jumps(columns, strongest, residuals) if jumps else []
            candidates += self._fast_waves(columns[0], residuals) if len(columns) == 1 else []
            candidates += self._shortlist(columns, self._parents(columns, strongest), residuals)
            if not candidates:
                return
            vectors = self._vectors(candidates)
            fresh = vectors - cho_solve(factor, design @ vectors.T).T.astype(np.float32) @ design
            taken = _forward_selection(
                fresh,
                residuals,
                *self._noise(fresh, residuals, len(used)),
                np.einsum("ij,ij->i", vectors, vectors),
                np.array([self._threshold(term) for term in candidates]),
                limit - len(self.terms),
            )
            if not taken:
                return
            known = len(self.terms)
            self.terms.terms += [candidates[index] for index in taken]
            self.design[known : len(self.terms)] = vectors[taken]
            self._update_gram(known)

    def _noise(self, fresh: Array, residuals: Array, fitted: int) -> tuple[Array, float]:
        """What each unit adds to each candidate's score, and the most noise that a score of norm 1 may have.

        Judged unit by unit, one wild row is never evidence. But then a few dozen rows can prove nothing, so
        there the noise is also pooled, as in the classical test.
        """
        parts, pulls = fresh * residuals, residuals * self.root
        if self.by_unit is not None:
            parts, pulls = (self.by_unit @ parts.T).T, self.by_unit @ pulls
        if not self.is_small or len(pulls) < fitted + _ROWS_A_NEW_TERM:
            return parts, np.inf
        return parts, float(pulls @ pulls * len(pulls) / (len(pulls) - fitted))

    def offer_main_effects(self) -> None:
        """Offer each column's fitted effect as one curve, so that a product of such effects is one term."""
        used, _, _, coefficients = self._fit(list(range(len(self.bases))))
        effects = [np.zeros(len(basis.curves.mass)) for basis in self.bases]
        for index, coefficient in zip(used, coefficients, strict=True):
            if len(term := self.terms.terms[index]) == 1:
                column, curve = term[0]
                effects[column] += coefficient * self.bases[column].curves.heights[curve]
        for column, effect in enumerate(effects):
            if len(effect) > 2 and self.bases[column].curves.mass @ effect**2 > _LEAST_MAIN_EFFECT:
                self.shapes[column] = self._offer(column, effect, multiplicity=2.0)

    def _offer(self, column: int, heights: Array, multiplicity: float) -> int:
        curves = self.bases[column].curves
        curve = curves.add(heights, multiplicity)
        self.offered[column].append(curve)
        self.values[column] = np.vstack(
            [self.values[column], curves.at(self.rows, [curve])], dtype=np.float32
        )
        return curve

    def _update_gram(self, start: int) -> None:
        stop = len(self.terms)
        products = self.design[start:stop] @ self.design[:stop].T
        self.gram[start:stop, :stop], self.gram[:stop, start:stop] = products, products.T

    def _fit(self, columns: list[int]) -> tuple[list[int], Array, tuple[Array, bool], Array]:
        allowed = set(columns)
        used = [
            index
            for index, term in enumerate(self.terms.terms)
            if all(column in allowed for column, _ in term)
        ]
        gram, design = self.gram[np.ix_(used, used)], self.design[used]
        # The ridge outweighs single-precision rounding, which grows with the largest eigenvalue.
        ridge = 1e-5 + 1e-6 * np.abs(gram).sum(axis=0)
        factor = cho_factor(gram + np.diag(ridge), check_finite=False)
        return used, design, factor, cho_solve(factor, design @ self.output).astype(np.float32)

    def _vectors(self, terms: list[Term]) -> Array:
        vectors = np.tile(self.root, (len(terms), 1))
        for vector, term in zip(vectors, terms, strict=True):
            for column, curve in term:
                vector *= self.values[column][self.offered[column].index(curve)]
        return vectors

    def _threshold(self, term: Term, more: int = 0) -> float:
        """The squared z-score that a term must reach: twice the log of how many like it could be tried."""
        multiplicity = sum(
            log(max(self.bases[column].curves.multiplicity[curve], 1)) for column, curve in term
        )
        size = len(term) + more
        return 5 + 2 * (multiplicity + size + log(max(comb(len(self.bases), size), 1)))

    def _jumps(self, columns: list[int], strongest: list[Term], residuals: Array) -> list[Term]:
        """Steps where the residuals change level most: alone, and in place of a factor of a strong term."""
        places: dict[tuple[Term, int], None] = {((), column): None for column in columns}
        for term in [term for term in strongest[:10] if len(term) > 1][:2]:
            places |= {(term[:at] + term[at + 1 :], term[at][0]): None for at in range(len(term))}
        found: list[Term] = []
        for parent, column in places:
            curves = self.bases[column].curves
            if len(self.bases[column].waves) < 4:
                continue
            pull = self._vectors([parent])[0] * residuals
            nearest = np.rint(curves.position[self.rows]).astype(np.intp)
            sums = np.cumsum(np.bincount(nearest, pull, len(curves.mass)))[:-1]
            below = np.cumsum(curves.mass)[:-1]
            scores = sums / np.sqrt((below * (1 - below) + 0.01) * (pull @ pull + 1e-30))
            # A step in slightly the wrong place leaves a peak and a trough, and either may be the right one.
            for knot in (int(scores.argmax()), int(scores.argmin())):
                steps = self.steps[column]
                if knot not in steps and abs(scores[knot]) > _JUMP_SCORE and len(steps) < _JUMPS_A_COLUMN:
                    step = (np.arange(len(curves.mass)) > knot).astype(float)
                    steps[knot] = self._offer(column, step, _JUMP_MULTIPLICITY)
                if knot in steps:
                    found.append(tuple(sorted((*parent, (column, steps[knot])))))
        return found

    def _fast_waves(self, column: int, residuals: Array) -> list[Term]:
        """Waves faster than the basis's that the residuals follow, such as the seasons of many years."""
        curves, slowest = self.bases[column].curves, len(self.bases[column].waves) + 1
        if slowest == 1:
            return []
        orders = np.arange(slowest, len(curves.mass) // 2)
        waves = curves.waves(orders)
        pull = residuals * self.root
        sums = np.bincount(np.rint(curves.position[self.rows]).astype(np.intp), pull, len(curves.mass))
        evidence = 2 * (waves @ sums) ** 2 / (pull @ pull + 1e-30)
        clearest = [
            at for at in np.argsort(-evidence, kind="stable")[:_FAST_WAVES] if evidence[at] > _WAVE_EVIDENCE
        ]
        return [((column, self._offer(column, waves[at], 2.0 * orders[at])),) for at in clearest]

    def _parents(self, columns: list[int], strongest: list[Term]) -> list[Term]:
        """Terms to multiply by one more curve.

        First come the strongest terms of the fit, and each of those less one factor. Then come simple
        curves and their products, whether or not the fit has shown any sign of them.
        """
        related: dict[Term, None] = {(): None}
        for term in strongest:
            if len(related) < _PARENTS and all(curve in self.offered[column] for column, curve in term):
                related |= dict.fromkeys([term, *(term[:at] + term[at + 1 :] for at in range(len(term)))])
        # A pure interaction shows nothing in fewer columns, so it has no strong term to grow from.
        leads = [[(column, curve) for curve in self.bases[column].leads] for column in columns]
        untested: list[Term] = [(factor,) for factors in leads for factor in factors]
        untested += [((column, self.shapes[column]),) for column in columns if column in self.shapes]
        products = (
            term for size in (2, 3, 4) for some in combinations(leads[:16], size) for term in product(*some)
        )
        untested += islice(products, _UNTESTED_PARENTS if len(columns) == len(self.bases) else 10)
        if len(columns) in (2, len(self.bases)) and len(columns) <= 12:
            untested += [((column, curve),) for column in columns for curve in self.bases[column].waves[1:4]]
        return [term for term in related | dict.fromkeys(untested) if len(term) < len(columns)]

    def _shortlist(self, columns: list[int], parents: list[Term], residuals: Array) -> list[Term]:
        """The products of a parent and a curve that follow the residuals most clearly."""
        scaled = self._vectors(parents)
        scaled *= residuals
        squared = scaled**2
        thresholds = np.array([self._threshold(parent, more=1) for parent in parents])[:, None]
        merits, factors = [], []
        for column in columns:
            values, offered = self.values[column], self.offered[column]
            multiplicity = np.maximum(np.array(self.bases[column].curves.multiplicity)[offered], 1)
            evidence = (scaled @ values.T) ** 2 / (squared @ (values**2).T + 1e-30)
            free = [all(other != column for other, _ in parent) for parent in parents]
            merits.append(evidence / (thresholds + 2 * np.log(multiplicity)) * np.array(free)[:, None])
            factors += [(column, curve) for curve in offered]
        merit = np.hstack(merits)
        known, found = set(self.terms.terms), dict[Term, None]()
        for place in np.argsort(-merit, axis=None, kind="stable")[: 4 * _SHORTLIST]:
            parent, factor = divmod(int(place), len(factors))
            term = tuple(sorted((*parents[parent], factors[factor])))
            # Until the known terms are projected out of a candidate its score is rough, so a quarter will do.
            if (
                merit[parent, factor] > 0.25 * bool(parents[parent] and not self.is_small)
                and term not in known
            ):
                found[term] = None
        return list(found)[:_SHORTLIST]


def _forward_selection(
    fresh: Array, residuals: Array, noisy: Array, pooled: float, sizes: Array, thresholds: Array, most: int
) -> list[int]:
    """Take candidates one by one, the largest gain first, while any clears its threshold.

    ``fresh`` holds what is new in each candidate, and ``sizes`` their squared norms before that was taken.
    ``noisy`` and ``pooled`` are from `_Search._noise`.
    """
    gram, noise = (fresh @ fresh.T).astype(float), (noisy @ noisy.T).astype(float)
    scores = (fresh @ residuals).astype(float)
    pooled_gains = np.maximum(thresholds * pooled, _LEAST_POOLED_SHARE * (residuals @ residuals))
    taken: list[int] = []
    while len(taken) < most:
        new = np.diag(gram) > 1e-3 * sizes + 1e-12
        gains = np.divide(scores**2, np.diag(gram), out=np.zeros_like(scores), where=new)
        is_clear = (scores**2 > thresholds * np.diag(noise)) | (gains > pooled_gains)
        gains[~is_clear | (gains < _LEAST_GAIN)] = 0
        if not gains.any():
            break
        best = int((gains / thresholds).argmax())
        taken.append(best)
        sweep = np.eye(len(scores))
        sweep[:, best] -= gram[best] / gram[best, best]
        scores, gram, noise = sweep @ scores, sweep @ gram @ sweep.T, sweep @ noise @ sweep.T
    return taken
