"""The words and marks by which people lay out a match, as patterns."""

import re

DASH = r"\-‐‑–—−"
DEFENDERS = "three|four|five|[345]"
BACK_LINE = (
    rf"(?:flat\s+)?back[ {DASH}]?(?:{DEFENDERS})"
    rf"|(?:{DEFENDERS})(?:[ {DASH}](?:at|in)[ {DASH}]the[ {DASH}]back|[ {DASH}]man\s+defen[cs]e)"
)
DIAMOND = r"(?:(?:midfield|narrow)\ )?diamond(?:\ midfield)?"
AND_DIAMOND = rf"(?:\ (?:with\ a\ )?{DIAMOND}|\ ?\({DIAMOND}\))?"
SHAPE = rf"(?:(?:{DIAMOND}\ |flat\ )?\d(?:[{DASH}./]?\d){{2,5}}{AND_DIAMOND}|{BACK_LINE})"
SHEET = r"(?:(?:confirmed|official|predicted|expected|likely)\ )?(?:xi|line.?up|team)"
OUT = "out|unavailable|injured|suspended|benched|dropped"
WILL = r"(?:(?:to|will)\s+)?"
DAY = "monday|tuesday|thursday|friday|saturday|sunday"
KEYWORDS = re.compile(
    rf"""(?<![\w'’{DASH}])(?:
      (?:against|vs?\.?|versus)\s+(?:an?\s+)?(?P<facing>{SHAPE}|{DIAMOND})
    | (?:in|playing|plays?|using|with|formation:?)\s+(?:an?\s+)?
        (?P<formation>{SHAPE}|{DIAMOND}|\d(?:[ {DASH}]+\d){{1,5}}(?!\.){AND_DIAMOND})
    | (?P<score>\d\d?\ ?[{DASH}:]\ ?\d\d?)
    | (?P<shape>{SHAPE})
    | (?P<hosting>(?:at\s+)?home\s+to|hosts?|hosting)
    | (?P<home>(?:at\s+)?home|\(h\))
    | (?P<away>away\s+from\s+home|away(?!\s+(?:to|at)\b)|\(a\))
    | (?P<visiting>away\s+(?:to|at)|at|visits?)
    | (?P<versus>v/s|vs?\.?|versus|against|x|plays?|playing|faces?)
    | (?P<win>{WILL}(?:wins?|beats?)) | (?P<lose>{WILL}loses?) | (?P<draw>{WILL}draws?)
    | (?P<bench>(?:unused\s+)?(?:subs|substitutes)(?:\s+not\s+used)?|bench(?!\ +\w))
    | (?P<without>with\s?out|w/o|minus|missing|no|not|drop|dropping|bench|instead\s+of)
    | (?P<absentees>(?<!\w\ )(?:{OUT})(?=:))
    | (?P<with>with|w/|starting|start)
    | (?P<replacing>(?:in\s+)?for)
    | (?P<picked>starts|in(?=\ *(?:[,;.\n]|and\b|$)))
    | (?P<supposing>(?:what\s+)?if)
    | (?P<out>(?:(?:is|are)\s+)?(?:{OUT}|on\s+the\s+bench))
    | (?P<filler>please|pls|thanks|but|formation|today|tonight|tomorrow|(?:on\s+)?(?:{DAY})
        |on\s+wednesday|(?:this|next|at\s+the)\s+week(?:end)?|(?:the\s+)?(?:next\s+)?(?:match|game)
        |\Awill(?=.*\b(?:beat|win|lose|draw)\b)
        |who\s+(?:wins|will\s+win)|next|(?:the\s+)?(?:score|result)(?:\s+(?:of|for))?)
    )(?![\w'’]|[{DASH}]\w)
    | (?P<at>@(?!everyone|here)(?<!<@)) | (?P<dotted>\bvs?\.(?=\w\w))
    | (?P<hashtag>\#[^\W\d]\w*\b(?!\ {SHEET}\b))
    """,
    re.IGNORECASE | re.VERBOSE,
)
READ_OUT = re.compile(r"(\D+?) (\d\d?),? (\D+?) (\d\d?)")  # As in "Everton 2 Arsenal 1".
LIST_BREAK = re.compile(rf"[,;:\n|/•·+&]|\s[{DASH}]\s|\band\b|\([^()]*\)|\d+[.)]?", re.IGNORECASE)
HEAD_BREAK = re.compile(r"[,;:\n]")
SPACED_DASH = re.compile(rf"\s[{DASH}]\s")
WORDS = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
NAME_ENDING = re.compile(rf"(?:['’]s?)?(?: {SHEET})?$", re.I)  # As in “Hull XI”.
HEADING = re.compile(rf" {SHEET}$", re.I)
FULL_LINE = re.compile(r":[^:\n]*\w[^\w:,\n]*\n")  # After “Out”: its names end with their line.
AFTER_RESULT = re.compile(r"(?:(?:to|over) +)?", re.I)  # As in “lose 2-1 to Hull”.
TEAM_SHEET_LABEL = re.compile(
    rf"gk|[lr]w?b|[lr]?cb|c?[da]m|[clr]m|[lr]w|st|cf|fw|def|mid|att|fwd|{SHEET}", re.I
)
