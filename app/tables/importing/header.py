"""A table's header row, and what each column's header and cells suggest about it."""

import re
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from app.errors import InputError
from app.tables.date_cells import read_cell
from app.tables.identity import tidy
from app.tables.importing.dates import looks_like_date
from app.tables.importing.report import Report

WINNER = r"winners?|champions?|recipients?|laureates?"
_SAMPLE = 200
_ROLES = {  # the first that fits
    "subject": r"subject|subj|head|entity|entity ?1|source entity|head entity",
    "relation": r"(relation|relationship|predicate)( type| name| label)?|rel|pred|verb|action",
    "object": r"object|obj|tail|target|value|entity ?2|target entity|tail entity",
    "remark": r"(.+ )?(id|notes?|comments?|remarks?|url|link|description|e ?mail|phone)|no|index|row|refs?",
    "end": r"(.+ )?(end(s|ed|ing)?|until|till|left|finish(ed)?|stop(ped)?|expir\w+|terminat\w+|leaving)( .+)?"
    r"|(.+ )?(to|through|thru|out)( date| year)?|(last|final) (day|year|season|date)|end(date|year|time)",
    "start": r"(.+ )?(start(s|ed|ing)?|from|since|beg[aiu]n\w*|joined|hired?|appointed|took|assumed)( .+)?"
    r"|first (day|year|season|date)|start(date|year|time)",
    "date": r"(.+ )?(date|year|time|timestamp|season|day)s?( .+)?|when|on|period|term|tenure|reign|month",
    "name": r"(full )?name|who|person|people|holder|employee|player|member|" + WINNER,
}
DATE_ROLES = ("start", "end", "date")


@dataclass(frozen=True)
class Column:
    key: str  # in the grid
    number: int
    header: str
    sample: tuple[str, ...]

    @property
    def words(self) -> str:
        return words_of(self.header)

    @property
    def role(self) -> str | None:
        return role_of(self.header)

    @property
    def holds_dates(self) -> bool:
        """Under a header that promises dates a few will do. Elsewhere, 17 and 52000 are only numbers."""
        cells = [cell for cell in self.sample if not _stands_for_no_date(cell)]
        if self.role in ("subject", "relation", "object", "remark"):
            return False
        if self.role in DATE_ROLES:
            numbers = self.role == "date" and all(re.fullmatch(r"\d\d?(\.\d+)?", cell) for cell in cells)
            datelike = sum(
                looks_like_date(cell) or bool(re.search(r"\d{4}|\d[/.]\d", cell)) for cell in cells
            )
            plainly_named = self.words in DATE_ROLES and any(re.search(r"\d", cell) for cell in cells)
            return not cells or plainly_named or (not numbers and datelike >= len(cells) / 4)
        return bool(cells) and sum(map(_surely_date, cells)) >= 0.8 * len(cells)

    @property
    def holds_numbers(self) -> bool:
        return all(re.fullmatch(r"[-+$€£]?[\d.,\s]+%?", cell) for cell in self.sample)

    def __str__(self) -> str:
        return repr(self.header) if self.header else f"column {self.number}"


def words_of(header: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*\)", " ", header[:100]).lower()))


def role_of(header: str) -> str | None:
    words = words_of(header)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words)), None)


def split_header(
    cells: pl.DataFrame, header_row: int | None, path: Path, report: Report
) -> tuple[list[Column], pl.DataFrame]:
    """The columns that hold anything, and the rows under the header."""
    if header_row is None:
        header_row = _find_header(cells.head(50).rows())
    keys = cells.columns[1:]
    header = next(iter(cells.filter(pl.col("row") == header_row).select(keys).rows()), None)
    if header is None and header_row:
        raise InputError(f"Row {header_row} of {path} is empty, so it cannot be the header.")
    whole_row = pl.concat_str(keys or pl.lit(""), separator=", ", ignore_nulls=True)
    report.add("Above the header, left out", cells.filter(pl.col("row") < header_row), whole_row)
    body = cells.filter(pl.col("row") > header_row)
    if header:
        repeats = pl.all_horizontal(
            pl.col(key).eq_missing(cell) for key, cell in zip(keys, header, strict=True)
        )
        report.add("The header again, left out", body.filter(repeats))
        body = body.filter(~repeats)
    if body.is_empty():
        raise InputError(f"{path} has no rows of facts.")
    columns = []
    for number, (key, name) in enumerate(zip(keys, header or [None] * len(keys), strict=True), 1):
        filled = body[key].drop_nulls()
        if name or len(filled) > body.height / 2 or (len(filled) and not header):
            sample = filled.gather_every(len(filled) // _SAMPLE + 1)
            columns.append(Column(key, number, tidy(name or ""), tuple(sample)))
    if beyond := keys[max((column.number for column in columns), default=0) :]:
        # Usually a separator inside a name, which has pushed every later cell into the wrong column.
        overflows = pl.any_horizontal(pl.col(beyond).is_not_null())
        report.add("More cells than the header has, left out", body.filter(overflows), whole_row)
        body = body.filter(~overflows)
    return columns, body


def _find_header(rows: list[tuple]) -> int:
    """The row before the facts that looks most like names of columns; 0 if the facts start at once."""
    filled = [(row, {n: cell for n, cell in enumerate(cells) if cell}) for row, *cells in rows]
    widest = max((len(cells) for _, cells in filled), default=0)
    best, best_score = 0, (0, 0)
    for row, cells in filled:
        dated = {n for n, cell in cells.items() if _surely_date(cell)}
        if dated and len(cells) >= max(widest - 1, 3):
            if best and best_score[0] == 0 and not dated <= dict(filled)[best].keys():
                return 0  # that was a title, or a fact without dates
            break
        if dated and best_score[0] > 1:
            break
        score = len({role_of(cell) for cell in cells.values()} - {None}), len(cells)
        if not dated and len(cells) > 1 and len(cells) >= widest / 2 and score > best_score:
            best, best_score = row, score
    return best


def _surely_date(cell: str) -> bool:
    if re.fullmatch(r"[-+]?\d+(\.\d+)?", cell):
        return bool(re.fullmatch(r"(0\d|1\d|20)\d\d(\.0)?|(19|20)\d{6}", cell)) and looks_like_date(cell)
    return looks_like_date(cell)


def _stands_for_no_date(cell: str) -> bool:
    try:
        period = read_cell(cell)
    except ValueError:
        return False
    return period is None or not period.dated
