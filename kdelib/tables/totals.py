"""Recognise a row of totals by its label and its arithmetic.

A row may equal the sum of the others by chance, as 3 does in 1, 2, 3. So each sign that it is a
total is weighed in *digits*: one digit is a coincidence of one in ten. Enough digits refuse the
table, and fewer raise a doubt. No row is ever dropped.
"""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kdelib.samples import Array
from kdelib.tables.cells import Coded, blockwise
from kdelib.tables.grid import Grid

SURE, DOUBTFUL = 3.0, 1.5  # digits
MOST_COLUMNS = 50  # that are added up
EDGE = 5  # rows at the foot of a table that may be summaries of those above
SUMS = r"(grand |sub-? ?)?tota(ls?|al|le|ux)( g[ée]n[ée]ral)?|sum|summ[ae]|suma|totalt|razem|итого"
SUMS += r"|(ins)?gesamt(summe|ergebnis)?|zwischensumme|zusammen|合计|合計|总计"
TOTAL = re.compile(rf"^(?:{SUMS}):?$", re.IGNORECASE)
HINT = re.compile(rf"\b(?:{SUMS}|all|alle|overall|world|combined|ensemble)\b", re.IGNORECASE)
MEAN = re.compile(r"(?i)^(average|avg\.?|mean|m[eé]dian|mittelwert|durchschnitt|moyenne|promedio)")


def check_totals(numbers: list[Array], labels: list[Coded], body: Grid, doubts: list[str]) -> None:
    """Refuse a table that surely has a row of totals, and note one that may have."""
    numbers = [blockwise(_summable, column) for column in numbers[:MOST_COLUMNS]]
    digits, row = max(_suspects(numbers, labels, len(body)), default=(0.0, 0))
    if digits < DOUBTFUL:
        return
    where = f"line {body.line(row)}, {body.row(row)[:5]},"
    if digits >= SURE:
        raise ValueError(f"{where} looks like totals, not data. Remove it.")
    doubts.append(f"Kept {where} as data, but it may be a row of totals.")


def _summable(column: Array) -> Array:
    """The column with 0 for what is missing, or so large or small that sums would overflow."""
    return np.where((np.abs(column) < 1e50) & (np.abs(column) > 1e-50), column, 0.0)


def _suspects(numbers: list[Array], labels: list[Coded], n: int) -> Iterator[tuple[float, int]]:
    """The digits of evidence against each row that could be a total."""
    foot = range(max(n - EDGE, 1), n)
    last = max((i for i in foot if any(x[i] for x in numbers)), default=n - 1)
    for row in [*foot, 0]:
        said = _label_digits(labels, row, row == last)
        groups = [slice(0, row - skipped) for skipped in range(min(row, 3))] or [slice(1, last + 1)]
        for skipped, group in enumerate(groups):  # an average may stand between
            summed = _sum_digits(numbers, row, group, said > 0)
            unusual = bool(skipped) + (0 < row < last and not _is_called(MEAN, labels, row + 1))
            yield _together(said, summed, _is_blank(labels, row)) - unusual * (not said), row
        if _is_called(MEAN, labels, row) and _is_mean(numbers, row):
            yield SURE, row
    for row in _halves(numbers):  # anywhere, so there were n chances of a coincidence
        said = _label_digits(labels, row, False)
        summed = _sum_digits(numbers, row, np.arange(n) != row, said > 0)
        yield _together(said, summed - (0 if said else np.log10(n) + 1), False), row
    yield from _subtotals(numbers, labels)


def _together(said: float, summed: float, blank: bool) -> float:
    """A label that hints at a total, or the lack of any label, counts only beside arithmetic."""
    if summed <= 0:
        return said if said >= DOUBTFUL else 0.0
    return summed + (SURE if said else 2.0 if blank else 0.0)


def _label_digits(labels: list[Coded], row: int, is_last: bool) -> float:
    """What the row's label says. Total is also a firm, so its place matters."""
    if _is_called(TOTAL, labels, row):
        return SURE if is_last else 2.0
    return float(_is_called(HINT, labels, row))


