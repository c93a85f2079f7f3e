from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from agent import find_order


@tool
def refund(order: str) -> str:
    """Refund an order, once a person has approved it."""
    return "Refunded" if interrupt(f"Refund order {order}?") == "yes" else "Declined"


graph = create_agent("openai:gpt-4.1-mini", tools=[find_order, refund], checkpointer=InMemorySaver())
app = FastAPI()
add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="shop", graph=graph), "/agent")
