from langchain.agents import create_agent
from langchain_core.tools import ToolException, tool

ORDERS = {"1042": {"status": "shipped", "carrier": "Parcelline"}}


@tool
def find_order(order: str) -> dict[str, str]:
    """Look up an order by its number."""
    if order not in ORDERS:
        raise ToolException(f"There is no order {order}.")
    return ORDERS[order]


find_order.handle_tool_error = True

graph = create_agent(
    "openai:gpt-4.1-mini",
    system_prompt="You answer questions about orders. Look an order up before you speak of it.",
    tools=[find_order],
)
