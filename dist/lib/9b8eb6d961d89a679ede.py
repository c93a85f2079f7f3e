"""Calls the team's Python functions for agent-gate. worker.ts describes the messages."""

from __future__ import annotations

import asyncio
import faulthandler
import importlib
import importlib.util
import inspect
import json
import os
import re
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Iterable
from contextlib import nullcontext
from datetime import date
from decimal import Decimal
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import UUID

FOLDER = Path.cwd()
FRAMEWORKS = sys.argv.pop()
reply_lock = threading.Lock()
loop = asyncio.new_event_loop()
asyncio.set_event_loop(loop)
requests: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
modules: dict[Path, ModuleType] = {}
functions: dict[str, Callable[..., Any]] = {}
adapted: set[str] = set()
running: dict[int, threading.Thread | asyncio.Task[None]] = {}
spans: dict[int, Any] = {}


def send(**message: Any) -> None:
    with reply_lock, open(4, "wb", closefd=False) as replies:
        replies.write(json.dumps(message).encode() + b"\n")


def format_frames(frames: Iterable[traceback.FrameSummary]) -> str:
    """From the first frame that is the team's."""
    listed = list(frames)
    ours = [index for index, frame in enumerate(listed) if frame.filename == __file__]
    return "".join(traceback.format_list(listed[ours[-1] + 1 :] if ours else listed))


def is_plumbing(file: str) -> bool:
    return file == __file__ or "importlib" in file


