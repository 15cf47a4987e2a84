"""`python -m benchmarks [group ...]`: time kdelib beside its peers and check its answers.

A group is a module of this package. It offers `cases()`, or a `report()` that prints its own table.
"""

import argparse
import importlib

from benchmarks.timing import machine, print_cases

GROUPS = [
    "density",
    "accuracy",
    "clustering",
    "overplotting",
    "transforms",
    "tables",
    "findings",
    "charts",
    "pages",
    "live",
    "sandboxes",
    "build",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="group", help=f"any of {', '.join(GROUPS)}")
    groups = parser.parse_args().groups or GROUPS
    if unknown := [group for group in groups if group not in GROUPS]:
        parser.error(f"group must be one of {', '.join(GROUPS)}; got {unknown[0]!r}.")
    print(f"Measured with `python -m benchmarks {' '.join(groups)}` on {machine()}.")
    for group in groups:
        print(f"\n## {group.capitalize()}\n")
        module = importlib.import_module(f"benchmarks.{group}")
        if hasattr(module, "report"):
            module.report()
        else:
            print_cases(module.cases())


if __name__ == "__main__":
    main()
