"""What a header suggests about its column."""

import re
from functools import lru_cache

_ROLES = {  # the first that fits
    "subject": r"subject|subj|head|entity|entity ?1|source entity|head entity",
    "relation": r"(relation|relationship|predicate)( type| name| label)?|rel|pred|verb|action",
    "object": r"object|obj|tail|target|value|entity ?2|target entity|tail entity",
    "precision": r"(.+ )?precision",
    "id": r"(.+ )?(id|uuid|guid|code|zip|postcode|isbn|sku|serial|phone|telephone)|id .+",
    "version": r"(.+ )?(version|ver|firmware)|build",
    "ordinal": r"(.+ )?(no|nr|num|number|#)|index|row",
    "remark": r"(.+ )?(notes?|comments?|remarks?|url|link|description|summary|synopsis|memo|e ?mail)|refs?",
    "birth": r"(.+ )?(born|birth|dob|birthday|birthdate)( .+)?",
    "death": r"(.+ )?(died|death|dod|deceased)( .+)?",
    "end": r"(?!.* (start|from)( date)?$)(.+ )?(end(s|ed|ing)?|until|till|left|finish(e[sd])?|stop(ped)?"
    r"|exp(ir\w+)?|ceased|revoked|lapsed|resigned|terminat\w+|eol"
    r"|leav(e|ing)|clos(ed?|ing)|return(ed)?|discharged?|resolved|retired|withdrawn|dissolved"
    r"|disbanded|abolished|defunct|decommissioned|discontinued|depart(ed|ure)|exit|cancell?ed|completed"
    r"|vacated|demolished)( .+)?"
    r"|(.+ )?(to|through|thru|out)( date| year| time)?|(last|final) (day|year|season|date|aired)"
    r"|end(date|year|time)|checkout",
    "start": r"(.+ )?(start(s|ed|ing)?|from|since|beg[aiu]n\w*|join(ed|ing)?|hired?|appointed|took|assumed"
    r"|effective|eff|w ?e ?f|as of|admitted|admission|opened|entered|commenc\w+|inaugurat\w+)( .+)?"
    r"|first (day|year|season|date|aired)|start(date|year|time)|check(ed)? ?in( date)?",
    "date": r"(.+ )?(\w*date|year|time|timestamp|datetime|dt|ts|season|day)s?( .+)?|when|(.+ )?(on|at)"
    r"|period|term|tenure|reign|month|founded|established|built|released?|created|published|aired|elected",
    "name": r"((full|display) )?name|who|person|people|holder|employee|player|member"
    r"|winners?|champions?|recipients?|laureates?",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
DATE_ROLES = ("start", "end", "date", "birth", "death")


@lru_cache(maxsize=1 << 12)
def words_of(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)\(.*\)", " ", header[:100], flags=re.DOTALL)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


@lru_cache(maxsize=1 << 12)
def role_of(header: str) -> str | None:
    words = words_of(header)
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(words)), None)


def says(header: str, pattern: str) -> bool:
    """Whether one of its words, or a run of them, fits."""
    return bool(re.search(rf"\b(?:{pattern})\b", words_of(header)))
