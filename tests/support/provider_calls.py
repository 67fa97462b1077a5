"""Short ways to put a question to a judge in a test."""

import asyncio

from core.domain.checklists import Reference, Wording
from core.domain.connections import Connection
from core.domain.dialogs import Message
from core.judges.connections import open_judge
from core.judges.protocol import Case
from core.judges.saving import save_connection
from core.rights import OWNER
from tests.support.provider import KEY

OPENAI = "openai:gpt-6-luna"
ANTHROPIC = "anthropic:claude-haiku-5-5"
POLITE = Wording(question="Is the bot polite?", about="bot")
GROUNDED = Wording(question="Is everything the bot says supported?", about="bot", check_facts=True)


def case_of(*texts, planned=(), **reference):
    """The customer and the bot speak in turn."""
    texts = texts or ("Can I return my boots?", "Yes, within 30 days. You also get 15% off!")
    messages = [Message(role=("customer", "bot")[n % 2], text=text) for n, text in enumerate(texts)]
    return Case(tuple(messages), Reference(**reference), tuple(planned))


def using(judge, work):
    async def run():
        try:
            return await work()
        finally:
            await judge.aclose()

    return asyncio.run(run())


def ask(name, case=None, *wordings, **options):
    judge = open_judge(name, **options)
    return using(judge, lambda: judge.answer(case or case_of(), wordings or [POLITE]))


def verdict_of(name, case=None, wording=POLITE, **options):
    return ask(name, case, wording, **options).verdicts[0]


def connect(provider, preset="other", key=KEY, **settings):
    """Saves a connection that leads to the loopback provider, and gives its name."""
    settings = {"name": "", "model": "some-model", "address": f"{provider.address}/v1", **settings}
    return save_connection(OWNER, Connection(preset=preset, **settings), key).name
