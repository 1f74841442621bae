"""What the name of a business looks like."""

import re
from functools import lru_cache

from pipeline.reading.values.folding import fold, squeeze

_SURE_FORMS = "|".join(
    (
        r"g?gmbh(?: ?(?:&|\+|und) ?co\.? ?(?:kg|ohg)(?:aa)?)?|ges\.? ?m\.?b\.?h|mbh|ohg|gbr|kgaa|e\.v|e\.k",
        r"ug(?: \(haftungsbeschränkt\))?|(?:pvt|pty|pte|\(pty\)|\(p\)|co|private)[ .,]{0,3}(?:ltd|limited)",
        r"ltd|limited|l\.?l\.?c|l\.?l\.?p|plc|pllc|inc|incorporated|corp|corporation|p\.c|dds|dmd|cpas?|esq|k\.k|b\.s\.c",
        r"sdn[ .,]{0,2}bhd|berhad|bhd|s/b|fze|fzco|fzc|fz-llc|dmcc|w\.?l\.?l|pjsc|qpsc",
        r"s\.?a\.?r\.?l|s\.[aà] r\.l|sasu|eurl|s\.?r\.?l\.?s?|s\.p\.a|s\.?n\.?c|s\.a\.s|s\.?l\.?u|s\.a\.u",
        r"s\.?a\.? de c\.?v|s\.? de r\.?l\.?(?: de c\.?v)?|(?<!u\.)s\.a|s\.l|ltda|lda|unipessoal|eireli",
        r"b\.?v\.?b\.?a|sprl|b\.?v|(?<!t\.)n\.v|v\.?o\.?f|aps|a/s|oyj|kft|zrt|d\.o\.o",
        r"(?:spol\. )?s\.? ?r\.? ?o|a\.s|sp\.? ?z ?o\.? ?o|sp\. ?[jk]",
    )
)
_ALSO_WORDS = r"ag|kg|se|sa|sas|sl|spa|nv|ab|as|oy|eg|co|lp|sb|ou|oü|uc|ulc"
_AT_THE_END = rf"(?<!\d )(?:{_ALSO_WORDS})(?=\.?(?:$|,| [-–|•·(]))"
_IN_A_SENTENCE = r"(?-i:(?:AG|KG|SE|SAS?|SL|NV|AB|AS|Oy)(?= [a-z]))"
LEGAL_FORM = re.compile(
    rf"(?<=[ ,.)(])(?:(?:{_SURE_FORMS})(?![\w/-]|\.\w| (?:vat|gst|tax))|{_AT_THE_END}|{_IN_A_SENTENCE})\.?",
    re.IGNORECASE,
)
LEADING_FORM = re.compile(r"(?:sarl|sas|sasu|eurl|sci|pt\.?|uab|sia|ooo) \w", re.IGNORECASE)
TRADE_WORD = re.compile(
    r"\b(?:trading|traders?|enterprises?|services?|solutions?|systems?|technolog\w+|industr\w+|engineering"
    r"|consult\w+|associates|partners?|group|holdings?|international|logistics?|supplies|supply|stores?|shop"
    r"|mart|market\w*|restaurants?|restoran|cafe|coffee|bakery|hotels?|hardware|pharmacy|agency|agencies"
    r"|studios?|media|software|motors?|electric\w*|electronics|construction|foods?|stationery|books\w*|labs?"
    r"|design|digitals?|sons|bros|university|institute|foundation|association|company|exports?|imports?"
    r"|cooperative|utilities|plumbing|distribut\w+|wholesale|freight|shipping|packaging|printing"
    r"|kedai|syarikat|perniagaan)\b"
)
BANK_WORD = re.compile(
    r"bank\b|\bbanks?\b|\bban(?:que|ca|co|ka)\b|sparkasse|\bcaixa|\bcaja\b|sporitelna|postfinance"
)
WEB_ADDRESS = re.compile(
    r"(?:@|www\.|://)(?:[a-z0-9-]+\.)*?([a-z0-9-]{3,})\.(?:com?\.|org\.|net\.)?[a-z]{2,12}(?![\w.-]*\w)"
)
BARE_SITE = re.compile(r"(?<![\w@./-])([a-z][a-z0-9-]{3,})\.(?:com|net|org|io|co)(?![\w@-])")
MAIL_HOST = re.compile(r"g?(?:oogle|hot|e)?mail|yahoo|outlook|live|icloud|gmx|web|aol|example|t-online")
OFFICE_MAILBOX = re.compile(
    r"(?:info|bill|support|sales|hello|hallo|help|contact|kontakt|office|account|admin|service|invoic|rechnung"
    r"|buchh|factur|faktur|financ|team|mail|post|order|shop|care|geral|enquir|pay|\bar)[\w.+-]*$"
)
PERSONAL_MAILBOX = 0.4
"""The weight of a domain known only from a person's address, which may be the buyer's contact."""


def has_legal_form(name: str) -> bool:
    return bool(LEGAL_FORM.search(name) or LEADING_FORM.match(name))


@lru_cache(maxsize=2_000)
def name_key(name: str) -> str:
    """The same for "ACME Ltd." and "Acme"."""
    return squeeze(LEGAL_FORM.sub("", name)).removeprefix("the") or squeeze(name)


def domains(folded: str) -> dict[str, float]:
    """The names under which web and mail addresses are registered, such as "acme" for ar@eu.acme.co.uk."""
    found: dict[str, float] = {}
    for match in WEB_ADDRESS.finditer(folded):
        if not MAIL_HOST.fullmatch(match[1]):
            is_personal = match[0][0] == "@" and not OFFICE_MAILBOX.search(
                folded[max(match.start() - 30, 0) : match.start()]
            )
            name = squeeze(match[1])
            found[name] = max(found.get(name, 0.0), PERSONAL_MAILBOX if is_personal else 1.0)
    bare = (squeeze(name) for name in BARE_SITE.findall(folded) if not MAIL_HOST.fullmatch(name))
    return found | dict.fromkeys(bare, 1.0)


def owns_domain(name: str, domain: str) -> bool:
    key, words = name_key(name), re.findall(r"\w+", fold(name))
    if len(key) < 3:
        return False
    initials = "".join(word[0] for word in words)
    return (
        domain.startswith(key)
        or (len(key) > 6 and key in domain)
        or (len(domain) > 3 and key.startswith(domain))
        or (len(domain) > 4 and domain in words and has_legal_form(name))
        or (len(words) > 1 and len(words[0]) > 4 and domain.startswith(words[0]) and words[1][:3] in domain)
        or (len(domain) > 2 and domain.upper() in name.split() and (domain == words[0] or not name.isupper()))
        or (len(domain) > 2 and initials.startswith(domain))
    )
