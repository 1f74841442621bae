"""What the name of a business looks like."""

import re

from pipeline.reading.values.folding import fold, squeeze

_SURE_FORMS = (
    r"g?gmbh(?: ?(?:&|\+|und) ?co\.? ?(?:kg|ohg)(?:aa)?)?|ges\.? ?m\.?b\.?h|mbh|ug(?: \(haftungsbeschrankt\))?|ohg|gbr|kgaa"
    r"|(?:pvt|pty|pte|\(pty\)|\(p\)|co|private)[ .,]{0,3}(?:ltd|limited)|ltd|limited|ltda|l\.?l\.?c|l\.?l\.?p|plc|pllc|inc"
    r"|incorporated|corp|corporation|sdn[ .,]{0,2}bhd|berhad|bhd|s/b|s\.?a\.?r\.?l|s\.a r\.l|sasu|eurl|s\.?r\.?l\.?s?"
    r"|s\.p\.a|s\.?n\.?c|s\.?l\.?u|s\.a\.u|s\.?a\.? de c\.?v|b\.?v\.?b\.?a|sprl|b\.?v|n\.v|v\.?o\.?f|s\.? ?r\.? ?o"
    r"|sp\.? ?z ?o\.? ?o|sp\. ?[jk]|lda|unipessoal|eireli|aps|a/s|oyj|kft|zrt|d\.o\.o|e\.v|e\.k|s\.a\.s|s\.a|s\.l|a\.s"
    r"|fze|fzco|w\.?l\.?l|pjsc|qpsc"
)
_ALSO_WORDS = r"ag|kg|se|sa|sas|sl|spa|nv|ab|as|oy|eg|co|lp|sb|ou|company"
LEGAL_FORM = re.compile(
    rf"(?<=[ ,.)(])(?:(?:{_SURE_FORMS})(?![\w/-]|\.\w)|(?<!\d )(?:{_ALSO_WORDS})(?=\.?(?:$|,| [-|•·(])))\.?"
)
TRADE_WORD = re.compile(
    r"\b(?:trading|traders?|enterprises?|services?|solutions?|systems?|technolog\w+|industr\w+|engineering|consult\w+"
    r"|associates|partners?|group|holdings?|international|logistics?|supplies|supply|stores?|shop|mart|market\w*"
    r"|restaurants?|restoran|cafe|coffee|bakery|hotels?|hardware|pharmacy|agency|agencies|studios?|media|software"
    r"|motors?|electric\w*|electronics|construction|foods?|stationery|books\w*|labs?|design|digitals?|sons|bros"
    r"|university|institute|foundation|association|department|departement|kedai|syarikat|perniagaan|exports?|imports?)\b"
)
BANK_WORD = re.compile(
    r"bank\b|\bbanks?\b|\bban(?:que|ca|co|ka)\b|sparkasse|\bcaixa|\bcaja\b|sporitelna|postfinance"
)
WEB_ADDRESS = re.compile(
    r"(?:@|www\.|://)(?:[a-z0-9-]+\.)*?([a-z0-9-]{3,})\.(?:com?\.|org\.|net\.)?[a-z]{2,6}(?![\w.-]*\w)"
)
MAIL_HOSTS = frozenset(
    {
        "gmail",
        "googlemail",
        "yahoo",
        "hotmail",
        "outlook",
        "live",
        "icloud",
        "gmx",
        "web",
        "aol",
        "mail",
        "email",
    }
)


def name_key(name: str) -> str:
    """The same for "ACME Ltd." and "Acme"."""
    folded = fold(name)
    return squeeze(LEGAL_FORM.sub("", folded)).removeprefix("the") or squeeze(folded)


def domains(folded: str) -> list[str]:
    """The names under which web and mail addresses are registered: "acme" for billing@eu.acme.co.uk."""
    return [squeeze(name) for name in WEB_ADDRESS.findall(folded) if name not in MAIL_HOSTS]


def owns_domain(name: str, domain: str) -> bool:
    key = name_key(name)
    if len(key) < 3:
        return False
    words = re.findall(r"\w+", fold(name))
    initials = "".join(word[0] for word in words)
    return (
        domain.startswith(key)
        or (len(key) > 4 and key in domain)
        or (len(domain) > 3 and key.startswith(domain))
        or (len(words[0]) > 4 and domain.startswith(words[0]) and len(words) > 1 and words[1][:3] in domain)
        or (len(domain) > 2 and initials.startswith(domain))
    )
