"""Signs of the countries on a page. They settle what a bare `$` or `kr` means, and whether months lead."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple


class Country(NamedTuple):
    currency: str
    dialling_code: str
    words: str
    """Its names, and terms of its tax and company law."""


COUNTRIES = {
    "US": Country("USD", "", "usa,united states,united states of america"),
    "CA": Country("CAD", "", "canada,hst,qst,tvq,tps,ontario,quebec,alberta"),
    "AU": Country("AUD", "61", "australia,abn,acn,bsb,nsw,qld"),
    "NZ": Country("NZD", "64", "new zealand,nzbn,auckland"),
    "SG": Country("SGD", "65", "singapore,uen,pte"),
    "HK": Country("HKD", "852", "hong kong,kowloon"),
    "MX": Country("MXN", "52", "mexico,méxico,rfc,cfdi"),
    "CL": Country("CLP", "56", "chile"),
    "CO": Country("COP", "57", "colombia"),
    "AR": Country("ARS", "54", "argentina,cuit"),
    "BR": Country("BRL", "55", "brasil,brazil,cnpj"),
    "GB": Country("GBP", "44", "united kingdom,england,scotland,uk,sort code"),
    "IN": Country("INR", "91", "india,gstin,cgst,sgst,igst,ifsc,hsn"),
    "PK": Country("PKR", "92", "pakistan"),
    "LK": Country("LKR", "94", "sri lanka"),
    "NP": Country("NPR", "977", "nepal"),
    "MY": Country("MYR", "60", "malaysia,sdn,bhd,jalan,selangor,johor,kuala lumpur"),
    "ID": Country("IDR", "62", "indonesia,npwp,jakarta"),
    "PH": Country("PHP", "63", "philippines"),
    "TH": Country("THB", "66", "thailand,bangkok"),
    "VN": Country("VND", "84", "vietnam,viet nam,hanoi"),
    "KR": Country("KRW", "82", "korea,seoul"),
    "BD": Country("BDT", "880", "bangladesh,dhaka"),
    "SA": Country("SAR", "966", "saudi arabia,riyadh,jeddah,ksa"),
    "OM": Country("OMR", "968", "oman"),
    "KW": Country("KWD", "965", "kuwait"),
    "EG": Country("EGP", "20", "egypt"),
    "KE": Country("KES", "254", "kenya,nairobi"),
    "NG": Country("NGN", "234", "nigeria"),
    "PE": Country("PEN", "51", "peru,perú,igv"),
    "TR": Country("TRY", "90", "türkiye,istanbul"),
    "CN": Country("CNY", "86", "china"),
    "TW": Country("TWD", "886", "taiwan"),
    "JP": Country("JPY", "81", "japan,tokyo"),
    "AE": Country("AED", "971", "uae,dubai,abu dhabi,arab emirates"),
    "QA": Country("QAR", "974", "qatar"),
    "ZA": Country("ZAR", "27", "south africa,johannesburg,cape town,pretoria"),
    "CH": Country("CHF", "41", "schweiz,suisse,svizzera,switzerland,che"),
    "SE": Country("SEK", "46", "sverige,sweden,bankgiro"),
    "NO": Country("NOK", "47", "norge,norway"),
    "DK": Country("DKK", "45", "danmark,denmark,cvr"),
    "IS": Country("ISK", "354", "iceland"),
    "PL": Country("PLN", "48", "polska,poland,nip,regon"),
    "CZ": Country("CZK", "420", "česká republika,czech republic,ičo,dič"),
    "DE": Country("EUR", "49", "deutschland,germany,hrb,amtsgericht"),
    "AT": Country("EUR", "43", "österreich,austria"),
    "FR": Country("EUR", "33", "france,siret,siren,rcs"),
    "ES": Country("EUR", "34", "españa,spain"),
    "IT": Country("EUR", "39", "italia,italy"),
    "NL": Country("EUR", "31", "nederland,netherlands,kvk"),
    "BE": Country("EUR", "32", "belgië,belgique,belgium"),
    "PT": Country("EUR", "351", "portugal"),
    "IE": Country("EUR", "353", "ireland"),
}
MONTH_FIRST = frozenset({"US", "PH"})
EITHER_ORDER = frozenset({"CA", "CN", "TW", "JP"})
STATES = (
    "A[LKZR]|C[AOT]|D[EC]|FL|GA|HI|I[DLNA]|K[SY]|LA|M[EDAINSOT]|N[EVHJMYCD]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[TA]"
    "|W[AVIY]|California|Texas|Florida|New York|Georgia|Illinois|Washington|Massachusetts|Virginia|Ohio"
    "|Colorado|Delaware|New Jersey|Pennsylvania|Michigan|Arizona|Oregon|Nevada|Utah|Carolina|Dakota"
    "|Alabama|Alaska|Arkansas|Connecticut|Hawaii|Idaho|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland"
    "|Minnesota|Mississippi|Missouri|Montana|Nebraska|New Hampshire|Oklahoma|Rhode Island|Tennessee|Vermont"
    "|Wisconsin|Wyoming"
)
POSTCODES = {
    "US": re.compile(rf"(?<=[A-Za-z,.] )(?:{STATES})[ ,\t]+\d{{5}}\b(?! [A-ZÄÖÜ][a-zäöü]{{3}})"),
    "CA": re.compile(r"\b[A-Z]\d[A-Z] \d[A-Z]\d\b"),
    "AU": re.compile(r"\b(?:VIC|NSW|QLD|TAS|ACT|WA|SA),? [2-7]\d{3}\b"),
    "GB": re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"),
}
WEB_ENDING = re.compile(r"\.(?:com?|org|net|gov)\.([a-z]{2})\b")
_BY_WORD = {word: code for code, each in COUNTRIES.items() for word in each.words.split(",")}
_BY_DIALLING = {each.dialling_code: code for code, each in COUNTRIES.items() if each.dialling_code}


def signs(text: str) -> Counter[str]:
    words = re.findall(r"[^\W\d_]+", text.lower().replace("u.s.a", "usa"))
    terms = {*words, *map(" ".join, pairwise(words))}
    found = Counter(_BY_WORD[term] for term in sorted(terms & _BY_WORD.keys()))
    for digits in sorted(set(re.findall(r"\+ ?\(?(\d{2,3})", text))):
        if code := _BY_DIALLING.get(digits) or _BY_DIALLING.get(digits[:2]):
            found[code] += 1
    found.update(sorted({each.upper() for each in WEB_ENDING.findall(text)} & COUNTRIES.keys()))
    for code, pattern in POSTCODES.items():
        if postcodes := set(pattern.findall(text)):
            found[code] += len(postcodes)
    return found


def is_country(text: str) -> bool:
    return text.lower().replace(".", "").strip(" ,") in _BY_WORD
