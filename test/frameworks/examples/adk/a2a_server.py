import os

from google.adk.a2a.utils.agent_to_a2a import to_a2a

from shop.agent import root_agent

app = to_a2a(root_agent, host="127.0.0.1", port=int(os.environ["PORT"]))
