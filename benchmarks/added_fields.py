"""How well and how fast added fields are read, on generated invoices that print them under known labels.

python -m benchmarks.added_fields [--count 200] [--seed 41]

The order number and the due date stand in for an organization's own reference and date.
"""

import argparse
import time
from collections import Counter

from pipeline.reading import reader
from pipeline.reading.evaluation.matching import is_right
from pipeline.reading.inputs import open_file
from pipeline.reading.results import AddedField, Additions, Hints
from pipeline.reading.synthetic import Recipe, generate
from pipeline.reading.synthetic.wording import wording

KINDS = {"order_number": "code", "due_date": "date"}


def measure(count: int, seed: int) -> None:
    tally, seconds = Counter[str](), Counter[str]()
    for case in generate(count, seed=seed, recipe=Recipe(scans=0, photos=0)):
        labels = wording(case.layout.language, case.paper.supplier.country)["labels"]
        fields = tuple(
            AddedField(f"own_{name}", name, kind, tuple(labels[name])) for name, kind in KINDS.items()
        )
        told = Hints(case.paper.document_type, additions=Additions({case.paper.document_type: fields}))
        file = open_file(case.rendered.content)
        for run, hints in (("warm", told), ("without", Hints(told.document_type)), ("with", told)):
            start = time.process_time()
            (reading,) = reader.read(file, hints)
            seconds[run] += time.process_time() - start
        for name in KINDS.keys() & case.rendered.expected.keys():
            found, expected = reading.fields[f"own_{name}"], case.rendered.expected[name]
            right = is_right(name, found.value, expected)
            verdict = "flagged" if found.flagged else "right" if right else "WRONG"
            tally[f"{name}, {'absent' if expected is None else 'printed'}: {verdict}"] += 1
    for outcome, number in sorted(tally.items()):
        print(f"{number:6}  {outcome}")
    print(f"{1000 * (seconds['with'] - seconds['without']) / count:6.1f}  ms of CPU more for a document")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=41)
    measure(**vars(parser.parse_args()))
