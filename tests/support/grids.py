"""Reading the tables of the result screens without a browser."""

import json


def grids(screen):
    """By label: the `columns` and `rows` that each table was given."""
    tables = (json.loads(element.proto.json) for element in screen.get("bidi_component"))
    return {table["label"]: table for table in tables}


def texts(screen, label):
    return [[cell.get("text", "") for cell in row] for row in grids(screen)[label]["rows"]]


def header_rates(screen):
    """The matrix's heads that have a rate, such as {"Score": "80%", "Polite": "75%"}."""
    return {c["text"]: c["rate"] for c in grids(screen)["Matrix"]["columns"] if "rate" in c}
