# Start the agent: uvicorn server:app --port 8000
# Gate it:         agent-gate run --url http://127.0.0.1:8000
agent:
  url: ${DEPLOYMENT_URL}/chat
  reply:
    tools: "$.items[?@.call_id]"
    input_tokens: $.usage.input_tokens
    output_tokens: $.usage.output_tokens
  tool_error: ^An error occurred while running the tool
