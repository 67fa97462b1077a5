"""Start-up and navigation."""

import ctypes
import gc
import os
import platform
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress

# Every table needs it, and the first screen should not wait for it.
import pandas  # noqa: F401
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from streamlit import delta_generator

from core.cli import exit_codes
from core.cli.terminal import say
from core.desktop.running import RunningApp, findable
from core.insights.topics.background import topics_kept_current
from core.monitoring.schedule import scheduled_monitoring
from core.runs.background import background_runs
from core.server.addresses import serves_team
from core.server.announcement import announce_address
from core.server.api.live_check import warm_judges
from core.server.api.routes import api_routes
from core.server.backup_download import backup_route
from core.server.guard import Guard
from core.server.housekeeping import housekeeping
from core.server.https.encryption import require_encryption
from core.server.https.listener import encrypt_when_served
from core.server.services import running
from core.server.warming import caches_kept_warm
from core.settings.disk import disk_full_sentence, is_disk_full, lacks_room
from core.settings.environment import command_language
from core.translations import _, current_language, using_language
from pages.parts import heading  # noqa: F401 (every screen begins with it)
from pages.parts.feedback import show_notices, show_script_error
from pages.parts.file_pickers import translate_file_pickers
from pages.parts.navigation import TAB_ICON, screens, show_logo
from pages.parts.transfers import keep_transfers_through_redraws
from pages.parts.turns import own_turn
from pages.parts.viewer import follow_viewer


def main() -> None:
    # A Material icon here would make every browser fetch it from Google.
    st.set_page_config(page_icon=TAB_ICON, layout="wide")
    follow_viewer()
    translate_file_pickers()
    show_logo()
    show_notices()
    # Runs, monitors and downloads fail out of sight, and cannot even store why.
    if lacks_room():
        full = _("The disk is full, so nothing can be saved or judged; free some space.")
        st.error(full, icon=":material/hard_drive:")
    # A heat map asks for the language thousands of times, and the tab is slow to answer.
    with own_turn(), using_language(current_language()):
        st.navigation(screens(), position="top").run()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    require_encryption(st.get_option("server.address"))
    keep_transfers_through_redraws()
    # DBOS refuses to be set up from inside an event loop.
    services = ExitStack()
    try:
        await run_in_threadpool(_start, services)
        address, on_desktop = st.get_option("server.address"), not st.get_option("server.headless")
        url = announce_address(address, st.get_option("server.port"), on_desktop=on_desktop)
        services.enter_context(findable(RunningApp(url=url, serves_team=serves_team(address))))
        # Streamlit collects garbage after every click; what start-up made need not be looked at.
        gc.freeze()
        # A screen makes many objects and little garbage, and a collection stops every thread.
        gc.set_threshold(20_000)
        async with warm_judges():
            yield
    finally:
        await run_in_threadpool(services.close)


def _start(services: ExitStack) -> None:
    try:
        services.enter_context(caches_kept_warm())
        services.enter_context(running(background_runs, scheduled_monitoring, housekeeping))
        services.enter_context(topics_kept_current())
    except Exception as error:
        if not is_disk_full(error):
            raise
        with suppress(OSError), using_language(command_language()):
            say(disk_full_sentence())
        # The web server would answer an exception, SystemExit too, with a traceback and code 3.
        os._exit(exit_codes.REFUSED)


# glibc keeps a heap for each thread at its peak, and every click runs in a new thread. With one
# heap, set before any thread starts, the screens benchmark peaks at 412 MB instead of 587 MB.
if platform.libc_ver()[0] == "glibc":
    M_ARENA_MAX = -8
    ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
# Or the first screen would look through every module, to learn that this is no Python prompt.
delta_generator._use_warning_has_been_displayed = True
encrypt_when_served()
# With plain st.navigation, a first visit to /results would run pages/results.py without main().
app = st.App(
    main,
    lifespan=lifespan,
    routes=[*api_routes(), backup_route()],
    middleware=[Middleware(Guard, lambda: st.get_option("server.address"))],
    on_script_error=show_script_error,
)
