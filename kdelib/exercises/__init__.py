"""Exercises that answer back: a solution ends with `ask`, and a student's work goes to `check`."""

from kdelib.exercises.marking import check
from kdelib.exercises.questions import Choice, Code, Number, ask

__all__ = ["Choice", "Code", "Number", "ask", "check"]
