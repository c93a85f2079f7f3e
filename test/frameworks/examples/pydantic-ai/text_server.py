"""Replies with text alone. Run it with opentelemetry-instrument."""

import os

from pydantic_ai import Agent, InstrumentationSettings
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from agent import agent

Agent.instrument_all(InstrumentationSettings(include_content="HIDE_CONTENT" not in os.environ))
histories = {}


async def chat(request):
    question = await request.json()
    result = await agent.run(question["input"], message_history=histories.get(question["conversation_id"]))
    histories[question["conversation_id"]] = result.all_messages()
    return JSONResponse({"answer": result.output})


app = Starlette(routes=[Route("/chat", chat, methods=["POST"])])
