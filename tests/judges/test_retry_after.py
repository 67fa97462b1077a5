"""What one call of a judge does when the provider says how long to wait."""

import asyncio

import pytest

from core.domain.base import RefusedError
from core.domain.checklists import Checklist
from core.domain.connections import Connection
from core.judges.connections import open_judge
from core.judges.hosted.replies import AnswerReply
from core.judges.protocol import JudgeUnavailableError
from core.judges.saving import try_connection
from core.judges.writer import open_writer
from core.rights import OWNER
from core.runs.trials import run_trial, trial
from tests.support.provider import KEY, asks_to_wait
from tests.support.provider_calls import ANTHROPIC, OPENAI, POLITE, ask, case_of, using
from tests.support.stored import criterion, dialog

CHECKLIST = Checklist(name="Trial", criteria=[criterion("polite")])


@pytest.mark.parametrize(("name", "status"), [(OPENAI, 429), (OPENAI, 503), (ANTHROPIC, 529)])
def test_a_short_wait_is_sat_out(provider, name, status):
    provider.script(asks_to_wait(0.2, status))
    ask(name)
    assert provider.requests[1].began - provider.requests[0].ended >= 0.2


@pytest.mark.parametrize(
    "headers",
    [
        {"retry-after": "600"},
        {"retry-after-ms": "600000", "retry-after": "1"},
        {"retry-after-ms": "soon", "retry-after": "600"},
        {"retry-after": "Mon, 01 Jan 2001 00:10:00 GMT", "date": "Mon, 01 Jan 2001 00:00:00 GMT"},
    ],
)
def test_drafting_says_how_long_a_long_wait_is(provider, headers):
    provider.script((429, {}, headers))
    with pytest.raises(RefusedError, match="try again in about 10 minutes"):
        open_writer(OPENAI).complete("Write.", "Text", AnswerReply)
    assert len(provider.requests) == 1


def test_testing_a_connection_and_trying_a_checklist_say_so_too(provider):
    provider.fault_for = lambda request: asks_to_wait(600)
    connection = Connection(name="", preset="other", model="m", address=f"{provider.address}/v1")
    with pytest.raises(RefusedError, match="10 minutes"):
        try_connection(OWNER, connection, KEY)
    for _again in range(2):
        with pytest.raises(RefusedError, match="10 minutes"):
            run_trial(OPENAI, CHECKLIST, [dialog("a")])
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    "value", ["-5", "nan", "inf", "", "soon", "Mon, 01 Jan 2001 00:00:00 GMT", "1 Jan 99999999 0:0"]
)
def test_a_senseless_wait_is_an_ordinary_retry(provider, value):
    provider.script(asks_to_wait(value))
    assert ask(OPENAI).verdicts and len(provider.requests) == 2


@pytest.mark.parametrize("value", ["1e300", "99999999", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_wait_of_years_is_for_a_person_to_look_at(provider, value):
    provider.script(asks_to_wait(value))
    with pytest.raises(JudgeUnavailableError, match="more than a day"):
        ask(OPENAI)


def test_live_checks_keep_their_deadline_and_send_nothing_during_a_wait(provider):
    provider.script(None, asks_to_wait(3600))
    judge = open_judge(OPENAI)

    async def check(timeout):
        tried = await trial(judge, CHECKLIST, [dialog("a")], remember=False, timeout=timeout)
        return tried.results[0]["polite"].verdict

    async def work():
        assert await check(None)
        return [await check(0.5), await check(0.2)]

    assert using(judge, work) == [None, None]
    assert len(provider.requests) == 2


def test_stray_refusals_hold_up_only_their_own_requests_but_several_in_a_row_hold_up_all(provider):
    judge = open_judge(OPENAI)

    def answer():
        return asyncio.create_task(judge.answer(case_of(), [POLITE]))

    async def refused(seconds):
        provider.script(asks_to_wait(seconds))
        capacity, call = judge.capacity, answer()
        while judge.capacity == capacity:
            await asyncio.sleep(0.005)
        return call

    async def work():
        await asyncio.gather(await refused(0.9), answer())
        stray = await refused(15)
        await answer()
        assert stray.cancel()
        provider.script(*[asks_to_wait(50)] * 4)
        for _call in range(5):
            with pytest.raises(JudgeUnavailableError, match="asks to wait"):
                await answer()
        assert [bool(request.fault) for request in provider.requests[-5:]] == [False] + [True] * 4

    using(judge, work)
