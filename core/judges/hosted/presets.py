"""What is known about each provider before the first request."""

from dataclasses import dataclass

from core.domain.connections import Connection, Preset
from core.translations import N_


@dataclass(frozen=True)
class PresetFacts:
    title: str
    address: str
    model: str
    how_to_start: str
    link: str = ""
    strong_model: str = ""
    needs_key: bool = True
    # Assumed when neither the connection nor the price list gives the model's own.
    context_tokens: int = 128_000
    # Requests in flight at the start, and the most that finding the rate may climb to.
    first_limit: int = 16
    top_limit: int = 128
    timeout_seconds: float = 120


PRESETS = {
    Preset.OPENAI: PresetFacts(
        title="OpenAI",
        address="https://api.openai.com/v1",
        model="gpt-6-luna",
        strong_model="gpt-6.2-sol",
        how_to_start=N_(
            "Create a key on the OpenAI platform and top up its balance. "
            "A ChatGPT subscription does not include one."
        ),
        link="https://platform.openai.com/api-keys",
    ),
    Preset.ANTHROPIC: PresetFacts(
        title="Anthropic",
        address="https://api.anthropic.com",
        model="claude-haiku-5-5",
        strong_model="claude-sonnet-5-5",
        how_to_start=N_(
            "Create a key in the Claude Console and top up its balance. "
            "A Claude subscription does not include one."
        ),
        link="https://platform.claude.com/settings/keys",
        context_tokens=200_000,
    ),
    Preset.OLLAMA: PresetFacts(
        title="Ollama",
        address="http://localhost:11434/v1",
        model="qwen3",
        how_to_start=N_(
            "Install Ollama and download a model in it. It needs no key, costs nothing, "
            "and chats stay on the computer where it runs."
        ),
        link="https://ollama.com/download",
        needs_key=False,
        context_tokens=4096,
        # It queues requests instead of throttling them, so more would only time out.
        first_limit=2,
        top_limit=2,
        timeout_seconds=600,
    ),
    Preset.OPENROUTER: PresetFacts(
        title="OpenRouter",
        address="https://openrouter.ai/api/v1",
        model="openai/gpt-6-luna",
        strong_model="anthropic/claude-sonnet-5.5",
        how_to_start=N_(
            "Create a key at OpenRouter and add credit. One key reaches many makers' models."
        ),
        link="https://openrouter.ai/settings/keys",
    ),
    Preset.DEEPSEEK: PresetFacts(
        title="DeepSeek",
        address="https://api.deepseek.com",
        model="deepseek-flash",
        strong_model="deepseek-v4-pro",
        how_to_start=N_("Create a key on the DeepSeek platform and top up its balance."),
        link="https://platform.deepseek.com/api_keys",
    ),
    Preset.YANDEX: PresetFacts(
        title="YandexGPT",
        address="https://ai.api.cloud.yandex.net/v1",
        model="yandexgpt/latest",
        how_to_start=N_(
            "Create an API key in Yandex AI Studio and copy the id of its folder. "
            "Every request asks Yandex not to log it."
        ),
        link="https://yandex.cloud/docs/ai-studio/concepts/openai-compatibility",
        context_tokens=32_000,
        first_limit=8,
    ),
    Preset.GIGACHAT: PresetFacts(
        title="GigaChat",
        address="http://localhost:8090/v1",
        model="GigaChat-2-Pro",
        strong_model="GigaChat-2-Max",
        how_to_start=N_(
            "Get a GigaChat key at developers.sber.ru, and start Sber's gpt2giga program with it. "
            "Leave the key here empty, unless you gave gpt2giga a key of its own."
        ),
        link="https://developers.sber.ru/docs/ru/gigachain/gpttogiga-proxy-server",
        needs_key=False,
        first_limit=1,
    ),
    Preset.OTHER: PresetFacts(
        title=N_("Another address"),
        address="",
        model="",
        how_to_start=N_(
            "Any server that works like OpenAI's, such as vLLM, llama.cpp or Azure. "
            "Ask whoever runs it for the address, the model's name and the key."
        ),
        needs_key=False,
        first_limit=8,
        top_limit=64,
        timeout_seconds=300,
    ),
}


def address_of(connection: Connection) -> str:
    return connection.address or PRESETS[connection.preset].address
