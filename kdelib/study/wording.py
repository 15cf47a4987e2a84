"""Findings in sentences. All of it is plain text: the page escapes it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from kdelib.study.columns import Column
from kdelib.study.comparison import Comparison
from kdelib.study.findings import Findings
from kdelib.study.pairs import Trend
from kdelib.study.scales import Scale
from kdelib.study.selection import Omission
from kdelib.transforms import power_name

Sentences: TypeAlias = Iterator[str]
Cells: TypeAlias = list[list[str]]  # a table, with its headings first

MOST_EMBEDDED = 2_000  # rows that the page may hold one by one


def number(value: float, digits: int = 3) -> str:
    """That many digits, or the whole part. Commas start at 10,000, so that a year has none."""
    size, comma = abs(value), "," if abs(value) >= 9999.5 else ""
    whole = 10 ** (digits - 1) <= size < 1e15
    text = f"{size:{comma}.0f}" if whole else f"{size:{comma}.{digits}g}"
    return "−" + text if value < 0 else text


def exact(column: Column, value: float) -> str:
    """A short value or a point mass in full, and any other with the digits that place it."""
    quarter = len(column.distinct) // 4
    spread = column.distinct[-1 - quarter] - column.distinct[quarter]
    digits = 3 + int(np.ceil(np.log10(max(1, abs(value) / spread))))
    in_full = value in column.masses or float(f"{value:.4g}") == float(f"{value:.7g}")
    return number(value, max(digits, 7) if in_full else digits)


def near(value: float, h: float) -> str:
    """A place on a curve, with no more digits than its bandwidth supports."""
    return number(round(value, -int(np.floor(np.log10(h)))), 14)


def signed(value: float) -> str:
    """A skewness or a correlation."""
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def share(part: float) -> str:
    """A percentage that says none or all only when it means it."""
    if 0 < part < 0.01 or 0.99 < part < 1:
        return "under 1%" if part < 0.01 else "over 99%"
    return f"{part:.0%}"


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def quoted(column: Column | Comparison) -> str:
    return f"“{column.name}”"


def summary(found: Findings) -> Sentences:
    """The findings in a line each."""
    for column in found.columns:
        scale = f", and is more symmetric as its {column.scale.name}" * (column.power != 1)
        masses = listed([exact(column, value) for value in column.masses] or [""])
        if not column.shape:
            yield f"{quoted(column)} takes only {len(column.masses)} values."
        elif column.masses:
            yield f"{quoted(column)} piles up at {masses}. The rest has {_peaks(column)}{scale}."
        else:
            yield f"{quoted(column)} has {_peaks(column)}{scale}."
    if found.trend and found.trend.r is not None and found.trend.form != "too few values":
        yield {
            "straight": f"The pair is roughly straight, with correlation {signed(found.trend.r)}.",
            "bent": "A line fits the pair better after a transform.",
            "curved": "The pair does not follow one straight line.",
            "grouped": "The pair's correlation comes mostly from the gaps between its groups.",
            "no trend": "The pair shows no clear rise or fall.",
        }[found.trend.form]
    yield f"The rows fall into {found.groups} groups." if found.grouping else _NONE


_NONE = "We find no separate groups."


def source(found: Findings) -> Sentences:
    yield f"The data are from {found.origin}."
    if found.left_out:
        lost = "; ".join(map(_omission, found.left_out))
        yield f"Of its {rows(found.rows)}, we use {found.used:,} and leave out {lost}."
        yield "If those differ from the rest, the findings do not speak for them."
    else:
        yield f"We use all {rows(found.used)}: none had to be left out."
    for column in found.columns:
        if column.strays:
            yield (
                f"In {quoted(column)}, the plots and the findings pass over "
                f"{rows(column.strays)} far from all the rest; the table below does not."
            )


def _omission(lost: Omission) -> str:
    what = {"missing": "a missing value", "infinite": "an infinite value"}.get(lost.reason)
    if isinstance(lost.value, float):
        what = f"{number(lost.value, 10)}, which looks like a code for missing,"
    return f"{rows(lost.rows)} with {what or f'text, such as “{lost.value}”,'} in “{lost.column}”"


def privacy(found: Findings) -> Sentences:
    if found.used <= MOST_EMBEDDED:
        yield "This page embeds the raw rows: anyone who has it can read off the values"
        yield "in the columns that it names, though not in any other."
    else:
        yield "This page does not embed the raw rows, only pictures, counts, curves and the values"
        yield "it quotes. A lone dot still shows roughly where its row lies."


def facts(found: Findings) -> Cells:
    def each(column: Column) -> list[str]:
        values = column.distinct[0], np.median(column.values), column.distinct[-1]
        name = f"{column.name} ({column.sign})" if column.sign else column.name
        return [name, *(exact(column, value) for value in values), f"{len(column.distinct):,}"]

    sides = [["", "Least", "Median", "Greatest", "Distinct values"], *map(each, found.columns)]
    return list(map(list, zip(*sides, strict=True)))


def crowding(found: Findings) -> Sentences:
    crowd = found.crowding
    yield "Cut the plain plot into cells the size of a dot."
    if crowd.covered:
        yield f"Then {share(crowd.covered / found.used)} of the rows fall in a cell already taken,"
        yield f"and the fullest cell holds {crowd.deepest:,}."
    else:
        yield "No cell holds more than one row."
    if crowd.repeats:
        yield f"In all, {rows(crowd.repeats)} would land exactly on an earlier one."
    yield {
        "Plain": "At most one row in twenty is hidden, so plain dots will do.",
        "Opacity": "There is no coarse rounding to jitter within, so the remedy is fainter ink.",
        "Jitter": "There is room to move them into, so the remedy is jitter, with fainter ink.",
        "Bins": "That is too crowded for faint dots, so the remedy is to count in bins.",
    }[crowd.remedy]


def shape(column: Column) -> Sentences:
    n, form = len(column.values), column.shape
    piles = [f"{exact(column, v)} ({share(count / n)})" for v, count in column.masses.items()]
    if form is None:
        yield f"{quoted(column)} takes only {len(piles)} values, so we count and do not smooth:"
        yield f"{listed(piles)}."
        return
    if piles:
        yield f"{quoted(column)} has {'point masses' if piles[1:] else 'a point mass'} at exactly"
        yield f"{listed(piles)}, which no smooth curve can show."
        yield "It may be a true value, a limit, or a stand-in for one that is missing."
    yield f"{'The curve of the rest' if piles else quoted(column)} has {_peaks(column)},"
    yield f"with a bandwidth of {number(form.bandwidth)}."
    if form.bumps:
        places = listed(near(bump, form.bandwidth) for bump in form.bumps)
        yield f"Its {'bumps' if form.bumps[1:] else 'bump'} near {places} could be chance."
    low, high = form.bounds
    if ends := ["below 0"] * (low is not None) + [f"above {high}"] * (high is not None):
        yield f"None of the curve's rows is {' or '.join(ends)}, so we fold it back there;"
        yield "that is wrong if one could have been."
    if n < 50:
        yield f"With only {rows(n)}, any bump may be chance."


def _peaks(column: Column) -> str:
    assert column.shape
    h, count = column.shape.bandwidth, len(column.peaks)
    if top := column.shape.plateau:
        return f"a broad top, from about {near(top[0], h)} to {near(top[1], h)}, and no clear peak"
    if column.masses and count == 1 and column.peaks[0] < column.shape.values[0] + h / 2:
        return "one peak, at its lower end"
    places = listed(_peak(column, peak, h) for peak in column.peaks)
    return f"one peak, near {places}" if count == 1 else f"{count} peaks, near {places}"


def _peak(column: Column, peak: float, h: float) -> str:
    """Rounding must not carry a peak beyond the data, or on to a point mass."""
    rounded = round(peak, -int(np.floor(np.log10(h))))
    inside = column.distinct[0] <= rounded <= column.distinct[-1] and rounded not in column.masses
    return near(peak, h) if inside or (rounded == 0 and not column.masses) else exact(column, peak)


def scale(column: Column) -> Sentences:
    if (ladder := column.ladder) is None:
        yield f"{quoted(column)} has too few different values to be worth transforming."
        return
    aside = ["its point mass" + "es" * (len(column.masses) > 1)] * bool(column.masses)
    aside += [f"{rows(ladder.aside)} far from the rest"] * bool(ladder.aside)
    yield f"Without {listed(aside)}, {quoted(column)}" if aside else quoted(column)
    yield f"has skewness {signed(ladder.skewness[Scale()])}."
    best = ladder.suggested
    yield {
        "helps": f"Its {best.name} has {signed(ladder.skewness[best])}, so we suggest that.",
        "slight": "That is too slight to act on, so leave it as recorded.",
        "few rows": "A few rows at one end account for that, so leave it as recorded.",
        "no help": "No transform on offer evens it out well enough, so leave it as recorded.",
    }[ladder.verdict]
    if best.power == 0 and (best.shift or best.size):
        yield "That stands in for the logarithm, which cannot take zero or less."


def trend(found: Trend, x: Column, y: Column) -> Sentences:
    if found.r is None:
        yield "Without the rows that lie far from the rest, there is no pair to judge."
        return
    yield f"As recorded, the correlation is {signed(found.r)}."
    if (powers := found.powers) and found.r_after is not None:
        across = power_name(quoted(x), powers.x_power, powers.x_shift)
        up = power_name(quoted(y), powers.y_power, powers.y_shift)
        yield f"Try {up} against {across}:"
        yield f"a line then fits better, and the correlation is {signed(found.r_after)}."
        return
    yield {
        "straight": f"The cloud {'rises' if found.r > 0 else 'falls'} roughly along a straight "
        "line, so it needs no transform.",
        "curved": "The cloud does not follow one straight line, so that number sums it up badly, "
        "and neither the bulge rule nor logarithms straighten it.",
        "grouped": "That comes mostly from the gaps between the groups below: it does not hold "
        "within them.",
        "no trend": "That is too weak, or too uncertain, to show a rise or a fall.",
        "too few values": "There are too few different values to judge a bend.",
    }[found.form]


def groups(found: Findings) -> Sentences:
    yield "A group is a hill of the density, parted from the others by a deep valley that neither"
    yield "chance nor rounding explains."
    if (grouping := found.grouping) is None:
        yield _NONE
        yield "Groups that overlap, interlock or have only a few rows would escape this test."
        if not all(column.shape and not column.masses for column in found.columns):
            yield "A single repeated value does not count as a group."
        return
    where = listed(quoted(found.columns[side]) for side in grouping.seen_in)
    how = (
        " together"
        if grouping.seen_in[1:]
        else ", and no more in the pair" * (len(found.columns) - 1)
    )
    yield f"We find {found.groups} groups in {where}{how}."
    if aside := found.used - sum(grouping.sizes):
        yield f"No group takes in the {rows(aside)} far from the rest, or in a point mass."
    yield "Whether they are different kinds of thing is a question for someone who knows the"
    yield "subject: a valley can also come from a price step, or from two merged files."


def group_table(found: Findings) -> Cells:
    assert found.grouping
    cells = [["", "Rows", *(f"Median of {column.name}" for column in found.columns)]]
    for i, (size, medians) in enumerate(
        zip(found.grouping.sizes, found.grouping.medians, strict=True)
    ):
        cells.append([f"Group {i + 1}", f"{size:,}", *map(exact, found.columns, medians)])
    if by := found.comparison:
        cells[0].append(f"Commonest {by.name}")
        for i, row in enumerate(cells[1:]):
            counts = np.bincount(by.labels[found.grouping.labels == i])
            row.append(f"{by.levels[counts.argmax()].name} ({share(counts.max() / counts.sum())})")
    return cells


def comparison(by: Comparison, columns: Sequence[Column], found: Trend | None) -> Sentences:
    yield f"{quoted(by)} names {len(by.levels)} groups."
    for side, column in enumerate(columns):
        if not by.differ[side]:
            yield f"In the ranks of {quoted(column)}, they differ no more than chance allows."
            continue
        yield f"They account for {share(by.shares[side])} of the variation in the ranks of"
        yield f"{quoted(column)}, which is beyond chance."
        low, *_, high = sorted((level.quartiles[side][1], level.name) for level in by.levels)
        if low[0] < high[0]:
            yield f"Its median runs from {exact(column, low[0])} (“{low[1]}”)"
            yield f"to {exact(column, high[0])} (“{high[1]}”)."
    r = (found and found.r) or 0.0
    within = [level.r * np.sign(r) for level in by.levels if level.r is not None]
    if abs(r) > 0.1 and within[1:] and max(within) < -0.1:
        yield f"The correlation is {signed(r)} overall, yet it has the other sign within"
        yield "each group that has one: pooling the groups reverses the trend."
    yield "None of this shows that belonging to a group is the cause."


def level_table(by: Comparison, columns: Sequence[Column]) -> Cells:
    cells = [[by.name, "Rows", *(f"Median of {c.name} (middle half)" for c in columns)]]
    cells[0] += ["Correlation"] * (len(columns) - 1)
    for level in by.levels:
        middles = [
            f"{exact(c, median)} ({exact(c, low)} to {exact(c, high)})"
            for c, (low, median, high) in zip(columns, level.quartiles, strict=True)
        ]
        r = ["" if level.r is None else signed(level.r)] * (len(columns) - 1)
        cells.append([level.name, f"{level.rows:,}", *middles, *r])
    return cells
