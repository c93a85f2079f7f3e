from agents import Agent, function_tool

ORDERS = {"1042": {"status": "shipped", "carrier": "Parcelline"}}


@function_tool
def find_order(order: str) -> dict[str, str]:
    """Look up an order by its number."""
    if order not in ORDERS:
        raise LookupError(f"There is no order {order}.")
    return ORDERS[order]


agent = Agent(
    name="shop",
    model="gpt-4.1-mini",
    instructions="You answer questions about orders. Look an order up before you speak of it.",
    tools=[find_order],
)
