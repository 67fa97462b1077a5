import math
from dataclasses import replace

import pytest
from huggingface_hub import constants

from core.domain.checklists import Answer
from core.domain.verdicts import Verdict
from core.judges.builtin.judge import BuiltinJudge
from core.judges.builtin.probes import examples
from core.judges.builtin.questions import Topic, parse_question
from core.judges.local.computer import has_engine
from core.judges.local.engine import Engine
from core.judges.local.models import find_model
from core.judges.local.process import shared_process
from tests.support.requirements import require

TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
TOPICS = {"polite": Topic.MANNERS, "resolved": Topic.OUTCOME}


@pytest.fixture
def models(tmp_path, monkeypatch):
    """An empty folder for models."""
    monkeypatch.setattr(constants, "HF_HOME", str(tmp_path / "hub"))
    return tmp_path / "hub" / "chatcheck"


@pytest.fixture
def tiny_file():
    require(has_engine(), "xllamacpp has no build for this computer")
    model = find_model(TINY)
    require(model.is_ready, "the tiny language model is missing: see docs/local-judge.md")
    return model.file


@pytest.fixture
def tiny(tiny_file, models, monkeypatch):
    """The name of a judge with the real engine, and a model that is too small to be right."""
    # Other tests are using the other cores.
    monkeypatch.setattr("core.judges.local.process.core_count", lambda: 1)
    yield f"local:{tiny_file}"
    shared_process(find_model(f"local:{tiny_file}")).stop_if_idle()


@pytest.fixture
def entailment(monkeypatch):
    """In place of the built-in judge's model: it sorts questions by a word, and says 80% yes."""
    asked = []

    async def sort_of(self, wording, has_reference):
        topic = next((t for word, t in TOPICS.items() if word in wording.question), Topic.EVENT)
        return replace(parse_question(wording.question, wording.about), topic=topic)

    async def answer_as_applying(self, case, wording):
        asked.append(wording.question)
        return Verdict(answer=Answer.YES, reason="By entailment.", probability=0.8)

    monkeypatch.setattr(BuiltinJudge, "sort_of", sort_of)
    monkeypatch.setattr(BuiltinJudge, "answer_as_applying", answer_as_applying)
    return asked


class Script:
    """In place of the engine. `says_yes(chat, question)` decides, and all it is sent is kept.

    The example chats, on which the judge measures its lean, get the log-odds `on_examples`.
    """

    def __init__(self):
        self.asked, self.explained = [], []
        self.says_yes = lambda chat, question: True
        self.sureness, self.on_examples, self.examples_read = 8, -7, 0
        self.reason = 'It is said.\nQuote: "Sorry. We will refund you'

    async def first_words(self, turns, opening=""):
        chat, _end, question = f"{turns[-1]}\n{opening}".partition("</chat>")
        # The bad ones open with the same words.
        if any(good[0] in chat for one in examples("chats").values() for good in one["good"]):
            self.examples_read += 1
            log_odds = self.on_examples
        else:
            self.asked.append((chat, question))
            log_odds = self.sureness if self.says_yes(chat, question) else -self.sureness
        chance = 1 / (1 + math.exp(-log_odds))
        return {"yes": chance, "no": 1 - chance}

    async def write(self, turns, most_tokens, opening="", **form):
        self.explained.append(turns)
        self.form = form
        return self.reason, True

    async def tokens(self, text):
        return text.split()

    async def context_tokens(self):
        return 8192


@pytest.fixture
def script(monkeypatch, models, entailment):
    script = Script()
    monkeypatch.setattr("core.judges.local.lean._on_examples", {})
    for name in ("first_words", "write", "tokens", "context_tokens"):
        monkeypatch.setattr(Engine, name, staticmethod(getattr(script, name)))
    return script
