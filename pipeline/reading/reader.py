"""The reader's front door: an open file in, its documents out."""

from pipeline.reading.inputs import OpenFile
from pipeline.reading.results import Hints, Reading

NO_HINTS = Hints()


def read(file: OpenFile, hints: Hints = NO_HINTS) -> list[Reading]:
    from pipeline.reading.interpreter import interpret

    return [interpret(file.pages(), hints, file.reread)]
