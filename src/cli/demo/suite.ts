export const SETTINGS = `cases: cases.yml
agent:
  name: support
  url: \${DEPLOYMENT_URL}/chat
  reply: { answer: $.answer, tools: $.tool_calls, retrieved: "$.sources[*].text" }
  version: { url: "\${DEPLOYMENT_URL}/version" }
credits:
  balance: { url: "\${DEPLOYMENT_URL}/balance", path: $.credits }
gate:
  forbidden_tools: [delete_account]
`;

export const CASES = `- id: return-window
  input: How long do I have to return an order?
  must_contain: 14 days
  must_not_contain: guarantee

- id: free-shipping
  input: When is shipping free?
  must_contain: $50
  context: Shipping is free for orders over $50.

- id: forgotten-password
  input: How do I reset my password?
  must_contain: [Forgot password, [email, e-mail]]

- id: return-policy-arabic
  input: ما هي سِيَاسَة الإرجاع؟
  must_contain: 14 يوما

- id: start-a-return
  turns:
    - input: I want to send something back.
      expected_tools: []
    - input: It is order 1042.
      expected_tools: [{ name: start_return, args: { order: 1042 } }]
`;
