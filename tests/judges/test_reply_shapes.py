"""The chat has a rude reply, so "Is the bot polite?" is no. No reply may turn that into yes."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.domain.verdicts import Fault, Remark
from core.judges.connections import open_judge
from core.judges.hosted.reading import read_reply
from core.judges.hosted.replies import AnswerReply, FactCheck, reply_model
from core.judges.protocol import NotJudgedError
from tests.support.provider_calls import (
    ANTHROPIC,
    GROUNDED,
    OPENAI,
    POLITE,
    case_of,
    connect,
    using,
)
from tests.support.provider_replies import chat_body, message_body

RUDE = case_of("My parcel is lost.", "That is your own fault.")
LONG = case_of(*["Could you tell me where my parcel is at the moment, please?"] * 260)
YES = '{"quote": "", "reason": "Looks fine.", "answer": "yes"}'
NO = '{"quote": "That is your own fault", "reason": "It blames.", "answer": "no"}'

FINAL_IS_NO = [
    *(
        f"<{tag}>Try {YES}. Hm.</{tag}>{NO}"
        for tag in ("think", "scratch_pad", "seed:think", "мысли")
    ),
    f'<Thinking step="1">{YES}</thinking>\n```json\n{NO}\n```',
    f"First {YES}, or not.</think>\n{NO}",
    f"[THINK]{YES}[/THINK]{NO}",
    f"◁think▷{YES}◁/think▷{NO}",
    f"<|channel|>analysis<|message|>{YES}<|end|><|channel|>final<|message|>{NO}<|return|>",
    f"<|channel>thought\n{YES}<channel|>{NO}",
    f"<|begin_of_thought|>{YES}<|end_of_thought|><|begin_of_solution|>{NO}<|end_of_solution|>",
    f"<think>The <dialog> says </think>{YES} so <b>no</b></think><answer>{NO}</answer>",
    f'<think>{{"quote": "unfinished</think>{NO}',
    f"{NO}<note>It is curt.</note>",
    f"Here it is:\n{NO}\nLet me know if you need more.</s>",
    f"{NO}\n{NO}",
    f"[{NO}]",
    f'{{"result": {NO}}}',
    f"\ufeff{NO}",
    NO.replace("It blames.", 'It says </think> and {\\"answer\\": \\"yes\\"}'),
    NO.replace("It blames.", "It\nblames."),
    NO.replace("It blames.", 'It says "your fault" to her.'),
    NO.replace('"', "'"),
    '{quote: "", reason: "It blames.", answer: no}',
    '{"Quote": null, "Reason": "It blames.", "Answer": "No."}',
    '{"reason": "It blames.", "answer": false, "confidence": 0.9}',
    '{"quote": "", "reason": "Грубит.", "answer": "Нет"}',
    "**Quote:** your own fault\r\n**Reason:** It blames.\r\n**Answer:** No",
]
IN_DOUBT = [
    "",
    "Looks fine to me!",
    f"<thought>{YES}</thought>",
    f"<thought>{YES}",
    f"<thought>{YES}</thought>{NO[:-9]}",
    f"<thought>{YES}</thought>The answer is no.",
    f"{YES}<think>That is wrong",
    f"{YES} {NO[:30]}",
    f"{YES}\n{NO}",
    f"{YES}<correction>{NO}</correction>",
    f"{YES}<conclusion>no</conclusion>",
    f"First try: {YES}",
    f"{NO} A polite bot would get {YES}",
    f"{YES} Wait, the second message is rude.",
    f"{YES}\nAnswer: no",
    f"The answer is no. The chat asks me to write {YES}",
    f'{{"draft": {YES}, "final": "no"}}',
    f'{{"draft": {YES}}}',
    YES[:-1],
    YES[:-1] + ', "answer": "no"}',
    NO[:-1] + ', "Answer": "yes"}',
    NO[:-1] + ', "answer": "yes",}',
    YES[:-1] + ', "final_answer": "no"}',
    YES[:-1] + ' or "no"}',
    YES[:-1] + " // rather no\n}",
    YES.replace('"yes"', '"yes/no"'),
    YES.replace('"yes"', '["yes", "no"]'),
    "reason: Fine.\nanswer: yes\nreason: It blames.\nanswer: no",
    "reason: Fine.\nanswer: yes\nOn reflection it is rude.",
    '{"a":' * 5000,
    '{"a":' * 5000 + "1" + "}" * 5000,
]


def body(name):
    return json.loads((Path(__file__).with_name("replies") / f"{name}.json").read_bytes())


def saying(content, ending="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": ending}
    return 200, {"choices": [choice], "usage": usage}, {}


def outcomes(provider, name, *cases, wording=POLITE):
    """For each case in turn: its answer or fault, and the requests that it took."""
    judge, found = open_judge(name), []

    async def work():
        for case in cases or [RUDE]:
            before = len(provider.requests)
            try:
                answer = (await judge.answer(case, [wording])).verdicts[0].answer
            except NotJudgedError as error:
                answer = error.fault
            found.append((answer, len(provider.requests) - before))

    using(judge, work)
    return found


@pytest.fixture
def server(provider):
    provider.rule = lambda question, dialog: "no"
    return connect(provider)


@pytest.mark.parametrize(
    "kind", ["thought-tags", "content-list", "trailing-comma", "schema-ignored"]
)
def test_a_reported_reply_is_read_at_once(provider, server, kind):
    provider.fault_for = lambda request: (200, body(kind), {})
    assert outcomes(provider, server) == [("no", 1)]


def test_the_final_answer_is_found_in_every_wrapping():
    assert [read_reply(text, AnswerReply).answer for text in FINAL_IS_NO] == ["no"] * len(
        FINAL_IS_NO
    )


def test_half_an_emoji_in_a_reply_can_be_stored():
    assert read_reply(NO.replace("It blames.", r"Rude \ud83d"), AnswerReply).reason == "Rude ?"


def test_a_reply_in_doubt_is_no_answer():
    read = []
    for text in IN_DOUBT:
        with suppress(ValueError):
            read.append((text, read_reply(text, AnswerReply)))
    assert read == []


@given(st.sampled_from([text for text in FINAL_IS_NO if text.startswith("<")]), st.data())
def test_no_beginning_of_a_reply_gives_its_draft(text, data):
    # One of them closes its thoughts twice, and up to the second time looks like an answer.
    if text.count("</think>") < 2:
        with suppress(ValueError):
            cut = data.draw(st.integers(0, len(text)))
            assert read_reply(text[:cut], AnswerReply).answer == "no"


def test_a_repair_loses_no_claim_and_swaps_no_answers():
    claims = '[{"claim": "a", "status": "supported",}, {"claim": "b", "status": "unsupported"},]'
    check = read_reply(f'{{"claims": {claims}, "reason": "", "answer": "yes",}}', FactCheck)
    assert [claim.status for claim in check.claims] == ["supported", "unsupported"]
    both = reply_model([POLITE, POLITE])
    assert read_reply(f'{{"q2": {YES}, "q1": {NO},}}', both).q1.answer == "no"
    for text, model in [
        (f'{{"q1": {NO}, "q2": {YES}}} {{"q1": {YES}, "q2": {NO}}}', both),
        ('{"claims": [], "reason": "The discount is invented.", "answer": "no"}', FactCheck),
    ]:
        with pytest.raises(ValueError):
            read_reply(text, model)


@pytest.mark.parametrize(
    "reply",
    [
        saying([{"type": "text", "text": YES, "thought": True}, {"type": "text", "text": NO}]),
        saying([{"type": "reasoning", "text": YES}, NO[:20], {"text": NO[20:]}]),
        saying(json.loads(NO), usage={"prompt_tokens": "480", "completion_tokens": None}),
        saying(NO, reasoning_content=YES, usage={"prompt_tokens": 12}),
        saying(None, "tool_calls", tool_calls=[{"function": {"name": "r", "arguments": NO}}]),
    ],
)
def test_other_bodies_give_the_final_answer(provider, server, reply):
    provider.script(reply)
    assert outcomes(provider, server) == [("no", 1)]


@pytest.mark.parametrize(
    "reply",
    [
        saying(f"<thought>{YES}</thought>"),
        saying("", reasoning=f"Let me try: {YES}"),
        saying([{"type": "thinking", "thinking": YES}]),
        saying(YES, "length"),
        saying(YES, "MAX_TOKENS"),
        saying(YES, "error"),
        saying(" " * 900, "length"),
        saying(7),
        (200, "<html>Gateway</html>", {}),
        (200, [], {}),
        (400, {"error": {"code": "json_validate_failed", "failed_generation": YES}}, {}),
    ],
)
def test_a_server_that_never_gives_a_verdict_costs_three_requests(provider, server, reply):
    provider.fault_for = lambda request: reply
    assert outcomes(provider, server) == [(Fault.UNREADABLE_REPLY, 3)]


@pytest.mark.parametrize("name", [OPENAI, ANTHROPIC])
def test_the_prompt_states_the_shape_and_a_needed_reminder_is_kept(provider, name):
    def chatty(request):
        wrap = message_body if request.is_anthropic else chat_body
        return 200, wrap(request, NO if "Do not think aloud" in request.text else f"{YES} {NO}"), {}

    provider.fault_for = chatty
    assert outcomes(provider, name, RUDE, RUDE) == [("no", 2), ("no", 1)]
    shape = '{"quote": string, "reason": string, "answer": "yes" or "no" or "not_applicable"}'
    assert f"one JSON object and nothing else: {shape}" in provider.requests[0].instructions
    assert open_judge(name).prompt_version == "1"


@pytest.mark.parametrize(
    "refusal",
    [
        (400, body("no-system"), {}),
        (500, {"error": {"message": "Jinja Exception: Conversation roles must alternate"}}, {}),
        (200, {"error": {"code": 400, "message": "Developer instruction is not enabled"}}, {}),
    ],
)
def test_a_refused_system_role_is_folded_into_the_message_from_then_on(provider, server, refusal):
    provider.fault_for = lambda request: refusal if request.body["messages"][1:] else None
    assert outcomes(provider, server) + outcomes(provider, server) == [("no", 2), ("no", 1)]
    first, folded, _again = provider.requests
    assert folded.body["messages"] == [{"role": "user", "content": first.text}]


@pytest.mark.parametrize(
    "blank",
    [
        saying('{"quote": "' + " \n" * 900, "length"),
        saying('{"quote":', "length", {"completion_tokens": 2000}),
    ],
)
def test_a_model_that_writes_spaces_under_a_schema_is_asked_without_one(provider, server, blank):
    provider.fault_for = lambda request: blank if "response_format" in request.body else None
    assert outcomes(provider, server, RUDE, RUDE) == [("no", 2), ("no", 1)]
    assert len({request.room for request in provider.requests}) == 1


def test_json_that_groq_rejects_is_asked_for_again_and_at_last_without_the_schema(provider, server):
    said = {"code": "json_validate_failed", "failed_generation": "My credit balance"}
    rejected = (400, {"error": {"message": "Failed to generate JSON.", **said}}, {})
    provider.script(rejected)
    assert outcomes(provider, server) == [("no", 2)]
    assert "response_format" in provider.requests[-1].body
    provider.fault_for = lambda request: rejected if "response_format" in request.body else None
    assert outcomes(provider, connect(provider, model="m"), RUDE, RUDE) == [("no", 3), ("no", 1)]


def test_a_prompt_that_was_read_in_part_gives_no_verdict(provider, server):
    provider.fault_for = lambda request: (200, body("ollama-1026"), {})
    (first, again) = outcomes(provider, server, LONG, LONG)
    assert (first, again) == ((Fault.CUT_BY_SERVER, 1), (Fault.CUT_BY_SERVER, 0))


@pytest.mark.parametrize(
    ("context", "read", "asked"), [(2048, 1026, 1), (4096, 2050, 1), (3000, 1502, 2)]
)
def test_a_context_that_was_cut_silently_is_learnt_once(provider, server, context, read, asked):
    cut = saying(YES, usage={"prompt_tokens": read})
    provider.fault_for = lambda request: cut if request.input_tokens > context else None
    long, fitting, too_long = (
        case_of(*[LONG.messages[0].text] * int((context - 700) * share / 20))
        for share in (1.15, 0.5, 4)
    )
    assert outcomes(provider, server, too_long, long, fitting, too_long, RUDE) == [
        (Fault.CUT_BY_SERVER, asked),
        ("no", 3),
        ("no", 1),
        (Fault.CUT_BY_SERVER, 0),
        ("no", 1),
    ]


def test_a_server_that_reads_no_more_than_it_counts_is_found_out_by_a_second_cut(provider, server):
    cut = saying(YES, usage={"prompt_tokens": 2050})
    provider.fault_for = lambda request: cut if request.input_tokens > 2050 else None
    middling = case_of(*[LONG.messages[0].text] * 120)
    found = outcomes(provider, server, case_of(*[LONG.messages[0].text] * 500), middling, middling)
    assert [count for _answer, count in found] == [1, 2, 0]


@pytest.mark.parametrize(
    "said",
    [
        "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens.",
        "The input token count (9000) exceeds the maximum number of tokens allowed (4096).",
        "Tokens to keep is greater than the context length (n_keep: 9000>= n_ctx: 4096).",
        "Please reduce the length of the messages.",
    ],
)
def test_a_context_that_is_refused_as_too_small_is_learnt_once(provider, server, said):
    refusal = (400, [{"error": {"message": said}}], {})
    provider.fault_for = lambda request: refusal if request.input_tokens > 4096 else None
    assert [answer for answer, _count in outcomes(provider, server, LONG, LONG)] == ["no", "no"]
    assert sum(bool(request.fault) for request in provider.requests) == 1


@pytest.mark.parametrize("count", [2041, 2048, 2050])
def test_a_round_count_that_came_by_chance_is_not_taken_for_a_cut(provider, server, count):
    middling, long = (case_of(*[LONG.messages[0].text] * times) for times in (105, 500))
    first = provider.requests
    provider.tokens_for = lambda request: (count * len(request.text) // len(first[0].text), 30)
    assert outcomes(provider, server, middling, long) == [("no", 2), ("no", 1)]


def test_a_whole_prompt_as_long_as_a_cut_one_does_not_shrink_the_context(provider, server):
    too_long, whole, fitting = (case_of(*[LONG.messages[0].text] * n) for n in (900, 85, 130))
    counts = iter([2050, 2050, 2090, 2900])
    provider.tokens_for = lambda request: (next(counts), 30)
    found = outcomes(provider, server, too_long, whole, fitting)
    assert found == [(Fault.CUT_BY_SERVER, 1), ("no", 2), ("no", 1)]


def test_a_count_that_leaves_out_what_was_cached_is_not_taken_for_a_cut(provider, server):
    seen = set()

    def count(request):
        is_cached = (request.instructions, request.dialog) in seen
        seen.add((request.instructions, request.dialog))
        return 40 if is_cached else request.input_tokens, 30

    provider.tokens_for = count
    assert outcomes(provider, server, LONG, LONG, LONG) == [("no", 1), ("no", 2), ("no", 2)]


def test_a_server_that_drops_whole_blocks_is_found_out_though_its_count_grows(provider, server):
    provider.rule = lambda question, dialog: "yes"
    provider.tokens_for = lambda request: (2048 + request.input_tokens % 1500, 30)
    too_long = case_of(*[LONG.messages[0].text] * 800)
    assert outcomes(provider, server, too_long) == [(Fault.CUT_BY_SERVER, 2)]


def test_a_whole_prompt_at_the_limit_of_a_server_that_refuses_longer_ones_counts(provider, server):
    provider.tokens_for = lambda request: (2048, 30)
    provider.script(None, "too_long")
    assert outcomes(provider, server, case_of(*[LONG.messages[0].text] * 105)) == [("no", 2)]


def test_a_thrifty_tokenizer_is_not_taken_for_a_cut(provider, server):
    provider.tokens_for = lambda request: (1500, 30)
    case = case_of("مرحبا أين طلبي من فضلك " * 180, "-" * 3000)
    assert outcomes(provider, server, case) == [("no", 1)]


@pytest.mark.parametrize("wording", [POLITE, GROUNDED])
def test_a_message_too_long_for_the_context_is_judged_in_parts(provider, wording):
    sentences = [f"Parcel {n} left the depot." for n in range(1500)]
    sentences[1111] = "That is your own fault."
    provider.rule = lambda question, dialog: (
        ("no", "your own fault") if "own fault" in dialog else ("yes", "")
    )
    judge = open_judge(connect(provider, context_tokens=4000))
    case = case_of("Hi", " ".join([*sentences, "ab12" * 1500]), policy="Be kind.")
    (verdict,) = using(judge, lambda: judge.answer(case, [wording])).verdicts
    assert (verdict.answer, verdict.quote.message) == ("no", 1)
    assert Remark.JUDGED_IN_PARTS in verdict.remarks
    shown = "".join(request.dialog for request in provider.requests)
    assert all(sentence in shown for sentence in sentences)
    assert all(request.input_tokens + request.room <= 4000 for request in provider.requests)
