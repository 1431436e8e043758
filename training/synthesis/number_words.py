"""Numbers as people say them."""

import math
import random
from datetime import timedelta

_COUNTS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
_ORDINALS = [
    "zeroth",
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
]
_CURRENCIES = {"£": "pounds", "$": "dollars", "€": "euros", "¥": "yen", "₹": "rupees"}
_SECONDS = {
    "year": 31_557_600,
    "month": 2_629_800,
    "week": 604_800,
    "day": 86_400,
    "hour": 3600,
    "minute": 60,
}


def suffixed(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def say_count(number: int, rng: random.Random) -> str:
    return _COUNTS[number] if 0 <= number < len(_COUNTS) and rng.random() < 0.5 else str(number)


def say_counting(role: str, rng: random.Random) -> str:
    """For the roles that need no field."""
    if role.endswith("nth"):
        number = rng.choice([2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, rng.randint(6, 10), rng.randint(2, 45)])
        return _ORDINALS[number] if number < len(_ORDINALS) and rng.random() < 0.75 else suffixed(number)
    if role == "limit":
        return say_count(rng.choice([2, 3, 3, 3, 4, 5, 5, 10]), rng)
    number = rng.choice([1, 1, 2, 2, 2, 3, 3, 4, 5][2 * (role == "times>=") :])
    return ["once", "twice"][number - 1] if number < 3 else f"{say_count(number, rng)} times"


def with_unit(digits: str, unit: str) -> str:
    return unit + digits if unit in _CURRENCIES else digits + " " * (unit not in ("", "%")) + unit


def bound_for(value: float, role: str, spread: float, rng: random.Random) -> float:
    """A number, round if it can be, that `value` stands in `role` to."""
    if role[0] not in "<>":
        return value
    step = 10 ** math.floor(math.log10(max(spread, 1e-3) / rng.choice([2, 5])))
    step = max(step, 1) if value == int(value) else step
    steps = math.ceil(value / step) - 1 if role[0] == ">" else math.floor(value / step) + 1
    bound = round((steps + rng.randint(0, 2) * (-1 if role[0] == ">" else 1)) * step, 6)
    return value if bound <= 0 <= value else bound


def say_amount(value: float, unit: str, rng: random.Random) -> str:
    digits = f"{value:{rng.choice(['', '', ','])}.6f}".rstrip("0").rstrip(".")
    if value >= 1e6 and not value % 1e5 and rng.random() < 0.7:
        digits = f"{value / 1e6:g}{rng.choice([' million', 'm'] if unit in _CURRENCIES else [' million'])}"
    elif 1e3 <= value < 1e6 and not value % 1e3 and rng.random() < 0.3:
        digits = f"{value / 1e3:g}k"
    elif not unit and value == int(value) and rng.random() < 0.4:
        return say_count(int(value), rng)
    if unit in _CURRENCIES and rng.random() < 0.12:
        return f"{digits} {_CURRENCIES[unit]}"
    return with_unit(digits, unit if rng.random() < 0.65 else "")


def say_length(length: timedelta, role: str, rng: random.Random) -> str:
    seconds = length.total_seconds() * {">": 0.7, "<": 1.5}.get(role[0], 1)
    unit = rng.choice([unit for unit, size in _SECONDS.items() if 1 <= seconds / size < 100] or ["year"])
    count = max(1, round(seconds / _SECONDS[unit]))
    if count == 1 and rng.random() < 0.7:
        return "an hour" if unit == "hour" else f"a {unit}"
    return f"{say_count(count, rng)} {unit}{'s' * (count > 1)}"
