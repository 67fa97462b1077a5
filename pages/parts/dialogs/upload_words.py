"""The importer's codes as the upload screen words them."""

from core.domain.dialogs import Role
from core.importing.mapping import LayoutName, Meaning, SpeakerChoice
from core.translations import _, pgettext
from core.translations.vocabulary import role_name

_OF_A_MESSAGE = [
    Meaning.TEXT,
    Meaning.ROLE,
    Meaning.AUTHOR,
    Meaning.TIME,
    Meaning.AUTHOR_ID,
    Meaning.FROM_CUSTOMER,
    Meaning.FROM_STAFF,
    Meaning.FROM_BOT,
    Meaning.PRIVATE,
    Meaning.PUBLIC,
    Meaning.POSITION,
    Meaning.MESSAGE_ID,
]
_OF_A_DIALOG = [
    Meaning.STARTED_AT,
    Meaning.ASSIGNEE,
    Meaning.AGENT_ID,
    Meaning.CUSTOMER,
    Meaning.BOT_NAME,
    Meaning.CONTEXT,
    Meaning.EXPECTED_ANSWER,
    Meaning.LINK,
    Meaning.OPENING,
    Meaning.PROMPT,
]


def meanings_in(layout: LayoutName) -> list[Meaning]:
    turn = [Meaning.QUESTION, Meaning.ANSWER, Meaning.TIME, Meaning.ANSWER_TIME]
    own = {
        "messages": [Meaning.DIALOG_ID, *_OF_A_MESSAGE, Meaning.RECIPIENT],
        "turns": [Meaning.DIALOG_ID, *turn, Meaning.ROLE, Meaning.POSITION],
        "transcripts": [Meaning.DIALOG_ID, Meaning.TRANSCRIPT],
        "lists": [Meaning.DIALOG_ID, Meaning.MESSAGES, *_OF_A_MESSAGE],
        "chains": [Meaning.REPLY_TO, *_OF_A_MESSAGE],
    }[layout]
    return [Meaning.FIELD, Meaning.IGNORE, *own, *_OF_A_DIALOG]


def layout_name(layout: LayoutName) -> str:
    return {
        "messages": _("A row for each message"),
        "turns": _("A row for each question and answer"),
        "transcripts": _("The whole chat in one cell"),
        "lists": _("A list of messages in each record"),
        "chains": _("Chains of replies"),
    }[layout]


def meaning_name(meaning: Meaning) -> str:
    return {
        Meaning.DIALOG_ID: _("Dialog id"),
        Meaning.TEXT: _("Message text"),
        Meaning.ROLE: _("Who speaks, or kind of message"),
        Meaning.AUTHOR: _("Author's name"),
        Meaning.AUTHOR_ID: _("Author's id"),
        Meaning.RECIPIENT: pgettext("column", "Recipient"),
        Meaning.TIME: _("Message date or time"),
        Meaning.STARTED_AT: _("Start of the dialog"),
        Meaning.QUESTION: _("Customer's question"),
        Meaning.ANSWER: _("Reply to the question"),
        Meaning.ANSWER_TIME: _("Time of the reply"),
        Meaning.TRANSCRIPT: _("The whole chat"),
        Meaning.MESSAGES: _("List of messages"),
        Meaning.OPENING: _("Customer's first message"),
        Meaning.PROMPT: _("Instructions to the bot"),
        Meaning.FROM_CUSTOMER: _("Yes/no: from the customer"),
        Meaning.FROM_STAFF: _("Yes/no: from support"),
        Meaning.FROM_BOT: _("Yes/no: from the bot"),
        Meaning.PRIVATE: _("Yes/no: internal note"),
        Meaning.PUBLIC: _("Yes/no: the customer sees it"),
        Meaning.POSITION: _("Order of messages"),
        Meaning.MESSAGE_ID: _("Message id"),
        Meaning.REPLY_TO: _("Id of the message it answers"),
        Meaning.CUSTOMER: _("Customer's name or id"),
        Meaning.ASSIGNEE: _("Assignee"),
        Meaning.AGENT_ID: _("Agent's id"),
        Meaning.BOT_NAME: _("Bot's name"),
        Meaning.CONTEXT: _("Context for fact checks"),
        Meaning.EXPECTED_ANSWER: _("Expected answer"),
        Meaning.LINK: _("Link to the ticket"),
        Meaning.FIELD: _("Field to filter by"),
        Meaning.IGNORE: _("Not used"),
    }[meaning]


def choice_name(choice: SpeakerChoice) -> str:
    if choice == "skip":
        return _("Leave these messages out")
    if choice == "text":
        return _("Not a speaker")
    return _("Note or event") if choice == Role.SYSTEM else role_name(Role(choice))