def _is_called(words: re.Pattern[str], labels: list[Coded], row: int) -> bool:
    """Whether the row has such a label, and no other row has the same."""
    codes = [(column, column.codes[row]) for column in labels]
    return any(words.search(c.texts[code]) and (c.codes == code).sum() == 1 for c, code in codes)


def _is_blank(labels: list[Coded], row: int) -> bool:
    """Whether the row lacks a label that nearly all others have."""
    return any(
        not column.texts[code := column.codes[row]] and (column.codes == code).sum() <= 2
        for column in labels
    )


def _sum_digits(
    numbers: list[Array], row: int, group: slice | NDArray[np.bool_], rounded: bool
) -> float:
    """The evidence that the row is the sum of the group. Columns in proportion count once."""
    found: dict[bytes, float] = {}
    misses = 0
    for column in numbers:
        total, parts = column[row], column[group]
        if total == 0:
            continue
        digits = _match_digits(total, parts, rounded)
        found[np.round(parts[:50] / total, 9).tobytes()] = digits
        misses += not digits
    return max(sum(found.values()) - 0.5 * min(misses, 6), 0.01) if any(found.values()) else 0.0


def _match_digits(total: float, parts: Array, rounded: bool) -> float:
    """How unlikely it is that the parts add up to the total by chance, or 0 if they do not."""
    error = abs(parts.sum() - total)
    if error > 0.05 * abs(total) or len(parts := parts[parts != 0]) < 2:
        return 0.0
    step = _step(np.r_[parts[:1000], total])
    slack = step * np.sqrt(len(parts)) / 2 if rounded or step < 1 else 0.0  # parts were rounded
    exact = error <= 1e-9 * abs(total)
    doubling = len(parts) > 2 and np.allclose(np.sort(parts)[-2:] / total, [1 / 4, 1 / 2], 0.05)
    if doubling or not (exact or error <= max(slack, step * rounded) * 1.001):
        return 0.1 if exact else 0.0  # in 1, 1, 2, 4, 8 every row is the sum of those above
    digits = np.log10(
        max(float(np.linalg.norm(parts)), abs(total)) / (step if exact else step + 2 * slack)
    )
    towering = 0.0  # one row seldom outweighs many others, though a long tail can do it
    if (parts > 0).all():
        towering = 0.3 * min(len(parts) - 2, 3) + (total > 8 * parts.max())
    return float(max(digits + towering, 0.1))


def _step(numbers: Array) -> float:
    """The largest step of which all the numbers are multiples, to nine significant figures."""
    finest = 10.0 ** (np.floor(np.log10(np.abs(numbers).max())) - 9)
    return float(np.gcd.reduce(np.round(numbers / finest).astype(np.int64)) * finest)


def _halves(numbers: list[Array]) -> set[int]:
    """The rows that hold half of some column's sum, as the total of all the others does."""
    rows = set()
    for column in numbers:
        row = int(column.argmax())
        if column[row] > 0 and abs(column.sum() / column[row] - 2) < 0.01:
            rows.add(row)
    return rows


def _is_mean(numbers: list[Array], row: int) -> bool:
    """Whether the row has about the mean or median of those above, in some column."""
    above = [(x[row], x[:row][x[:row] != 0]) for x in numbers]
    return any(len(x) > 1 and np.isclose(m, [x.mean(), np.median(x)], 0.01).any() for m, x in above)


def _subtotals(numbers: list[Array], labels: list[Coded]) -> Iterator[tuple[float, int]]:
    """Rows called totals that sum the rows since the last. A plain Total may be a category."""
    for column in labels:
        if len(column.texts) > 10_000:
            continue
        hinted = [bool(HINT.search(text)) for text in column.texts]
        rows = np.flatnonzero(column.each(hinted, bool))[:2].tolist() if any(hinted) else []
        if len(rows) < 2:
            continue
        groups = [slice(0, rows[0]), slice(rows[0] + 1, rows[1])]
        if all(_sum_digits(numbers, r, g, True) for r, g in zip(rows, groups, strict=True)):
            first, second = (column.texts[column.codes[row]] for row in rows)
            yield (DOUBTFUL if first == second and "sub" not in first.lower() else SURE), rows[0]
