# Gate the agent, with no server: agent-gate run
agent:
  run: agent.py:agent
  tool_error: ^An error occurred while running the tool
