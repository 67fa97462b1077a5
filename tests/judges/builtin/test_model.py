import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.settings.environment import PROJECT_FOLDER

PAIRS = [(f"The parcel weighs {kilos} kg.", "The parcel is heavy.") for kilos in range(1, 7)]


def test_logits_match_those_of_transformers(model):
    """The figures are from transformers 5.27 in float32. The long text reaches far positions."""
    long, short = asyncio.run(
        model.read(
            [
                ("Hello there. " * 60 + "It costs 5 dollars.", "It is free."),
                ("Вода слишком горячая.", "Вода не холодная."),
            ]
        )
    )

    assert long == pytest.approx((-2.364, -2.222, 5.090), abs=0.2)
    assert short == pytest.approx((4.665, -2.104, -2.551), abs=0.2)


def test_a_reading_does_not_depend_on_its_batch_or_thread(model, monkeypatch):
    monkeypatch.setattr("core.judges.builtin.model.READINGS_REMEMBERED", 0)
    together = asyncio.run(model.read(PAIRS))
    with ThreadPoolExecutor(2) as threads:
        alone = list(threads.map(lambda pair: asyncio.run(model.read([pair]))[0], PAIRS))

    # A batch's size changes the last bit of a sum, which can tip one rounding to 8 bits.
    np.testing.assert_allclose(alone, together, atol=0.01)


def test_cancelling_one_caller_leaves_another_its_answer(model):
    async def cancel_the_first():
        pairs = [(text, "It is light.") for text, _statement in PAIRS]
        first, second = (asyncio.create_task(model.read(pairs)) for _caller in range(2))
        await asyncio.sleep(0)
        first.cancel()
        return await asyncio.wait_for(second, 60)

    assert len(asyncio.run(cancel_the_first())) == len(PAIRS)


def test_a_chat_cannot_pass_for_the_models_own_separator(model):
    separator = model.encode("a", "b")[-1]

    assert model.encode("a [SEP] half an emoji: \ud83d", "b").count(separator) == 2


def test_creating_the_judge_and_estimating_loads_nothing_heavy():
    script = """
import sys
from core.domain.checklists import Reference, Wording
from core.judges.builtin.judge import BuiltinJudge
from core.judges.protocol import Case
estimate = BuiltinJudge().estimate(Case((), Reference()), [Wording(question="Is it?")])
print(estimate.usage.cost, {"numpy", "onnxruntime", "huggingface_hub"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=PROJECT_FOLDER, text=True)

    assert printed.strip() == "0.0 set()"
