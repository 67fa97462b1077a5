"""Former names, until their importers use `upload.py`."""

from functools import partial

from core.importing import upload
from core.importing.formats.files import file_named_in_refusals
from core.importing.upload import collector_paused, read_dialogs, read_records
from core.rights import OWNER

__all__ = ["collector_paused", "import_files", "read_dialogs", "read_records"]
import_files = partial(upload.import_files, OWNER)
refusals_prefixed_with = file_named_in_refusals
