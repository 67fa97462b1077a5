from core.server import warming
from tests.support.runs import prepare, run_here, wait_until
from tests.support.stored import dialog, store_dialogs


def test_results_are_read_ahead_at_the_start_and_after_a_change(provider, monkeypatch, caplog):
    run_here(prepare(dialogs=2))
    sizes, read = [], warming.leading_findings
    monkeypatch.setattr(warming, "LOOK_EVERY_SECONDS", 0.01)
    monkeypatch.setattr(warming, "_LARGEST_SHARE", 1)
    monkeypatch.setattr(
        warming, "leading_findings", lambda *both: (read(*both), sizes.append(len(both[0])))
    )
    with warming.caches_kept_warm():
        wait_until(lambda: sizes == [2])
        store_dialogs([dialog("new")])
        wait_until(lambda: sizes[-1] == 3)
    assert "could not be read" not in caplog.text
