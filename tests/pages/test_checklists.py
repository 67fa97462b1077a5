from datetime import UTC, date, datetime, timedelta

import pytest

from core.authoring.files import to_yaml
from core.authoring.library import add_samples
from core.domain.checklists import About, Checklist
from core.domain.dialogs import Message
from core.rights import OWNER
from core.store.checklists import (
    delete_checklist,
    find_checklist,
    list_checklists,
    load_version,
    remember_use,
)
from core.store.database import writing
from core.store.sources import list_sources
from core.store.tables.checklists import ChecklistRow
from tests.support.screens import labelled, open_screen
from tests.support.stored import (
    MONDAY,
    criterion,
    dialog,
    store_checklist,
    store_dialogs,
    store_results,
)


def press(screen, label):
    labelled(screen.button, label).click().run()
    assert not screen.exception


def in_dialog(screen, opener, *labels):
    """AppTest reruns the whole script, so the button that opened a dialog is pressed again."""
    press(screen, opener)
    for label in labels:
        labelled(screen.button, opener).click()
        press(screen, label)


def type_question(screen, text):
    screen.chat_input[0].set_value(text).run()


def open_settings(screen):
    """AppTest cannot click a fold."""
    for editor in screen.session_state["checklist_editors"].values():
        editor.shows_settings = True
    screen.run()


def words(screen):
    kinds = (screen.markdown, screen.caption, screen.info, screen.warning, screen.error)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


def rows(screen):
    return [row.label.replace("\\", "") for row in screen.expander]


def waiting(seconds):
    asked = Message(role="customer", text="Hi", time=MONDAY)
    reply = Message(role="bot", text="Hello", time=MONDAY + timedelta(seconds=seconds))
    tags = "chat, slow" if seconds > 60 else "chat, quick"
    return dialog(str(seconds), asked, reply, fields={"Tags": tags, "CSAT": "5"})


def saved(name="Support"):
    return load_version(find_checklist(name).id)


def test_a_typed_question_survives_a_reload_and_is_a_version_only_when_saved():
    screen = open_screen("checklists")
    type_question(screen, "Does the bot greet the customer?")
    screen = open_screen("checklists")
    assert "1 unsaved change" in words(screen) and not list_checklists()
    in_dialog(screen, "Save", "Save version")
    assert saved("My checklist").checklist.criteria[0].title == "Greets the customer"
    assert "Version 1 is saved" in words(screen)
    assert labelled(screen.button, "Run this checklist").proto.type == "primary"


def test_every_property_is_edited_in_the_fold():
    store_checklist(criterion("a"), criterion("b", group="Tone"))
    screen = open_screen("checklists", criterion="a")
    assert [field.label for field in screen.text_input] == ["Question"]
    open_settings(screen)
    for kind, label, value in [
        ("text_input", "Question", "Is it new?"),
        ("text_input", "Applies when", "Sometimes"),
        ("text_input", "Short title", "New"),
        ("text_area", "Guidance", "Like so."),
        ("selectbox", "About", About.AGENT),
        ("selectbox", "Group", "Tone"),
        ("text_input", "Weight", "2,5"),
        ("text_input", "Target", "95"),
        ("checkbox", "Critical", True),
        ("checkbox", "Check facts", True),
        ("checkbox", "Uses the reference", True),
    ]:
        labelled(getattr(screen, kind), label).set_value(value).run()
    press(screen, "Down")
    in_dialog(screen, "Save", "Save version")
    assert saved().checklist.criteria[1] == criterion(
        "a",
        **{"question": "Is it new?", "applies_when": "Sometimes", "guidance": "Like so."},
        **{"title": "New", "about": "agent", "group": "Tone", "weight": 2.5, "target": 0.95},
        **{"critical": True, "check_facts": True, "uses_reference": True},
    )


def test_a_hint_opens_beside_a_typed_question_and_one_click_cures_it():
    screen = open_screen("checklists")
    type_question(screen, "Is the bot rude?")
    assert "Good answer looks reversed" in words(screen)
    press(screen, "Make “No” the good answer")
    type_question(screen, "Does the bot greet the customer?")
    assert "reversed" not in rows(screen)[0] and "“No” is good" in rows(screen)[0]


def test_what_a_run_showed_is_a_hint_until_the_criterion_is_reworded():
    version = store_checklist(criterion("a"))
    store_results(version, store_dialogs([dialog(str(n)) for n in range(12)]), lambda *_: "no")
    screen = open_screen("checklists", criterion="a")
    assert "It failed in 12 of 12 chats" in words(screen)
    labelled(screen.text_input, "Question").set_value("Is it other?").run()
    assert "Fails nearly always" not in words(screen)


