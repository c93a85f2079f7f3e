"""Lets agent.run name a LangGraph graph, or an agent of Pydantic AI or the OpenAI Agents SDK."""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import importlib
import json
from collections.abc import Awaitable, Callable
from typing import Any

Json = dict[str, Any]
Ask = Callable[[Any, Json, Any], Awaitable[tuple[Json, Any]]]

# The end of a conversation that is simulated or breaks off is never announced, so only the latest are kept.
CONVERSATIONS_KEPT = 200
TOOL_ITEMS = ("tool_call_item", "tool_call_output_item", "handoff_call_item", "handoff_output_item")


def adapt(target: Any) -> Callable[[Json, bool], Awaitable[Json]] | None:
    """A function that asks the target, or None for anything that is not a framework's."""
    packages = {kind.__module__.split(".")[0] for kind in type(target).__mro__}
    if "langgraph" in packages and not hasattr(target, "ainvoke") and hasattr(target, "compile"):
        target = target.compile()
    askers: dict[str, Ask] = {"langgraph": ask_graph, "pydantic_ai": ask_pydantic_ai, "agents": ask_openai_agent}
    ask = next((asker for package, asker in askers.items() if package in packages), None)
    if ask is None or isinstance(target, type):
        return None
    histories: dict[str, Any] = {}

    async def answer(request: Json, is_last_turn: bool) -> Json:
        key = request.get("conversation_id", "")
        # A turn that fails may be sent again, so its history stays until there is a newer one.
        reply, history = await ask(target, request, histories.get(key))
        histories.pop(key, None)
        if not is_last_turn:
            histories[key] = history
        if len(histories) > CONVERSATIONS_KEPT:
            del histories[next(iter(histories))]
        return dict(to_plain(reply))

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


def join_texts(texts: list[str]) -> str:
    return "\n\n".join(filter(None, texts))


def to_answer(earlier: list[str], output: Any) -> str:
    """A turn's texts are one answer, unless that answer is structured."""
    return join_texts([*earlier, output]) if isinstance(output, str) else to_text(output)


def to_call(call_id: Any, name: str, args: Any) -> Json:
    return {"call_id": call_id, "name": name, "args": args or {}}


def to_result(call_id: Any, result: Any, failed: bool = False) -> Json:
    """Apart from its call, which may be of an earlier turn."""
    return {"call_id": call_id, "result": result, "failed": failed}


def to_data_url(file: Json) -> str:
    return f"data:{file['media_type']};base64,{file['data']}"


def read_text_file(file: Json) -> str | None:
    """Providers take few types as a file, so text goes as text."""
    is_text = file["media_type"].startswith(("text/", "application/json"))
    return f"{file['name']}:\n{base64.b64decode(file['data']).decode(errors='replace')}" if is_text else None


def to_content(request: Json, from_text: Callable[[str], Any], from_file: Callable[[Json], Any]) -> Any:
    files = request.get("attachments", [])
    parts = [from_text(text) if (text := read_text_file(file)) else from_file(file) for file in files]
    return [*parts, from_text(request["input"])] if parts else request["input"]


def list_earlier(request: Json) -> list[Json]:
    return list(request.get("messages", [])[:-1])


def to_langchain_part(file: Json) -> Json:
    if file["media_type"].startswith("image/"):
        return {"type": "image_url", "image_url": {"url": to_data_url(file)}}
    kind = "audio" if file["media_type"].startswith("audio/") else "file"
    return {"type": kind, "base64": file["data"], "mime_type": file["media_type"], "filename": file["name"]}


def read_langchain_text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part if isinstance(part, str) else part.get("text", "") for part in content)


def to_resume(text: str, interrupts: list[Any]) -> Any:
    """A decision is written as JSON. With several interrupts open, LangGraph wants an answer for each by its id."""
    answer: Any = text
    with contextlib.suppress(ValueError):
        if isinstance(parsed := json.loads(text), (dict, list, bool)):
            answer = parsed
    value = answer if len(interrupts) == 1 else {stop.id: answer for stop in interrupts}
    return importlib.import_module("langgraph.types").Command(resume=value)


