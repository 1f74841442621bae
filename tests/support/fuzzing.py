"""Odd inputs, made by spoiling sound ones, and the loop that feeds them to a target.

FUZZ_SCALE multiplies the number of inputs, and FUZZ_SEED picks others than the suite's.
"""

import copy
import os
import re
import signal
import socket
import traceback
from contextlib import contextmanager

import dkim.dnsplug
import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from lxml import etree

SCALE, SEED = int(os.environ.get("FUZZ_SCALE", "1")), int(os.environ.get("FUZZ_SEED", "0"))
HANG = 10
"""CPU seconds on one input."""

LARGEST, SMALLEST = "9" * 14 + ".999999", "0.000001"
NUMBERS = ["0", "-1", "-0", SMALLEST, LARGEST, f"-{LARGEST}", "9" * 13, "9" * 13 + ".9999999", "2147483648"]
NUMBERS += [
    "9" * 40,
    "9" * 5000,
    "1e999999",
    "1E-400",
    "9e9",
    "NaN",
    "Infinity",
    "²",
    "٣",
    "1.234",
    "1,5",
    "(5)",
]
DATES = ["0001-01-01", "9999-12-31", "0000-00-00", "2026-02-30", "1900-01-01", "31.12.9999", "٢٠٢٦-٠١-٠١"]
TEXTS = [
    "",
    " ",
    "\0",
    "a\0b",
    "\ud800",
    "\udce9",
    "-",
    "%",
    "\\",
    '"',
    "{0}",
    "\r\n",
    "\u202e",
    "=A1",
    "<b>",
]
TEXTS += ["x" * 200, "x" * 201, "x" * 5000, "ß" * 200, "ﷺ" * 200, "😀" * 200, "é " * 100, "Net 999 EOM", "İ"]
RUNS = [
    "1",
    "1 ",
    "1.",
    "1,000 ",
    "a",
    "a ",
    "a.",
    "A1",
    "-",
    "(",
    "[",
    " ",
    "1 Jan ",
    "1.1.26 ",
    "@a",
    "<",
    "%",
]
JSON = [None, True, 0, -1, 2**63, 1e308, 0.1, [], {}, [None], [[]], [{}], {"": None}, {"\0": "\0"}]
NUMBER, DATE = re.compile(r"-?[\d.,]+"), re.compile(r"\d{4}-?\d\d-?\d\d")


def odd(random, like=""):
    """Mostly of the same kind as `like`, so that it gets past the first check."""
    if random.random() < 0.7 and (
        kind := DATES if DATE.fullmatch(like) else NUMBER.fullmatch(like) and NUMBERS
    ):
        return random.choice(kind)
    if random.random() < 0.15:
        return random.choice(RUNS) * random.choice([70, 3000])
    text = random.choice(random.choice([TEXTS, TEXTS, NUMBERS, DATES]))
    return random.choice([text, text, like + text])


def some(random, choices):
    return random.sample(choices, min(len(choices), random.choice([1, 2, 3, 6])))


def spoiled_text(random, text, pattern=r"\S+"):
    for _ in some(random, range(6)):
        word = random.choice([*re.finditer(pattern, text)] or [re.match("", text)])
        text = text[: word.start()] + odd(random, word[0]) + text[word.end() :]
    return text


def spoiled_bytes(random, content):
    content = bytearray(content)
    for at in some(random, range(len(content))):
        content[at : at + random.choice([1, 1, 1, 4, 99])] = random.choice(
            [b"", b"\0", b"\xff", b"\x7f" * 4, b"9"]
        )
    return bytes(content)


def spoiled_xml(random, content):
    root = etree.fromstring(content)
    for element in some(
        random, [each for each in root.iterdescendants() if not len(each) or random.random() < 0.2]
    ):
        if (parent := element.getparent()) is None:
            continue
        if len(element) or random.random() < 0.2:
            random.choice([parent.remove, lambda each: each.addnext(copy.deepcopy(each))])(element)
        else:
            element.text = re.sub("[\0\ud800-\udfff]", "", odd(random, element.text or ""))
    return etree.tostring(root)


def spoiled_rows(random, rows):
    rows = [list(row) for row in rows]
    for row in random.choices(rows, [1, *[5] * (len(rows) - 1)], k=random.randint(1, 4)):
        at = random.randrange(len(row))
        row[at] = odd(random, str(row[at]))
    return rows + random.choices(rows, k=random.randint(0, 1))


def spoiled_json(random, value):
    """One value, at any depth, is replaced."""
    if isinstance(value, dict | list) and value and random.random() < 0.9:
        value, key = (
            copy.copy(value),
            random.choice([*value] if isinstance(value, dict) else range(len(value))),
        )
        value[key] = spoiled_json(random, value[key])
        return value
    return odd(random, value) if isinstance(value, str) and random.random() < 0.8 else random.choice(JSON)


def made_by(make, *arguments):
    return st.randoms(use_true_random=True).map(lambda random: make(random, *arguments))


class Hang(BaseException):
    """No Exception, or the code under test would catch it."""


@contextmanager
def deadline():
    def stop(*_):
        raise Hang

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def fuzz(target, inputs, count):
    report(faults(target, inputs, count))


def report(found):
    if found:
        pytest.fail("\n\n".join(found), pytrace=False)


def faults(target, inputs, count):
    """Goes on after a fault, so that one run reports every place that fails, each with an input."""
    found = {}

    @seed(SEED)
    @settings(
        max_examples=count * SCALE,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(inputs)
    def feed(each):
        try:
            with deadline():
                target(each)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [
                f"{at.filename}:{at.lineno}" for at in frames if not re.search(r"/python3|^<", at.filename)
            ]
            said = "".join(traceback.format_exception_only(error))
            found.setdefault(
                (ours[-1], said[:30]), f"{_short(said)}\nat {ours[-3:]}\non {_short(ascii(each))}"
            )

    feed()
    return list(found.values())


def _short(text):
    return re.sub(r"(.{1,12}?)\1{9,}", r"\1…", text[:100_000])[:3000].encode(errors="replace").decode()


@contextmanager
def offline():
    """Whatever address an input names, no name is looked up and nothing is dialled."""

    def not_found(*_, **__):
        raise socket.gaierror

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", not_found)
        patch.setattr(dkim.dnsplug, "get_txt", not_found)
        yield