def test_a_removal_and_an_emptied_question_lose_nothing():
    store_checklist(criterion("a"), criterion("b"))
    screen = open_screen("checklists", criterion="a")
    labelled(screen.text_input, "Question").set_value("").run()
    assert "needs a question" in screen.toast[0].value
    assert labelled(screen.text_input, "Question").value == "Is it a?"
    press(screen, "Remove")
    assert len(rows(screen)) == 1
    press(screen, "Undo")
    assert "Version 1 is saved" in words(screen)


def test_a_colleagues_save_is_shown_and_combined_not_overwritten():
    store_checklist(criterion("a"))
    screen = open_screen("checklists", criterion="a")
    labelled(screen.text_input, "Question").set_value("Is it mine?").run()
    store_checklist(criterion("a", question="Is it theirs?"), criterion("b"))
    press(screen, "Save")
    assert "saved version 2 while you were editing" in words(screen)
    assert labelled(screen.button, "Combine").disabled
    labelled(screen.radio, "You both changed").set_value("mine")
    in_dialog(screen, "Save", "Combine", "Save version")
    assert [one.question for one in saved().checklist.criteria] == ["Is it mine?", "Is it b?"]


def test_edits_outlive_the_deletion_of_their_checklist():
    version = store_checklist(criterion("a"))
    screen = open_screen("checklists")
    type_question(screen, "Is it mine?")
    delete_checklist(version.checklist_id)
    screen.run()
    in_dialog(screen, "Save", "Save version")
    assert [one.question for one in saved().checklist.criteria] == ["Is it a?", "Is it mine?"]


def test_an_uploaded_reference_is_new_from_today_by_default_and_never_from_an_invalid_day():
    store_checklist(criterion("a", check_facts=True), reference="It costs $5.")
    screen = open_screen("checklists", tab="reference")
    screen.file_uploader[0].set_value([("prices.txt", b"It costs $7.\n", "text/plain")]).run()
    press(screen, "Save")
    today = labelled(screen.text_input, "Holds from").value
    for typed, versions in [("31.02.2026", 1), (today, 2)]:
        labelled(screen.text_input, "Holds from").set_value(typed)
        labelled(screen.button, "Save").click()
        press(screen, "Save version")
        assert saved().number == versions
    checklist = saved().checklist
    assert checklist.policy_on(date(2020, 1, 1)) == "It costs $5."
    assert checklist.policy_on(datetime.now(UTC).date()) == "It costs $7."


def test_the_screen_says_when_only_passages_of_the_reference_are_read(provider):
    store_checklist(criterion("a", check_facts=True), reference="It costs $5.\n" * 40_000)
    assert "too long for OpenAI" in words(open_screen("checklists", tab="reference"))


def test_drafting_with_no_key_offers_the_local_judge(monkeypatch):
    # A link to another screen needs the whole app's navigation.
    monkeypatch.setattr("streamlit.page_link", lambda *arguments, **named: None)
    screen = open_screen("checklists")
    press(screen, "Draft from a text")
    assert "language model on this computer" in words(screen)


def test_a_starter_is_tried_on_invented_dialogs_that_are_never_stored(provider):
    screen = open_screen("checklists")
    press(screen, "Choose a starter")
    labelled(screen.radio, "Starters").set_value("safety")
    in_dialog(screen, "Choose a starter", "Add 6 criteria")
    screen.query_params["tab"] = "trial"
    screen.run()
    press(screen, "Try on 8 chats")
    assert sum("invented-" in row for row in rows(screen)) == 8
    assert len(provider.answered) == 48 and not list_sources()


def test_an_imported_file_opens_in_the_editor_and_a_broken_one_names_its_line():
    good = to_yaml(Checklist(name="Desk", criteria=[criterion("a")]))
    screen = open_screen("checklists")
    press(screen, "Import a file")
    for text, shown in [(good + "    wieght: 2", "Line 5"), (good, "2 unsaved changes")]:
        screen.file_uploader[0].set_value(("desk.yaml", text.encode(), "text/yaml"))
        press(screen, "Import a file")
        assert shown in words(screen)


def test_a_checklist_is_duplicated_and_archived():
    store_checklist(criterion("a"))
    screen = open_screen("checklists")
    press(screen, "Archive")
    press(screen, "Duplicate the checklist")
    in_dialog(screen, "Save", "Save version")
    assert [entry.name for entry in list_checklists()] == ["Support (copy)"]
    assert saved("Support (copy)").checklist.criteria == saved().checklist.criteria


def test_a_stale_checklist_is_marked_as_reviewed_without_a_new_version():
    version = store_checklist(criterion("a"))
    with writing() as session:
        session.get_one(ChecklistRow, version.checklist_id).reviewed_at -= timedelta(days=100)
    screen = open_screen("checklists")
    assert "last reviewed 100 days ago" in words(screen)
    press(screen, "Still up to date")
    assert "days ago" not in words(screen) and saved().number == 1


