"""Units of measure, in cells, headers and questions."""

from app.tables.time import DAY, HOUR, MINUTE

YEAR = 365.2425 * DAY


def _sizes(sizes: dict[str, float]) -> dict[str, float]:
    return {name: size for names, size in sizes.items() for name in names.split()}


WEIGHT = _sizes(
    {"mg milligram": 0.001, "g gram": 1, "kg kilo kilogram": 1000, "t ton tonne": 1e6}
    | {"oz ounce": 28.349523125, "lb pound": 453.59237, "st stone": 6350.29318}
)
DISTANCE = _sizes(
    {"mm millimetre millimeter": 0.001, "cm centimetre centimeter": 0.01, "m metre meter": 1}
    | {"km kilometre kilometer": 1000, "in inch inche": 0.0254, "ft foot feet": 0.3048}
    | {"yd yard": 0.9144, "mi mile": 1609.344}
)
DURATION = _sizes(
    {"ms": 0.001, "s sec second": 1, "m min minute": MINUTE, "h hr hour": HOUR, "d day": DAY}
    | {"wk week": 7 * DAY, "fortnight": 14 * DAY, "month": YEAR / 12, "yr year": YEAR}
    | {"decade": 10 * YEAR, "century centurie": 100 * YEAR}
)
MEASURES = [
    WEIGHT,
    DISTANCE,
    _sizes({"ml millilitre milliliter": 0.001, "cl": 0.01, "l litre liter": 1}),
    _sizes({"kb kilobyte": 1e3, "mb megabyte": 1e6, "gb gigabyte": 1e9, "tb terabyte": 1e12}),
    DURATION,
]
_CURRENCIES = [
    _sizes({"$ usd cad aud dollar": 1, "cent": 0.01}),
    _sizes({"£ gbp pound": 1, "p pence": 0.01}),
    _sizes({"€ eur euro": 1, "cent": 0.01}),
    _sizes({"¥ jpy yen": 1}),
    _sizes({"₹ inr rupee": 1}),
    _sizes({"chf franc": 1}),
]
_QUANTITIES = MEASURES + _CURRENCIES
_NAMES = {name for sizes in _QUANTITIES for name in sizes}


def unit_named(text: str) -> str | None:
    """Of "Miles", "lbs." or "US$"."""
    word = text.lower().rstrip(".")
    signs = [letter for letter in word if not letter.isalpha()]
    return next((name for name in (word, word.removesuffix("s"), *signs) if name in _NAMES), None)


def is_currency(unit: str | None) -> bool:
    return any(unit in sizes for sizes in _CURRENCIES) and unit not in WEIGHT


def converted(amount: float, unit: str | None, into: str | None) -> float | None:
    """None unless both measure one thing. Rounded, so that 90 minutes are exactly 1.5 hours."""
    for sizes in _QUANTITIES:
        if unit in sizes and into in sizes:
            return float(f"{amount * sizes[unit] / sizes[into]:.15g}")
    return None
