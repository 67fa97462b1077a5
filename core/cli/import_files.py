"""`chatcheck import`: stores the dialogs of some files in a source."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from core.importing import upload as importing
from core.importing.printing import counts_line, skip_lines
from core.rights import OWNER
from core.store.erased import kept_out_sentence
from core.translations import _


def import_files(
    files: Annotated[list[Path], typer.Argument(help="Exports, or zips of them.")],
    source: Annotated[str, typer.Option(help="Made if it is new.")] = importing.DEFAULT_SOURCE,
    mapping: Annotated[Path | None, typer.Option(help="Corrections to how they are read.")] = None,
) -> None:
    """Store the dialogs of the files: all of them, or none if a file is refused."""
    warnings: list[str] = []
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(_("Importing"), total=None)
        upload = importing.import_files(
            OWNER,
            files,
            source,
            mapping_file=mapping,
            on_progress=lambda done, total: progress.update(task, completed=done, total=total),
            on_warning=warnings.append,
        )
    if upload.kept_out:
        warnings.append(kept_out_sentence(upload.kept_out))
    for warning in warnings + skip_lines(upload.skipped):
        print(warning, file=sys.stderr)
    print(f"{upload.source.name}:", counts_line(upload))
