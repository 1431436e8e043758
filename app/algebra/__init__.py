"""One algebra for every question. A program is a tree of operators; `docs/algebra.md` describes each."""

from app.algebra.amounts import Count, LongestRun, Mean, Median, Total
from app.algebra.comparisons import Difference, Exceeds, Exists
from app.algebra.conditions import AllRows, Filled, Flagged, Threshold, Where
from app.algebra.dated import Current, Dated, Upcoming, WithPlans
from app.algebra.deadlines import Beyond
from app.algebra.durations import Duration, Spread
from app.algebra.fields import END, LENGTH, ROW, START, TIME
from app.algebra.gaps import Gap
from app.algebra.joins import Among, Like, Recurring
from app.algebra.outcome import Answer, Outcome
from app.algebra.picking import Pick, Senior
from app.algebra.program import Amount, Operator, Question, Rows, Run, Values, sentence
from app.algebra.relative import Against, Neighbour
from app.algebra.selection import Evidence, Selection
from app.algebra.tenures import Hull, Tenures
from app.algebra.vacancies import TimeVacant, Vacancies
from app.algebra.values import Combined, TopGroup, ValuesOf
from app.algebra.work import TooMuchWork

# isort: split
from app.algebra.serialising import Program, to_json  # last, to see every operator

# fmt: off
__all__ = [
    "END", "LENGTH", "ROW", "START", "TIME", "Against", "AllRows", "Among", "Amount", "Answer", "Beyond",
    "Combined", "Count", "Current", "Dated", "Difference", "Duration", "Evidence", "Exceeds", "Exists",
    "Filled", "Flagged", "Gap", "Hull", "Like", "LongestRun", "Mean", "Median", "Neighbour", "Operator",
    "Outcome", "Pick", "Program", "Question", "Recurring", "Rows", "Run", "Selection", "Senior", "Spread",
    "Tenures", "Threshold", "TimeVacant", "TooMuchWork", "TopGroup", "Total", "Upcoming", "Vacancies",
    "Values", "ValuesOf", "Where", "WithPlans", "sentence", "to_json",
]
# fmt: on
