from google.adk import Agent

ORDERS = {"1042": {"status": "shipped", "carrier": "Parcelline"}}


def find_order(order: str) -> dict[str, str]:
    """Look up an order by its number."""
    return ORDERS.get(order, {"error": f"There is no order {order}."})


root_agent = Agent(
    name="shop",
    model="gemini-2.5-flash",
    instruction="You answer questions about orders. Look an order up before you speak of it.",
    tools=[find_order],
)
