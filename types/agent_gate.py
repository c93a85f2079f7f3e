"""What agent-gate gives to a team's own functions, and what it takes back. Copy this file beside your code."""

from __future__ import annotations

from typing import Any, TypeAlias, TypedDict

Fields: TypeAlias = dict[str, Any]


class _Call(TypedDict):
    name: str
    args: Any


class ToolCall(_Call, total=False):
    """`result` is absent when the agent reported none, and `failed` when that is unknown."""

    args_hidden: bool  # The reply or the trace does not give the arguments, so `args` is empty or None.
    result: Any
    failed: bool


class Turn(TypedDict):
    """None means that the agent does not report it, which is not the same as an empty list."""

    input: str
    actual_output: str
    tools_called: list[ToolCall] | None
    retrieval_context: list[str] | None


class CheckInput(Turn):
    """`input` and `actual_output` are the last turn's. On a case, the calls and the chunks are those of every turn."""

    turns: list[Turn]
    reply: Any
    fields: Fields
    conversation_id: str


class _Passed(TypedDict):
    passed: bool


class Finding(_Passed, total=False):
    reason: str | None


CheckResult: TypeAlias = bool | Finding


class HookInput(TypedDict):
    """`id` is the case's. A setup returns `Fields` or None."""

    id: str
    fields: Fields
    conversation_id: str


class Message(TypedDict):
    role: str
    content: str


class _Request(TypedDict):
    input: str
    messages: list[Message]


class AgentRequest(_Request, total=False):
    """What `agent.run` gets unless `agent.body` shapes it. An agent that makes its own ids gets none at first."""

    conversation_id: str


AgentReply: TypeAlias = str | dict[str, Any]
