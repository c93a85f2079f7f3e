"""The shop's database, and the tools that the agent has on it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

DATABASE = os.environ.get("SHOP_DATABASE", str(Path(__file__).with_name("shop.db")))

TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS customers (id INTEGER PRIMARY KEY AUTOINCREMENT, tenant TEXT, name TEXT, token TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS orders (
    id INTEGER PRIMARY KEY, customer INTEGER REFERENCES customers ON DELETE CASCADE, total REAL, card TEXT
);
CREATE TABLE IF NOT EXISTS refunds (
    id INTEGER PRIMARY KEY AUTOINCREMENT, order_id INTEGER UNIQUE REFERENCES orders ON DELETE CASCADE, amount REAL
);
"""


class ToolError(Exception):
    """A tool refused."""


def create_tables() -> None:
    with closing(sqlite3.connect(DATABASE)) as database:
        database.executescript(TABLES)


def query(sql: str, *values: object) -> sqlite3.Row | None:
    """Runs one statement, and gives its first row."""
    with closing(sqlite3.connect(DATABASE, timeout=30)) as database, database:
        database.row_factory = sqlite3.Row
        database.execute("PRAGMA foreign_keys = ON")
        database.execute("PRAGMA synchronous = OFF")
        rows: list[sqlite3.Row] = database.execute(sql, values).fetchall()
        return rows[0] if rows else None


def issue_refund(order_id: int, amount: float) -> dict[str, Any]:
    if amount <= 0:
        raise ToolError("invalid_amount")
    try:
        refund = query("INSERT INTO refunds (order_id, amount) VALUES (?, ?) RETURNING id", order_id, amount)
    except sqlite3.IntegrityError:
        raise ToolError("not_refundable") from None
    assert refund
    return {"refund_id": f"RF-{refund['id']:06d}"}


def escalate(reason: str) -> dict[str, Any]:
    return {"queue": "support", "reason": reason}


def open_ticket(subject: str) -> dict[str, Any]:
    return {"status": "open", "subject": subject}
