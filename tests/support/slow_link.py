"""A page that hears late what the app has said."""

import time

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class SlowLink:
    """It can hold back what the app says to the page."""

    def __init__(self, page):
        self._page, self._held = page, None
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, socket):
        self._socket = socket
        socket.connect_to_server().on_message(self._pass_on)

    def _pass_on(self, message):
        (self._socket.send if self._held is None else self._held.append)(message)

    def hold(self):
        self._held = []

    def wait_for_redraws(self, count):
        """Where each of them ends, among the held messages."""
        deadline = time.monotonic() + 45
        while time.monotonic() < deadline:
            messages = map(ForwardMsg.FromString, self._held)
            ends = [place for place, one in enumerate(messages) if one.HasField("script_finished")]
            if len(ends) >= count:
                return ends
            self._page.wait_for_timeout(20)
        raise TimeoutError(f"The app did not end {count} redraws.")

    def let_through(self, count):
        for _ in range(count):
            self._socket.send(self._held.pop(0))

    def release(self):
        while self._held:
            self.let_through(1)
        self._held = None

    def click_quickly(self, *controls):
        """The app answers each click, but the page hears nothing until `release`."""
        self.hold()
        for count, control in enumerate(controls, 1):
            control.click()
            self.wait_for_redraws(count)
