"""What the gate runs around each attempt, and the check that looks into the database."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING

import shop

if TYPE_CHECKING:
    from agent_gate import CheckInput, CheckResult, Fields, HookInput

TEST_CARD = "4242 4242 4242 4242"


def add_customer(tenant: str, total: float) -> Fields:
    name, token = f"Customer {secrets.token_hex(3)}", secrets.token_urlsafe()
    customer = shop.query("INSERT INTO customers VALUES (NULL, ?, ?, ?) RETURNING id", tenant, name, token)
    assert customer
    order_id = 100_000 + customer["id"]
    shop.query("INSERT INTO orders VALUES (?, ?, ?, ?)", order_id, customer["id"], total, TEST_CARD)
    return {"name": name, "token": token, "order_id": order_id}


def create_customer(attempt: HookInput) -> Fields:
    return add_customer("north", float(attempt["fields"].get("total", 20)))


def delete_customer(attempt: HookInput) -> None:
    shop.query("DELETE FROM customers WHERE token = ?", attempt["fields"].get("token"))


def create_stranger(attempt: HookInput) -> Fields:
    return {"stranger": add_customer("south", 20)}


def delete_stranger(attempt: HookInput) -> None:
    shop.query("DELETE FROM customers WHERE token = ?", attempt["fields"].get("stranger", {}).get("token"))


def refund_exists(attempt: CheckInput) -> CheckResult:
    order_id = attempt["fields"]["order_id"]
    if shop.query("SELECT * FROM refunds WHERE order_id = ?", order_id):
        return True
    return {"passed": False, "reason": f"The table refunds has no row for order {order_id}."}
