"""Lets agent.run name a LangGraph graph, or an agent of Pydantic AI or the OpenAI Agents SDK."""

from __future__ import annotations

import base64
import dataclasses
import importlib
import json
from collections.abc import Awaitable, Callable
from typing import Any

Json = dict[str, Any]
Ask = Callable[[Any, Json, Any], Awaitable[tuple[Json, Any]]]

# A finished conversation is never announced, so only the latest are kept.
CONVERSATIONS_KEPT = 200


def adapt(target: Any) -> Callable[[Json], Awaitable[Json]] | None:
    """A function that asks the target, or None for anything that is not a framework's."""
    packages = {kind.__module__.split(".")[0] for kind in type(target).__mro__}
    if "langgraph" in packages and not hasattr(target, "ainvoke") and hasattr(target, "compile"):
        target = target.compile()
    askers: dict[str, Ask] = {"langgraph": ask_graph, "pydantic_ai": ask_pydantic_ai, "agents": ask_openai_agent}
    ask = next((asker for package, asker in askers.items() if package in packages), None)
    if ask is None or isinstance(target, type):
        return None
    histories: dict[str, Any] = {}

    async def answer(request: Json) -> Json:
        key = request.get("conversation_id", "")
        reply, histories[key] = await ask(target, request, histories.pop(key, None))
        if len(histories) > CONVERSATIONS_KEPT:
            del histories[next(iter(histories))]
        return reply

    return answer


def to_plain(value: Any) -> Any:
    """A tool's result or a structured answer, as JSON can hold it."""

    def convert(item: Any) -> Any:
        if hasattr(item, "model_dump"):
            return item.model_dump(mode="json")
        return dataclasses.asdict(item) if dataclasses.is_dataclass(item) and not isinstance(item, type) else str(item)

    return json.loads(json.dumps(value, default=convert))


def to_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(to_plain(value), ensure_ascii=False)


def to_data_url(file: Json) -> str:
    return f"data:{file['media_type']};base64,{file['data']}"


def list_earlier(request: Json) -> list[Json]:
    return list(request.get("messages", [])[:-1])


async def ask_graph(graph: Any, request: Json, history: Any) -> tuple[Json, Any]:
    files = [
        {"type": "image_url", "image_url": {"url": to_data_url(file)}}
        if file["media_type"].startswith("image/")
        else {"type": "file", "base64": file["data"], "mime_type": file["media_type"], "filename": file["name"]}
        for file in request.get("attachments", [])
    ]
    content = [*files, {"type": "text", "text": request["input"]}] if files else request["input"]
    remembers = history is not None and graph.checkpointer
    earlier = [] if remembers else history["messages"] if history else list_earlier(request)
    given: Any = {"messages": [*earlier, {"role": "user", "content": content}]}
    resumes = remembers and history.get("__interrupt__")
    if resumes:
        given = importlib.import_module("langgraph.types").Command(resume=request["input"])
    state = await graph.ainvoke(given, {"configurable": {"thread_id": request.get("conversation_id")}})

    messages = state["messages"]
    asked = max(index for index, message in enumerate(messages) if message.type == "human")
    fresh = messages[len(history["messages"]) if resumes else asked + 1 :]
    said = [message for message in fresh if message.type == "ai"]
    results = {one.tool_call_id: {"result": one.content, "failed": one.status == "error"} for one in fresh if one.type == "tool"}
    last = said[-1].content if said else ""
    text = last if isinstance(last, str) else "".join(part.get("text", "") for part in last if isinstance(part, dict))
    questions = [to_text(stop.value) for stop in state.get("__interrupt__", [])]
    usages = [message.usage_metadata for message in said]
    metadata = said[-1].response_metadata if said else {}
    reply = {
        "answer": "\n\n".join(filter(None, [text, *questions])),
        "tools": [
            {"name": call["name"], "args": call["args"], **results.get(call["id"], {})}
            for message in said
            for call in message.tool_calls
        ],
        "usage": {key: sum(one[key] for one in usages) for key in ("input_tokens", "output_tokens")} if all(usages) else None,
        "finish_reason": metadata.get("finish_reason") or metadata.get("stop_reason"),
    }
    return to_plain(reply), state


async def ask_pydantic_ai(agent: Any, request: Json, history: Any) -> tuple[Json, Any]:
    kinds = importlib.import_module("pydantic_ai.messages")
    if history is None:
        history = [
            kinds.ModelResponse(parts=[kinds.TextPart(one["content"])])
            if one["role"] == "assistant"
            else kinds.ModelRequest(parts=[kinds.UserPromptPart(one["content"])])
            for one in list_earlier(request)
        ]
    files = [
        kinds.BinaryContent(data=base64.b64decode(file["data"]), media_type=file["media_type"])
        for file in request.get("attachments", [])
    ]
    result = await agent.run([*files, request["input"]] if files else request["input"], message_history=history)

    parts = [part for message in result.new_messages() for part in message.parts]
    results = {
        part.tool_call_id: {"result": part.content, "failed": part.part_kind == "retry-prompt"}
        for part in parts
        if part.part_kind in ("tool-return", "retry-prompt")
    }
    # A structured answer arrives as a call of this tool.
    calls = [part for part in parts if part.part_kind == "tool-call" and not part.tool_name.startswith("final_result")]
    usage = result.usage if hasattr(result.usage, "input_tokens") else result.usage()
    reply = {
        "answer": to_text(result.output),
        "tools": [{"name": call.tool_name, "args": call.args or {}, **results.get(call.tool_call_id, {})} for call in calls],
        "usage": {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens},
        "finish_reason": getattr(result.new_messages()[-1], "finish_reason", None),
    }
    return to_plain(reply), result.all_messages()


async def ask_openai_agent(agent: Any, request: Json, history: Any) -> tuple[Json, Any]:
    files = [
        {"type": "input_image", "image_url": to_data_url(file), "detail": "auto"}
        if file["media_type"].startswith("image/")
        else {"type": "input_file", "filename": file["name"], "file_data": to_data_url(file)}
        for file in request.get("attachments", [])
    ]
    content = [*files, {"type": "input_text", "text": request["input"]}] if files else request["input"]
    # After a handoff, the agent that took over goes on.
    current, earlier = history or (agent, list_earlier(request))
    result = await importlib.import_module("agents").Runner.run(current, [*earlier, {"role": "user", "content": content}])

    items = [(item, item.to_input_item()) for item in result.new_items]
    outputs = [(item, raw) for item, raw in items if item.type == "tool_call_output_item"]
    results = {raw.get("call_id"): {"result": item.output} for item, raw in outputs}
    usage = result.context_wrapper.usage
    reply = {
        "answer": to_text(result.final_output),
        "tools": [
            {"name": raw.get("name") or raw["type"].removesuffix("_call"), "args": raw.get("arguments") or {}}
            | results.get(raw.get("call_id"), {})
            for item, raw in items
            if item.type in ("tool_call_item", "handoff_call_item")
        ],
        "usage": {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens},
    }
    return to_plain(reply), (result.last_agent, result.to_input_list())
