"""One screen without a browser. AppTest draws nothing for an `st.App` file."""

from functools import cache

from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest, local_script_runner

from core.settings.environment import PROJECT_FOLDER

# Every AppTest would read all installed packages' metadata again, which takes longer than a screen.
manifest_scanner.scan_component_manifests = cache(manifest_scanner.scan_component_manifests)
_poll_until_drawn = local_script_runner.require_widgets_deltas


def _wait_until_drawn(runner, timeout):
    """AppTest would interrupt the screen a thousand times a second to see if it has ended."""
    runner._script_thread.join(timeout)
    _poll_until_drawn(runner, 1)


local_script_runner.require_widgets_deltas = _wait_until_drawn


def _one_screen(path):
    import runpy

    from pages.parts.viewer import follow_viewer

    follow_viewer()
    runpy.run_path(path)


def _run_box(wish):
    from pages.parts.run.box import run_form
    from pages.parts.run.start import RunWish
    from pages.parts.viewer import follow_viewer

    follow_viewer()
    run_form(RunWish(**wish))


def open_run_box(language="en", **wish):
    """What the box holds, without the screen under it."""
    box = AppTest.from_function(_run_box, args=(wish,), default_timeout=60)
    box.session_state["language"] = language
    assert not box.run().exception, box.exception
    return box


def open_screen(name, language="en", **query):
    path = str(PROJECT_FOLDER / "pages" / f"{name}.py")
    screen = AppTest.from_function(_one_screen, args=(path,), default_timeout=60)
    screen.session_state["language"] = language
    screen.query_params.update({name: str(value) for name, value in query.items()})
    screen.run()
    assert not screen.exception, screen.exception
    return screen


def labelled(widgets, start):
    return next(widget for widget in widgets if widget.label.startswith(start))
