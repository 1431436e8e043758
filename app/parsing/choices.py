"""The parts that a program is put together from. `training/wordings/README.md` says what each means."""

# One value of each describes a question. The first is the default.
CHOICES = {
    "ask": (
        *("value", "count", "times", "distinct", "sum", "mean", "median", "spread", "duration"),
        *("most", "fewest", "most_total", "least_total", "any", "none", "never", "count_never", "both"),
        *("run", "vacant", "time_vacant", "elapsed", "between"),
        *("gap", "difference", "count_difference", "exceeds"),
    ),
    "pick": ("none", "first", "last", "top", "bottom", "largest", "smallest"),
    "tense": ("ever", "now", "future", "plans"),
    "state": ("none", "blank", "filled", "true", "false"),
    "deadline": ("none", "passed", "missed", "met"),
    "unit": ("none", "year", "month", "week", "day", "hour", "minute"),
    "mutual": ("no", "yes"),
    "convention": ("tenures", "steps", "steps_with_anchor"),
    # These count only beside an anchor.
    "relation": (
        *("next", "previous", "after", "before", "during", "since", "until"),
        *("same_day", "same_month", "same_year", "below", "above", "all_below", "all_above"),
        *("same", "more", "less", "versus"),
    ),
    "anchor_edge": ("whole", "start", "end"),
    "occasion": ("each", "first", "last", "span", "senior"),
    "scope": ("peer", "other"),
}

# What a table, or one of its fields, can be chosen for.
TABLE_SLOTS = ("main", "anchor", "filter")
FIELD_SLOTS = ("answer", "measure", "key", "state", "due", "actual", "when", "beside", "join", "via")

# What a mention can do. Each sort of mention has its own roles, and any may go unused.
NAME_ROLES = ("is", "not", "check", "anchor", "filter")
NUMBER_ROLES = (
    "=",
    "!=",
    ">",
    "<",
    ">=",
    "<=",
    "anchor=",
    "nth",
    "anchor_nth",
    "limit",
    "times=",
    "times>",
    "times>=",
)
DATE_ROLES = (
    "in",
    "not_in",
    "before",
    "after",
    "since",
    "until",
    "from",
    "to",
    "anchor_in",
    "filter_in",
    "moment",
)
ROLES = ("unused", *NAME_ROLES, *NUMBER_ROLES, *DATE_ROLES)

# The roles that take no field, and the part of the program that each of the others describes.
FIELDLESS = frozenset({"nth", "anchor_nth", "limit", "times=", "times>", "times>=", "moment"})
CLAUSE_OF = dict.fromkeys(("anchor", "anchor=", "anchor_in"), "anchor") | dict.fromkeys(
    ("filter", "filter_in"), "filter"
)

# The sort of field that each slot needs, where it is in use, by the choice that it serves.
FIELD_ROWS: dict[tuple[str, str], str] = {
    **{("answer", ask): "value" for ask in ("value", "distinct", "most", "fewest")},
    **{("answer", ask): "value" for ask in ("most_total", "least_total", "never", "count_never", "both")},
    **{("answer", ask): "amount" for ask in ("sum", "mean", "median", "difference")},
    **{("answer", ask): "time" for ask in ("elapsed", "between", "gap")},
    ("answer", "spread"): "order",
    ("answer", "exceeds"): "size",
    **{("measure", ask): "amount" for ask in ("most_total", "least_total")},
    ("measure", "between"): "time",
    **{("key", pick): "time" for pick in ("first", "last")},
    **{("key", pick): "amount" for pick in ("largest", "smallest")},
    **{("state", state): "cell" for state in ("blank", "filled")},
    **{("state", state): "flag" for state in ("true", "false")},
    ("due", "passed"): "further date",
    **{(slot, deadline): "order" for slot in ("due", "actual") for deadline in ("missed", "met")},
    **{("beside", relation): "any" for relation in ("next", "previous")},  # `@row` stands for none
    ("beside", "same"): "value",
    **{("beside", relation): "order" for relation in ("more", "less")},
    ("when", ""): "time",
    ("join", ""): "name",
    ("via", ""): "name",
}
