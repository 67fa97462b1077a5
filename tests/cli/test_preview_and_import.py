import json

from tests.support.command import chatcheck
from tests.support.exports import EXAMPLES


def test_preview_prints_only_json_and_stores_nothing(home):
    done = chatcheck("preview", EXAMPLES / "ru-semicolon-cp1251.csv", "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, done.stderr, printed["warnings"]) == (0, "", [])
    assert printed["dialogs"][0]["messages"][0] == {
        "role": "customer",
        "text": "Вернула куртку три недели назад, денег до сих пор нет",
        "author": "Ксения Радова",
        "time": "2026-03-16T09:14:05",
    }
    assert list(home.iterdir()) == []


def test_a_refusal_is_one_line_and_exit_code_2():
    done = chatcheck("preview", EXAMPLES / "refuse-password-protected.xlsx", "--json")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert "password" in done.stderr


def test_import_counts_overlapping_files_and_names_skipped_rows(tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text("dialog_id,role,text\n1,user,Hi\n1,bot,\n2,user,Hello\n")
    second.write_text("dialog_id,role,text\n1,user,Hi\n1,bot,Welcome\n2,user,Hello\n3,user,Hey\n")
    done = chatcheck("import", first, "--source", "Shop")
    assert done.stdout == "Shop: New: 2 · updated: 0 · unchanged: 0 · skipped: 1\n"
    assert done.stderr == "Skipped in first.csv, rows 3: No message text\n"
    done = chatcheck("import", second, "--source", "Shop")
    assert done.stdout == "Shop: New: 1 · updated: 1 · unchanged: 1 · skipped: 0\n"
