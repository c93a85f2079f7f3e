from pydantic_ai import Agent, ModelRetry

ORDERS = {"1042": {"status": "shipped", "carrier": "Parcelline"}}


def find_order(order: str) -> dict[str, str]:
    """Look up an order by its number."""
    if order not in ORDERS:
        raise ModelRetry(f"There is no order {order}.")
    return ORDERS[order]


agent = Agent(
    "openai-chat:gpt-4.1-mini",
    instructions="You answer questions about orders. Look an order up before you speak of it.",
    tools=[find_order],
)

app = agent.to_web()
