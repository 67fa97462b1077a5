"""Former names, until their importers use `formats/json_messages.py`."""

from core.importing.formats.json_messages import text_of, unfold

__all__ = ["text_of", "unfold"]
