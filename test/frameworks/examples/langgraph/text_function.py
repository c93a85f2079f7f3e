"""Replies with text alone, for agent.run."""

from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from agent import graph

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
LangChainInstrumentor().instrument()
histories = {}


async def answer(request):
    history = histories.get(request["conversation_id"], [])
    state = await graph.ainvoke({"messages": [*history, {"role": "user", "content": request["input"]}]})
    histories[request["conversation_id"]] = state["messages"]
    return state["messages"][-1].text
