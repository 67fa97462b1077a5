"""Showing users' text as text. Markdown in it would let a chat make the browser fetch an image.

Safe as they are: `st.text`, `st.code`, `st.dataframe` cells, and options of a select box or
multiselect. Everything that takes Markdown (labels, captions, alerts, radio options, pills, help)
needs `plain`, and `st.html` needs `html.escape`.
"""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and arrows after escapes are removed; a joiner splits them.
_REWRITTEN = re.compile(r"(?<=:)(?=[\w/+-])|(?=@\w)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.I)


def plain(text: str) -> str:
    """Markdown that shows `text` literally, on one line."""
    joined = _REWRITTEN.sub("\u2060", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def shortened(text: str, longest: int = 80) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


def as_file_name(name: str) -> str:
    """Without what Windows or macOS would refuse."""
    return re.sub(r'[\\/:*?"<>|\s\x00-\x1f]+', " ", name).strip(". ")[:80] or "Chatcheck"