def describe_error(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and is_plumbing(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


def import_file(path: Path) -> ModuleType:
    """Imports a file under the name that the team's other modules know it by, so that they share its state."""
    root = path.parent
    while (root / "__init__.py").exists() and root != root.parent:
        root = root.parent
    sys.path[:0] = [str(folder) for folder in (root, FOLDER) if str(folder) not in sys.path]
    name = ".".join(path.relative_to(root).with_suffix("").parts)
    try:
        found = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        found = None
    if found and found.origin and Path(found.origin).resolve() == path:
        return importlib.import_module(name)
    # Another module has the name, as with a second checks.py or a file called queue.py.
    return import_path(f"{name}_{len(modules)}", path)


def import_path(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load(wanted: list[dict[str, str]]) -> None:
    for item in wanted:
        reference, file, name = item["reference"], item["file"], item["name"]
        path = (FOLDER / file).resolve()
        try:
            if path not in modules:
                modules[path] = import_file(path)
        except BaseException as error:
            return send(id=0, reference=reference, threw=describe_error(error))
        module = modules[path]
        target = getattr(module, name, None)
        if target is not None and not inspect.isroutine(target):
            adapter = import_path("agent_gate_frameworks", Path(FRAMEWORKS)).adapt(target)
            if adapter:
                target = adapter
                adapted.add(reference)
        if not callable(target):
            found = inspect.getmembers(module, inspect.isfunction)
            own = ", ".join(key for key, value in found if value.__module__ == module.__name__) or "none"
            return send(id=0, reference=reference, threw=f"{file} has no function {name}. It has: {own}.")
        functions[reference] = target
    send(id=0)


def continue_trace(request: dict[str, Any]) -> Any:
    """A context in which spans belong to the turn's trace, if the team's code uses OpenTelemetry. `finish` ends it."""
    trace = sys.modules.get("opentelemetry.trace")
    if not trace or "traceparent" not in request:
        return nullcontext()
    name = request["reference"]
    parent = importlib.import_module("opentelemetry.propagate").extract({"traceparent": request["traceparent"]})
    span = trace.get_tracer("agent-gate").start_span(name, parent, attributes={"agent_gate.function": name})
    spans[request["id"]] = span
    return trace.use_span(span)


def to_json(value: Any) -> object:
    """What NumPy and a database give. The repr of anything else could pass for an answer."""
    if type(value).__module__.split(".")[0] == "numpy":
        return value.tolist()
    if isinstance(value, (UUID, Decimal)):
        return str(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"It holds an object of type {type(value).__name__}.")


def encode(value: object) -> dict[str, str]:
    try:
        text = json.dumps(value, allow_nan=False, default=to_json)
    except (TypeError, ValueError, RecursionError) as error:
        return {"unfit": str(error)}
    # JavaScript would round a long id to another one.
    if re.search(r"\d{16}", text):
        text = json.dumps(
            json.loads(text, parse_int=lambda digits: int(digits) if abs(int(digits)) < 2**53 else digits)
        )
    return {"returned": text}


def explain_error(error: BaseException) -> dict[str, Any]:
    """With what the gate can act on: a failed assertion, or the status that a provider's SDK puts on its errors."""
    explained: dict[str, Any] = {"threw": describe_error(error)}
    status = getattr(error, "status_code", None) or getattr(getattr(error, "response", None), "status_code", None)
    status = status or getattr(error, "status", None) or getattr(error, "code", None)
    if isinstance(error, AssertionError):
        explained["asserted"] = str(error) or traceback.extract_tb(error.__traceback__)[-1].line or ""
    elif isinstance(status, int) and 400 <= status < 600:
        # The message may leave out the code that tells an empty account from a rate limit.
        explained.update(status=status, body=f"{error} {getattr(error, 'code', None) or ''}")
    return explained


def finish(call_id: int, started: float, **result: Any) -> None:
    running.pop(call_id, None)
    if span := spans.pop(call_id, None):
        span.end()
    send(id=call_id, milliseconds=(time.perf_counter() - started) * 1000, **result)


async def await_result(call_id: int, result: Awaitable[Any]) -> None:
    task = asyncio.current_task()
    assert task
    running[call_id] = task
    started = time.perf_counter()
    try:
        finish(call_id, started, **encode(await result))
    except BaseException as error:
        # Whoever stops a task takes it out of `running` first.
        finish(call_id, started, **(explain_error(error) if call_id in running else {"stopped": describe_error(error)}))


def call(request: dict[str, Any]) -> None:
    call_id = request["id"]
    running[call_id] = threading.current_thread()
    send(id=call_id, started=True)
    started = time.perf_counter()
    try:
        with continue_trace(request):
            more = [request.get("isLastTurn", False)] if request["reference"] in adapted else []
            result = functions[request["reference"]](request["argument"], *more)
            if inspect.isawaitable(result):
                running[call_id] = threading.main_thread()
                asyncio.run_coroutine_threadsafe(await_result(call_id, result), loop)
                return
        finish(call_id, started, **encode(result))
    except BaseException as error:
        finish(call_id, started, **explain_error(error))


def stop(call_id: int) -> None:
    """Says where a call is stuck. A task is cancelled, a thread is left behind, and the main thread ends the worker."""
    owner = running.pop(call_id, None)
    if isinstance(owner, asyncio.Task):
        cancelled = threading.Event()
        loop.call_soon_threadsafe(owner.cancel)
        loop.call_soon_threadsafe(cancelled.set)
        if cancelled.wait(0.5):
            return
        owner = threading.main_thread()
    frame = sys._current_frames().get(owner.ident or 0) if owner else None
    send(id=call_id, stopped=format_frames(traceback.extract_stack(frame)) if frame else "")
    if owner is threading.main_thread():
        os._exit(1)


def read_requests() -> None:
    for line in open(3, encoding="utf-8"):
        request = json.loads(line)
        if "stop" in request:
            stop(request["stop"])
        else:
            loop.call_soon_threadsafe(requests.put_nowait, request)
    loop.call_soon_threadsafe(requests.put_nowait, None)


def main() -> None:
    faulthandler.enable()
    sys.dont_write_bytecode = True
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    for descriptor in (3, 4):
        os.set_inheritable(descriptor, False)
    threading.Thread(target=read_requests, daemon=True).start()
    # The loop runs only between requests, so that a synchronous function can start a loop of its own.
    while request := loop.run_until_complete(requests.get()):
        if "load" in request:
            load(request["load"])
        elif request.get("threaded"):
            threading.Thread(target=call, args=(request,), daemon=True).start()
        else:
            call(request)


if __name__ == "__main__":
    main()
