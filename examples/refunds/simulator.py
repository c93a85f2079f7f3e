"""A scripted simulated user, so that the example runs with no key. It speaks the openai-chat protocol."""

import json
import re
from typing import Any


def choose_message(prompt: str) -> str:
    """Answers whatever the agent asked last, from the brief. Empty when it asked nothing."""
    last_answer = re.findall(r"<agent-\w+>\n(.*?)\n</agent-", prompt, re.DOTALL)[-1]
    order = re.findall(r"order \d+", prompt)[0]
    if "Which order" in last_answer:
        return f"It is {order}."
    if "voucher" in last_answer:
        return "No voucher. I want my money back."
    return ""


def complete(request: dict[str, Any]) -> dict[str, Any]:
    message = choose_message(request["messages"][-1]["content"])
    move = {"message": message, "stop": "no" if message else "done"}
    return {"choices": [{"message": {"role": "assistant", "content": json.dumps(move)}, "finish_reason": "stop"}]}
