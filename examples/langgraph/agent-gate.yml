# Start the agent: langgraph dev --no-browser --port 8000
# Gate it:         agent-gate run --url http://127.0.0.1:8000
agent:
  protocol: langgraph
  url: ${DEPLOYMENT_URL}