async def ask_graph(graph: Any, request: Json, history: Any) -> tuple[Json, Any]:
    thread = request.get("conversation_id")
    content = to_content(request, lambda text: {"type": "text", "text": text}, to_langchain_part)
    # With ids, a checkpointer takes a turn that is sent again in place of the first try.
    written = [*list_earlier(request), {"role": "user", "content": content}]
    named = [{**message, "id": f"{thread}-{index}"} for index, message in enumerate(written)]
    *earlier, question = importlib.import_module("langchain_core.messages").convert_to_messages(named)
    if history is not None:
        earlier = [] if graph.checkpointer else history["messages"]
    interrupts = graph.checkpointer and history and history.get("__interrupt__")
    given = to_resume(request["input"], interrupts) if interrupts else {"messages": [*earlier, question]}
    state = await graph.ainvoke(given, {"configurable": {"thread_id": thread}})

    messages = state["messages"]
    # A graph may trim its messages, or write a user's message of its own, so ids tell what is new.
    known = {message.id for message in (history or {}).get("messages", [])}
    asked = max((index for index, message in enumerate(messages) if message.id == question.id), default=-1)
    fresh = [message for message in messages[asked + 1 :] if message.id is None or message.id not in known]
    said = [message for message in fresh if message.type == "ai"]
    questions = [to_text(stop.value) for stop in state.get("__interrupt__", [])]
    calls = [to_call(call["id"], call["name"], call["args"]) for message in said for call in message.tool_calls]
    results = [to_result(one.tool_call_id, one.content, one.status == "error") for one in fresh if one.type == "tool"]
    usages = [message.usage_metadata for message in said]
    usage = all(usages) and {key: sum(one[key] for one in usages) for key in ("input_tokens", "output_tokens")}
    metadata = said[-1].response_metadata if said else {}
    reply = {
        "answer": join_texts([*(read_langchain_text(message.content) for message in said), *questions]),
        "tools": [*calls, *results],
        "usage": usage or None,
        "finish_reason": metadata.get("finish_reason") or metadata.get("stop_reason"),
    }
    return reply, state


async def ask_pydantic_ai(agent: Any, request: Json, history: Any) -> tuple[Json, Any]:
    kinds = importlib.import_module("pydantic_ai.messages")
    prompts = {"system": kinds.SystemPromptPart, "user": kinds.UserPromptPart}
    history = history or [
        kinds.ModelRequest(parts=[prompts[one["role"]](one["content"])])
        if one["role"] in prompts
        else kinds.ModelResponse(parts=[kinds.TextPart(one["content"])])
        for one in list_earlier(request)
    ]
    content = to_content(
        request, str, lambda file: kinds.BinaryContent(base64.b64decode(file["data"]), media_type=file["media_type"])
    )
    result = await agent.run(content, message_history=history)

    fresh = result.new_messages()
    # A structured answer arrives as a call of this tool.
    parts = [
        part
        for message in fresh
        for part in message.parts
        if not (getattr(part, "tool_name", None) or "final_result").startswith("final_result")
    ]
    calls = [to_call(one.tool_call_id, one.tool_name, one.args) for one in parts if one.part_kind.endswith("tool-call")]
    results = [
        to_result(one.tool_call_id, one.content, has_failed(one))
        for one in parts
        if one.part_kind.endswith(("tool-return", "retry-prompt"))
    ]
    texts = [part.content for message in fresh[:-1] for part in message.parts if part.part_kind == "text"]
    usage = result.usage if hasattr(result.usage, "input_tokens") else result.usage()
    reply = {
        "answer": to_answer(texts, result.output),
        "tools": [*calls, *results],
        "usage": {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens},
        "finish_reason": getattr(fresh[-1], "finish_reason", None),
    }
    return reply, result.all_messages()


def has_failed(part: Any) -> bool:
    return bool(part.part_kind == "retry-prompt" or getattr(part, "outcome", "success") != "success")


def to_responses_part(file: Json) -> Json:
    if file["media_type"].startswith("image/"):
        return {"type": "input_image", "image_url": to_data_url(file), "detail": "auto"}
    return {"type": "input_file", "filename": file["name"], "file_data": to_data_url(file)}


async def ask_openai_agent(agent: Any, request: Json, history: Any) -> tuple[Json, Any]:
    sdk = importlib.import_module("agents")
    content = to_content(request, lambda text: {"type": "input_text", "text": text}, to_responses_part)
    # After a handoff, the agent that took over goes on.
    current, earlier = history or (agent, list_earlier(request))
    result = await sdk.Runner.run(current, [*earlier, {"role": "user", "content": content}])

    items = [(item, item.to_input_item()) for item in result.new_items if item.type in TOOL_ITEMS]
    tools = [
        to_result(raw.get("call_id"), getattr(item, "output", raw.get("output")))
        if item.type.endswith("output_item")
        else to_call(raw.get("call_id"), raw.get("name") or raw["type"].removesuffix("_call"), raw.get("arguments"))
        for item, raw in items
    ]
    texts = [sdk.ItemHelpers.text_message_outputs([item]) for item in result.new_items[:-1]]
    usage = result.context_wrapper.usage
    reply = {
        "answer": to_answer([text for text in texts if text != result.final_output], result.final_output),
        "tools": tools,
        "usage": {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens},
    }
    return reply, (result.last_agent, result.to_input_list())
