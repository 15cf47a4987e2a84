"""What a student is told, and what an author is stopped from publishing."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from kdelib.exercises import Choice, Code, Number, ask, check
from kdelib.exercises.marking import mark, pack, unpack


def said(question, answer, key="key"):
    return mark(answer, unpack(pack(getattr(question, key)))) or "right"


def spread(values: np.ndarray, ddof: int = 0) -> float:
    return np.std(values, ddof=ddof)


def code(solution=spread, **options):
    cases = {"examples": [([1, 3], 0)], "tests": [([2, 4, 9], 1), (pl.Series([5.5, 1]), 1)]}
    return Code(solution, **cases | options)


@pytest.mark.parametrize(
    ("answer", "word"),
    [
        (0.784, "right"),
        (0.78, "right"),
        (np.float32(0.79), "right"),
        (Fraction(98, 125), "right"),
        (0.8, "Close"),
        (1.2, "does not add"),
        (-0.784, "sign"),
        (78.4, "percentage"),
        (0.1, "Too low"),
        (10**400, "Give one number"),
        (5, "Too high"),
        (..., "Not answered"),
        *[(odd, "Give one number") for odd in [(0, 78), "0.78", np.nan, np.inf, np.ones(2), True]],
    ],
)
def test_a_number_gets_its_word(answer, word):
    assert word in said(Number("Ink", 0.784, mistakes={1.2: "Ink does not add."}), answer)


@pytest.mark.parametrize("unit", [1e-15, 1, 1e12])
def test_tolerances_follow_the_units_and_include_their_ends(unit):
    question = Number("x", 0.3 * unit, within=0.1 * unit)
    verdicts = [said(question, x * unit) == "right" for x in (0.19, 0.2, 0.4, 0.41)]
    assert verdicts == [False, True, True, False]


def test_a_count_is_exact_and_zero_forgives_rounding():
    count = Number("n", np.int64(500))
    assert [said(count, n) for n in (499, 500.0, 501)] == ["Too low.", "right", "Too high."]
    assert said(Number("x", 0.0), 0.1 + 0.2 - 0.3) == "right"


def test_the_order_of_options_does_not_tell_the_answer():
    options = ["9 bins", "300 bins", "3,000 bins", "None", "some"]
    for letter, right in zip("abcde", options, strict=True):
        question = Choice("?", right, mistakes={o: o for o in options[::-1] if o != right})
        assert question.wording["options"] == options
        assert [said(question, x) for x in "abcde"] == [
            "right" if x == letter else o for x, o in zip("abcde", options, strict=True)
        ]
    assert '"A" to "E"' in said(question, "AB")


def fails(values, ddof):
    values = values + 1
    return values[99]


@pytest.mark.parametrize(
    ("answer", "word"),
    [
        (lambda v, d: float(np.sqrt(((v - v.mean()) ** 2).sum() / (len(v) - d))), "right"),
        (lambda v, d: v.var(ddof=d), "That is the variance."),
        (lambda v, d: v.max(), "spread([1, 3], 0) should give 1, but gives 3."),
        (lambda v, d: 1, "The examples work, but spread([2, 4, 9], 1) gives 1, which is not right"),
        (lambda v, d: print(v.std(ddof=d)), "gives nothing back"),
        (lambda v, d: [v.std(ddof=d)], "should give 1, but gives [1]"),
        (lambda v, d: np.nan, "gives nan"),
        (lambda v, d: object(), "should give 1"),
        (lambda v: 1, "TypeError"),
        (lambda v, d: sys.exit(), "SystemExit"),
        (fails, f"at line {fails.__code__.co_firstlineno + 2} with IndexError"),
        (3.6, "should be a function"),
    ],
)
def test_code_gets_its_word(answer, word):
    question = code(mistakes={lambda v, d: spread(v, d) ** 2: "That is the variance."})
    assert word in said(question, answer)
    assert "3.60" not in said(question, answer)  # the result of a test


def test_the_default_starter_is_the_bare_def_line():
    assert code().wording["starter"] == "def spread(values, ddof=0):\n    ..."


def test_results_may_be_mixed_and_arguments_may_be_changed():
    def ends(table, groups):
        table["x"].sort()
        return {"ends": (table["x"][0], np.nan), "sizes": [g.size for g in groups], "by": "x"}

    case = ({"x": [3, 1]}, [[1], [1, 2]])
    question = Code(ends, examples=[case], tests=[case])
    right = {"by": "x", "sizes": np.array([1, 2]), "ends": [1.0, np.nan]}
    assert said(question, lambda table, _: right if table["x"][0] == 3 else 0) == "right"
    assert said(question, lambda *_: right | {"by": "y"}) != "right"


def test_an_open_key_is_the_same_whatever_the_answer():
    def same(a, b):
        return pack(a.open_key) == pack(b.open_key)

    assert same(Number("x", 1, mistakes={2: "No."}), Number("x", -7.5, within=3))
    assert same(Choice("?", "a", mistakes={"b": "No."}), Choice("?", "b", mistakes={"a": "Nor."}))
    assert same(code(), code(tests=[([7, 9], 1)], mistakes={lambda v, d: 0: "No."}))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Number("x", 1.0, mistakes={1.005: "No."}), "from the solution"),
        (lambda: Number("x", 1.0, mistakes={2: "A.", 2.01: "B."}), "'B.' from 'A.'"),
        (lambda: Number("x", 1, mistakes={"No.": 2}), "a mistake must be one finite number"),
        (lambda: Number("x", 1, mistakes={2: ""}), "its word"),
        (lambda: Number("x", np.nan), "finite"),
        (lambda: Number("x", [1, 2]), "one finite number"),
        (lambda: Number("x", 1, within=-1), "0 or more"),
        (lambda: Choice("?", 1, mistakes={"1": "No.", 2: "No."}), "all different"),
        (lambda: Choice("?", 1, mistakes={}), "from 1 to 25"),
        (lambda: code(mistakes={lambda v, d: v.std(ddof=d): "No."}), "from the solution"),
        (lambda: code(starter="def other(): ..."), "must define spread"),
        (lambda: code(starter="def spread(v, d): return v.std(ddof=d)"), "already passes"),
        (lambda: code(tests=[]), "one or more cases"),
        (lambda: code(tests=[(np.random.default_rng(0).random(20_000), 1)]), "limit is 100"),
        (lambda: code(lambda v, d: 1), "made with def"),
        (lambda: ask(Number(3, 3)), "must be text"),
        (lambda: ask(), "one or more"),
        (lambda: ask(code(), code()), "only one Code"),
    ],
)
def test_a_faulty_check_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_solution_that_fails_its_own_check_or_cannot_travel_is_refused():
    def unseeded(values, ddof):
        return np.random.default_rng().random()

    def opaque(values, ddof):
        return {1, 2}

    with pytest.raises(ValueError, match="fails its own solution"):
        code(unseeded)
    with pytest.raises(ValueError, match="must take and return numbers"):
        code(opaque)


def test_a_check_prints_its_verdict_with_numpy_alone(capsys):
    assert not check(2, pack(Number("x", 1).key), "first")
    assert capsys.readouterr().out == "first: Too high.\n"
    program = (
        "import sys, kdelib.exercises as e\n"
        f"assert e.check(lambda v, d: v.std(ddof=d), {pack(code().key)!r})\n"
        "assert not {'pandas', 'scipy', 'altair', 'IPython'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