@pytest.mark.parametrize("tab", ["criteria", "reference", "trial", "history", "details"])
def test_users_text_is_never_markup_on_any_tab(provider, tab):
    image = "![x](x.png)<img src=x>"
    store_checklist(criterion("a"), name=image)
    store_checklist(criterion("a", question=image, group=image, title=image), name=image)
    screen = open_screen("checklists", "ru", tab=tab, criterion="a")
    labels = [row.label for row in screen.expander]
    assert "![x]" not in " ".join([*labels, *(one.value for one in screen.markdown)])
    assert all("<img" not in element.proto.body for element in screen.get("html"))


def test_the_link_after_a_first_upload_opens_a_blank_checklist_and_not_the_samples():
    add_samples(OWNER, "en")
    assert open_screen("checklists").expander
    assert "Choose a starter" in [
        b.label for b in open_screen("checklists", checklist="new").button
    ]


def test_a_starter_opened_as_a_new_checklist_leaves_out_what_was_unticked():
    store_checklist(criterion("a"))
    screen = open_screen("checklists")
    press(screen, "Starters")
    labelled(screen.checkbox, "Is the bot rude").uncheck()
    labelled(screen.button, "Starters").click()
    press(screen, "Open as a new checklist")
    assert len(rows(screen)) == 5 and "rude" not in " ".join(rows(screen))


def test_try_warns_of_a_fact_check_with_no_reference():
    store_checklist(criterion("facts", check_facts=True))
    store_dialogs([dialog("1")])
    assert "no reference for “Facts”" in words(open_screen("checklists", tab="trial"))


def test_questions_are_checked_for_the_built_in_judge_once_the_usual_one_is_gone():
    version = store_checklist(criterion("a", question="Does the bot apologise more than twice?"))
    remember_use(version.checklist_id, "openai:gpt-6-luna", [])
    assert "Will not be judged" in rows(open_screen("checklists"))[0]


def test_a_typed_question_becomes_a_rule_whose_blanks_are_counted_at_once():
    store_dialogs([waiting(seconds) for seconds in (30, 200, 400)])
    screen = open_screen("checklists")
    type_question(screen, "Does the bot reply within two minutes?")
    assert "It fails 2 of 3 stored chats" in words(screen)
    press(screen, "Use the rule")
    labelled(screen.text_input, "Time").set_value("5").run()
    press(screen, "Save")
    assert "is not a length of time" in words(screen) and "marked in red" in screen.toast[0].value
    labelled(screen.text_input, "Time").set_value("5 min").run()
    assert "It fails 1 of 3 stored chats" in words(screen)
    open_settings(screen)
    labelled(screen.selectbox, "Only for").set_value("Tags").run()
    assert labelled(screen.multiselect, "Only for").options == ["chat", "slow", "quick"]
    labelled(screen.multiselect, "Only for").set_value(["slow"]).run()
    assert "It fails 1 of 2 stored chats" in words(screen)
    in_dialog(screen, "Save", "Save version")
    (kept,) = saved("My checklist").checklist.criteria
    assert (kept.question, kept.rule.written, kept.only_for) == (
        "Does the bot reply within 5 min?",
        {"first_reply_within": "5m"},
        {"Tags": ("slow",)},
    )
    screen.query_params["tab"] = "trial"
    press(screen.run(), "Try on 3 chats")
    assert "First reply after 6 min 40 s" in " ".join(rows(screen))


def test_every_kind_of_rule_is_added_from_the_menu_and_shown_in_russian():
    store_dialogs([waiting(30)])
    screen = open_screen("checklists", "ru")
    for start in ("Первый", "Каждый", "Говорит", "Никогда", "Не больше", "В поле"):
        press(screen, start)
        assert "Нарушений в загруженных чатах" in words(screen)
    assert labelled(screen.text_input, "Вопрос").value == "В поле «CSAT» не меньше 4?"


def test_a_click_that_ends_the_typing_does_not_bring_the_old_title_back():
    screen = open_screen("checklists")
    type_question(screen, "Does the bot greet the customer?")
    [editor] = screen.session_state["checklist_editors"].values()
    editor.open_criterion = editor.checklist.criteria[0].key
    open_settings(screen)
    save, title = labelled(screen.button, "Save"), labelled(screen.text_input, "Short title")
    title.set_value(title.value)
    labelled(screen.text_input, "Question").input("Does the bot say goodbye?").run()
    # The browser has not drawn that yet, so its click still carries the old title.
    save.click().run()
    assert editor.checklist.criteria[0].title == "Says goodbye"
