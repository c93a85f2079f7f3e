# Start the agent: uvicorn agent:app --port 8000
# Gate it:         agent-gate run --url http://127.0.0.1:8000
agent:
  protocol: ai-sdk
  url: ${DEPLOYMENT_URL}/api/chat
