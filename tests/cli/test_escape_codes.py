"""What a file holds must not drive the terminal, in a warning or in a refusal."""

import json
import zipfile

from tests.support.command import chatcheck

CLEAR_SCREEN = "\x1b[2J"


def test_a_refusal_names_a_column_without_its_escape_codes(tmp_path):
    file = tmp_path / "chats.csv"
    file.write_text("dialog_id,role,text\n1,user,Hi\n1,bot,Hello\n")
    mapping = tmp_path / "mapping.json"
    mapping.write_text(json.dumps({"columns": {f"zork{CLEAR_SCREEN}": "text"}}))
    done = chatcheck("preview", file, "--mapping", mapping)
    assert done.returncode == 2
    assert "zork" in done.stderr and "\x1b" not in done.stderr


def test_a_skipped_file_is_named_without_its_escape_codes(tmp_path):
    file = tmp_path / "export.zip"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("chats.csv", "dialog_id,role,text\n1,user,Hi\n1,bot,Hello\n")
        archive.writestr(f"photo{CLEAR_SCREEN}.png", "no chat")
    for command in ("preview", "import"):
        done = chatcheck(command, file)
        assert done.returncode == 0
        assert "photo" in done.stderr and "\x1b" not in done.stderr
