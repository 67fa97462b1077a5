"""Files on their way between the app and the browser."""

import time
from collections.abc import Callable
from typing import TypeVar

from streamlit import runtime
from streamlit.runtime import forward_msg_queue
from streamlit.runtime.media_file_manager import MediaFileManager

from core.translations import current_language, using_language

Made = TypeVar("Made")

# A button holds on to the results that its file would be made from, so it goes sooner.
_BUTTON_SECONDS, _FILE_SECONDS = 15, 60
# The app's messages that a download and an upload wait for, and never ask for again.
_ANSWERS = frozenset({"backend_operation_response", "file_urls_response"})


def in_viewer_language(make: Callable[[], Made]) -> Callable[[], Made]:
    """For `download_button(data=...)`, which calls it in a thread that belongs to no tab."""
    language = current_language()

    def make_in_language() -> Made:
        with using_language(language):
            return make()

    return make_in_language


def keep_transfers_through_redraws() -> None:
    """Streamlit forgets a redrawn button at once, though the browser still shows the old one.

    It also deletes a made file after any two redraws, a colleague's too, fetched or not,
    and it begins a redraw by dropping the answers that it has not sent yet.
    """
    # The name is private, and the app must still start under a Streamlit that lacks it.
    kept: frozenset[str] = getattr(forward_msg_queue, "_LIFECYCLE_MSG_TYPES", frozenset())
    forward_msg_queue._LIFECYCLE_MSG_TYPES = kept | _ANSWERS
    files = runtime.get_instance().media_file_mgr
    files.__class__ = _PatientFiles
    vars(files).update(buttons_unused_since={}, files_unused_since={})


class _PatientFiles(MediaFileManager):
    buttons_unused_since: dict[str, float]
    files_unused_since: dict[str, float]

    def _drop_deferred_id(self, file_id: str) -> None:
        now = time.monotonic()
        if now - self.buttons_unused_since.setdefault(file_id, now) > _BUTTON_SECONDS:
            del self.buttons_unused_since[file_id]
            super()._drop_deferred_id(file_id)

    def _get_inactive_file_ids(self) -> set[str]:
        known, now = self.files_unused_since, time.monotonic()
        unused = {one: known.get(one, now) for one in super()._get_inactive_file_ids()}
        self.files_unused_since = unused
        return {one for one, since in unused.items() if now - since > _FILE_SECONDS}
