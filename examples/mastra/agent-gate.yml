# Start the agent: PORT=8000 npm run dev
# Gate it:         agent-gate run --url http://127.0.0.1:8000
agent:
  protocol: mastra
  url: ${DEPLOYMENT_URL}/api/agents/shop
