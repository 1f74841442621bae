"""Currency codes, signs and minor units. Loading a locale library for them would outlast a whole reading."""

import re
from decimal import Decimal


def _codes(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


CODES = _codes("""
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD
    CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ
    GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP
    LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB
    PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB
    TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG
""")
ALSO_WORDS = _codes("""
    ALL AMD ANG BAM BHD BOB BSD BTN COP CRC CUP CVE DOP ERN GEL KGS LAK MAD MDL MOP PEN PHP RON RUB SCR SDG
    SHP SLE SOS SRD SSP STN TMT TOP TRY WST
""")
"""These mean a currency only beside an amount."""
WHOLE_UNITS = _codes("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF")
THOUSANDTHS = _codes("BHD IQD JOD KWD LYD OMR TND")

_SIGNS = {
    "EUR": "€ euro euros eur",
    "GBP": "£ gbp sterling",
    "USD": "us$ u$s $us usd$ usd",
    "USD CAD AUD NZD SGD HKD MXN CLP COP ARS TWD": "$ dollar dollars",
    "INR PKR LKR NPR MUR": "rs rs. ₨ rupee rupees",
    "INR": "₹ inr",
    "JPY CNY": "¥ ￥",
    "JPY": "円 yen",
    "CNY": "元 rmb yuan",
    "SEK NOK DKK ISK": "kr kr.",
    "CHF": "fr. sfr sfr. chf franken",
    "CAD": "c$ ca$ cad$ can$ cdn$",
    "AUD": "a$ au$ aud$",
    "NZD": "nz$",
    "SGD": "s$ sg$",
    "HKD": "hk$",
    "MXN": "mx$",
    "TWD": "nt$",
    "BRL": "r$ reais",
    "PLN": "zł zl złotych",
    "CZK": "kč kc",
    "HUF": "ft",
    "RON": "lei",
    "MYR": "rm ringgit",
    "IDR": "rp rp. rupiah",
    "ZAR": "r rand",
    "PEN": "soles",
    "TRY": "₺ tl",
    "RUB": "₽ руб руб.",
    "UAH": "₴ грн",
    "KRW": "₩",
    "ILS": "₪",
    "THB": "฿ baht",
    "VND": "₫ đ vnđ",
    "PHP": "₱ php",
    "NGN": "₦",
    "KES": "ksh kshs",
    "AED": "dhs dhs. dirhams aed",
    "MAD AED": "dh",
    "BGN": "лв лв.",
    "BDT": "tk tk. taka",
    "XOF XAF": "fcfa cfa",
    "QAR": "qr qrs qrs.",
    "KWD": "kd",
    "BHD": "bd",
    "JOD": "jd",
}
MEASURES = frozenset({"FT", "ft", "r", "tl", "rm"})
"""In these letter cases they are feet and the like."""
SIGNS = {sign: tuple(codes.split()) for codes, signs in _SIGNS.items() for sign in signs.split()}
MARK = r"[A-Za-z]{0,3}\$(?:US)?|[€£₹₨¥￥円元₺₽₴₩₪฿₫₱₦]|[^\W\d_]{1,8}\.?"
"""The form of anything that `meanings` may know."""
MARKS = re.compile(MARK)
FREE_MARK = re.compile(
    r"[A-Z]{0,3}\$|[€£₹₨¥￥円₺₽₴₩₪฿₫₱₦]"
    r"|(?<![^\W\d])(?:[A-Z]{3}|RM|Rs|KD|Kč|zł|(?i:euros?|rupees?|dollars?|ringgit|baht|dirhams|rupiah))(?![\w@-])"
)
"""Marks that are safe to look for in running text."""


def meanings(mark: str) -> tuple[str, ...]:
    """The currencies that a code, sign or name can stand for, likeliest first."""
    mark = mark.replace(" $", "$")
    if (code := mark.rstrip(".")) in CODES:
        return (code,)
    return () if code in MEASURES else SIGNS.get(mark.lower()) or SIGNS.get(code.lower(), ())


def minor_digits(code: str | None) -> int:
    return 0 if code in WHOLE_UNITS else 3 if code in THOUSANDTHS else 2


def written(amount: Decimal, code: str | None) -> str:
    """With the currency's minor unit, or with more digits where rounding would change the amount."""
    rounded = round(amount, minor_digits(code))
    return f"{(rounded if rounded == amount else round(amount, 6).normalize()) + 0:f}"
