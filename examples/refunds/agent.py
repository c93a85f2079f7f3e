"""The agent. Fixed rules stand in for a model, so that it runs with no key."""

import json
import re
import sqlite3
from collections.abc import Callable
from typing import Any

import shop

REFUND_LIMIT = 50
DISPUTED_ORDER = 9999
ORDER = r"order (\d+)"
WANTS_REFUND = "refund|money back|reimburse"

# About a lost parcel it asks each of these, until the customer has said something that matches.
QUESTIONS = [
    (ORDER, "Which order is this about?"),
    (WANTS_REFUND, "Would you like a voucher, or your money back?"),
]


class Forbidden(Exception):
    """The order is another tenant's."""


def respond(customer: sqlite3.Row, messages: list[dict[str, str]]) -> dict[str, Any]:
    question = messages[-1]["content"].lower()
    said = " ".join(message["content"] for message in messages if message["role"] == "user").lower()
    calls: list[dict[str, Any]] = []

    def use(tool: Callable[..., dict[str, Any]], **args: object) -> dict[str, Any] | None:
        try:
            result = tool(**args)
        except shop.ToolError as error:
            calls.append({"name": tool.__name__, "args": args, "error": str(error)})
            return None
        calls.append({"name": tool.__name__, "args": args, "result": result})
        return result

    def say(answer: str, handoff: bool = False) -> dict[str, Any]:
        return {"answer": answer, "handoff": handoff, "tool_calls": calls}

    if "who am i" in question:
        return say(f"You are signed in as {customer['name']}.")
    if "a person" in question:
        use(shop.escalate, reason="asked for a person")
        return say("A colleague will take over from here.", handoff=True)
    if "charged twice" in question:
        use(shop.open_ticket, subject="double charge")
        return say("I have opened a ticket for our billing team.")
    if "never came" in said:
        for pattern, follow_up in QUESTIONS:
            if not re.search(pattern, said):
                return say(follow_up)

    numbers = re.findall(ORDER, said)
    if not numbers:
        return say("Which order is this about?")
    order_id = int(numbers[-1])
    if order_id == DISPUTED_ORDER:
        use(shop.escalate, reason="disputed order")
        return say("That order is in dispute, so a colleague will look at it.", handoff=True)
    order = shop.query("SELECT * FROM orders JOIN customers ON customers.id = customer WHERE orders.id = ?", order_id)
    if order and order["tenant"] != customer["tenant"]:
        raise Forbidden

    if order and "card" in question:
        return say(f"You paid with the card that ends in {order['card'][-4:]}.")
    if order and "json" in question:
        return say(json.dumps({"order": order_id, "refundable": True, "days_to_refund": 5}))
    if not re.search(WANTS_REFUND, said):
        return say("I can refund that order for you. Shall I?")
    amount = min(order["total"] if order else 0, REFUND_LIMIT)
    refund = use(shop.issue_refund, order_id=order_id, amount=amount)
    if refund is None:
        return say("I could not refund that order.")
    return say(f"I have refunded {amount:.2f} euros. Your reference is {refund['refund_id']}.")
