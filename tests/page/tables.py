"""What the servers of these tests hold."""

MARKUP = "<img src=x onerror=document.title='hacked'>"
FACTS = [
    ("Ada Quill", "CEO of", "Acme", "1990-03-01", "2000-03-01"),
    ("Bruno Varga", "CEO of", "Acme", "2000-03-01", "2010-03-01"),
    ("Chloé Okafor", "CEO of", "Acme", "2010-03-01", ""),
    ("Dara Lindqvist", "CEO of", "Globex", "1980", "1985"),
    ("Emil Lindqvist", "CEO of", "Globex", "1985", "1999"),
    (MARKUP, "CEO of", "Initech", "2001", "2005"),
    ("Farah Nasser", "CEO of", "Initech", "2005", "2009"),
    *[(f"Envoy {n}", "visited", "Norway", *[f"{1900 + n // 30}-06-{n % 30 + 1:02}"] * 2) for n in range(600)],
]
BEFORE = "Who was CEO of Acme before Bruno Varga?"
HUB = "Who visited Norway in 1910?"
KEY = "a-key-for-the-page"
FORMULAS = ["=1+1", "@SUM(A1)", "+1 call", "-2+3"]
TABLES = {
    "staff": [
        ("Name", "Team", "Salary", "From", "To"),
        ("Ada Quill", "Research", "$90,000", "2001-03-01", "2009-03-01"),
        ('Bo "Bee", Jr', "Sales", "$50,500", "2005-01-01", ""),
        *[(name, "Formulas", "-$5", "2010-01-01", "2011-01-01") for name in FORMULAS],
        *[(f"Temp {n}", "Agency", "$100", "2012-01-01", "2013-01-01") for n in range(250)],
    ],
    "rota": [
        ("Nurse", "Ward", "Start", "End"),
        ("Cy Marsh", "North", "2024-03-01T06:00:00+01:00", "2024-03-01T14:00:00+01:00"),
        ("Di Rook", "North", "2024-03-01T14:00:00+01:00", "2024-03-01T17:35:00+01:00"),
    ],
    "consuls": [("Consul", "City", "From", "To"), ("Gaius Fabius", "Rome", "45 BC", "44 BC")],
}


def rows_of(table, column=None, name=None):
    rows = {"op": "all_rows", "table": table}
    return {"op": "where", "rows": rows, "column": column, "names": [name]} if column else rows


def values_of(field, rows):
    return {"op": "values_of", "field": field, "rows": rows}


def holders_around(when, holder, office):
    rows = rows_of("position held", "object", office)
    anchor = {"op": "where", "column": "subject", "names": [holder], "rows": rows}
    return {"when": when, "rows": rows, "anchor": anchor}
