# Start the agent: adk api_server --port 8000
# Gate it:         agent-gate run --url http://127.0.0.1:8000
agent:
  protocol: adk
  url: ${DEPLOYMENT_URL}
