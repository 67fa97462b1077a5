"""Which maker's line a model belongs to: a judge tends to favour text from its own."""

import re

# Order matters: YandexGPT is not GPT, and a DeepSeek distillation also names its base model.
_FAMILIES = {
    "YandexGPT": r"yandex|aliceai|яндекс",
    "GigaChat": r"gigachat|гигачат",
    "DeepSeek": r"deepseek",
    "Claude": r"claude|anthropic|\b(haiku|sonnet|opus)\b",
    "Gemini": r"gemini|gemma",
    "Qwen": r"qwen|\bqwq",
    "Llama": r"(?<!o)llama",
    "Mistral": r"mi[sx]tral|ministral|magistral",
    "Grok": r"\bgrok",
    "GPT": r"gpt|\bo[134]\b|^openai$",
}


def model_family(name: str) -> str | None:
    """For a judge's name or a model as a person types it; None when it is not recognised."""
    # `openai:` may lead to any compatible server, so only the model counts.
    model = re.sub(r"^openai:|gpt://", "", name.strip().lower())
    return next((family for family, mark in _FAMILIES.items() if re.search(mark, model)), None)
