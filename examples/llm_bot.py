"""A language model as a bot for either game, through any server with OpenAI's chat API.

    pip install openai
    export OPENAI_BASE_URL=http://127.0.0.1:8080/v1 OPENAI_API_KEY=none LLM_MODEL=my-model
    potions eval poison examples/llm_bot.py --against greedy --games 8 --concurrency 4

LLM_OPTIONS may hold more of the request as JSON, such as {"temperature": 0, "max_tokens": 500}.
"""

import json
import os

from openai import AsyncOpenAI

from potion_agents import parse_move, prompt

# Nothing has a default, so that no paid service is called by accident.
SETTINGS = ("OPENAI_BASE_URL", "OPENAI_API_KEY", "LLM_MODEL")
if missing := [name for name in SETTINGS if not os.environ.get(name)]:
    raise ValueError(f"set {', '.join(missing)} in the environment")
MODEL = os.environ["LLM_MODEL"]
OPTIONS = json.loads(os.environ.get("LLM_OPTIONS") or "{}")
client = AsyncOpenAI(max_retries=6)  # it waits and tries again after a rate limit or an outage


async def ask(messages):
    reply = await client.chat.completions.create(model=MODEL, messages=messages, extra_body=OPTIONS)
    return reply.choices[0].message.content or ""


async def choose(view):
    if len(view["legal"]) == 1:
        return view["legal"][0]
    messages = [{"role": "user", "content": prompt(view)}]
    answer = await ask(messages)
    try:
        return parse_move(answer, view)
    except ValueError as error:
        messages.append({"role": "assistant", "content": answer})
        messages.append({"role": "user", "content": str(error)})
    return parse_move(await ask(messages), view)  # a second bad answer is the bot's fault
