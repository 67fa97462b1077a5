"""What each command and app that a test starts would do again. It leaves no thread running."""

import ast
import gc
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from sqlalchemy.orm import configure_mappers
from streamlit.components.v2 import manifest_scanner

from core.cli.main import build_commands
from core.importing.formats.spreadsheets import decode
from core.importing.words import is_heading
from core.judges.masking import word_lists
from core.settings.environment import PROJECT_FOLDER, reread_environment
from core.store.tables import all_tables
from pages import parts

_APP = ast.parse((PROJECT_FOLDER / "app.py").read_bytes()).body
for name in (
    *(line.module for line in _APP if getattr(line, "module", "").startswith("core.")),
    *(module.name for module in walk_packages(parts.__path__, "pages.parts.")),
    *("core.judges.hosted.anthropic_provider", "core.judges.hosted.openai_provider"),
    *("aiohttp", "alembic.command", "apprise", "genai_prices.data", "httpcore2", "openpyxl"),
    *("pandas", "phonenumbers", "psycopg", "pyarrow", "scipy.special", "uvicorn"),
    *("streamlit.web.cli", "streamlit.web.server.starlette", "streamlit.emojis"),
    "streamlit.material_icon_names",
):
    import_module(name)
build_commands(["--help"])
all_tables()
configure_mappers()
# Streamlit reads every installed package's metadata at each start.
manifest_scanner.scan_component_manifests = cache(manifest_scanner.scan_component_manifests)
manifest_scanner.scan_component_manifests()
decode(b"?")
is_heading("?")
word_lists.latin_names()
word_lists.in_dictionary("word")
# Each process has the variables of its own test.
reread_environment()
gc.freeze()
