"""`read_table`, which must work out the format, beside pandas, which is told it."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import kdelib
from benchmarks.timing import Case

FORMATS: dict[str, tuple[str, dict[str, Any], tuple[int, ...]]] = {
    "CSV": ("csv", {}, (1000, 10**5, 10**6)),
    "gzip": ("csv.gz", {"compression": {"method": "gzip", "compresslevel": 1}}, (10**6,)),
    "UTF-16, decimal commas": ("csv", {"sep": ";", "decimal": ",", "encoding": "utf-16"}, (10**6,)),
    "spaces": ("txt", {"sep": " ", "na_rep": "NA"}, (10**6,)),
    "Excel": ("xlsx", {}, (1000, 10**4)),
}


def gappy_table(n: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "place": rng.choice(["Zürich", "Oslo", "Washington, D.C."], n),
            "count": rng.poisson(20, n),
            "x": rng.normal(size=n).round(4),
            "y": np.where(rng.random(n) < 0.02, np.nan, rng.lognormal(size=n).round(2)),
        }
    )


def same_table(written: pd.DataFrame, read: pd.DataFrame) -> str:
    pd.testing.assert_frame_equal(read, written)
    return "same table"


def cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        for name, (suffix, options, sizes) in FORMATS.items():
            for n in sizes:
                table, file = gappy_table(n), Path(folder, f"table.{suffix}")
                if suffix == "xlsx":
                    table.to_excel(file, index=False)
                    peer = partial(pd.read_excel, file)
                else:
                    table.to_csv(file, index=False, **options)
                    told = {key: value for key, value in options.items() if key != "na_rep"}
                    peer = partial(pd.read_csv, file, **told)
                ours, check = partial(kdelib.read_table, file), partial(same_table, table)
                yield Case(f"Read {name}", n, ours, {"pandas": peer}, check)
