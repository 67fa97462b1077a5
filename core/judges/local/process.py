"""The engine runs in a process of its own, so that its memory is given back and a crash is small.

Everything in this program shares one process for each model. It ends soon after its last request.
"""

import asyncio
import json
import os
import secrets
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Lock, Timer

from core.judges.builtin.download import models_folder
from core.judges.builtin.judge import core_count
from core.judges.local.computer import check_engine, check_memory
from core.judges.local.models import LocalModel
from core.judges.protocol import JudgeUnavailableError
from core.translations import _

CONTEXT_TOKENS = 8192
# Long enough to open the next verdict or try another wording without loading the model again.
IDLE_SECONDS = 20.0

_ANNOUNCEMENT = "Listening on "


class EngineProcess:
    def __init__(self, model: LocalModel) -> None:
        self.key = secrets.token_urlsafe()
        self.address = ""
        self.has_preamble = False
        self._model = model
        self._process: subprocess.Popen[str] | None = None
        self._starting = Lock()
        self._users: set[object] = set()
        self._idle: Timer | None = None

    @property
    def pid(self) -> int | None:
        """None unless it is running."""
        process = self._process
        return process.pid if process and process.poll() is None else None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Any thread's event loop may use it. Raises JudgeUnavailableError."""
        self._users.add(user := object())
        try:
            await asyncio.to_thread(self._start)
            yield
        finally:
            self._users.discard(user)
            if self._idle:
                self._idle.cancel()
            self._idle = idle = Timer(IDLE_SECONDS, self.stop_if_idle)
            idle.daemon = True
            idle.start()

    def stop_if_idle(self) -> None:
        with self._starting:
            if not self._users:
                self._stop()

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError):
                process.communicate()

    def _start(self) -> None:
        with self._starting:
            if self.pid:
                return
            self._stop()
            check_engine()
            if not self._model.is_ready:
                raise JudgeUnavailableError(
                    _("The local judge is not downloaded yet; get it in Settings, under Judges.")
                )
            check_memory(self._model.size)
            self._process = process = _spawn()
            self.has_preamble = False
            settings = {
                "model": str(self._model.file),
                "context_tokens": CONTEXT_TOKENS,
                "threads": core_count(),
                "key": self.key,
                "saved_readings": f"{models_folder()}{os.sep}",
            }
            assert process.stdin and process.stdout
            with suppress(OSError):
                print(json.dumps(settings), file=process.stdin, flush=True)
            line = next((line for line in process.stdout if line.startswith(_ANNOUNCEMENT)), "")
            if not line:
                process.wait()
                self._stop()
                raise JudgeUnavailableError(self._why_not_started(process.returncode))
            self.address = line.removeprefix(_ANNOUNCEMENT).strip()

    def _why_not_started(self, exit_code: int) -> str:
        if exit_code == 1:
            return _(
                "{file} is damaged or is not a language model; delete it and get the model again."
            ).format(file=self._model.file)
        return _(
            "The local judge's engine could not start on this computer, which may have too little "
            "memory or too old a processor; choose another judge."
        )


_processes: dict[tuple[Path, str], EngineProcess] = {}


def shared_process(model: LocalModel) -> EngineProcess:
    return _processes.setdefault((model.file, model.version), EngineProcess(model))


def _spawn() -> "subprocess.Popen[str]":
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("server.py"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Its log may quote a chat.
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        errors="replace",
        # Threads that spin while they wait would take the cores from the screens.
        env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ},
        creationflags=flags,
    )
