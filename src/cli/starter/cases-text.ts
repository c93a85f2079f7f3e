/** The one live case holds for a working agent of any subject, and fails on an empty answer or a leaked crash. */
export const CASES_TEXT = `# Each case is a question for your agent and what must hold of the answer.
# Write more here, or run: agent-gate add --input "..." --must-contain "..."
#
# - id: return-window
#   input: How long do I have to return an order?
#   must_contain: 14 days
#   must_not_contain: guarantee
#   rubric: Offers to start a return. # needs a judge in the settings
#
# - id: start-a-return
#   turns:
#     - I want to send something back.
#     - It is order 1042.
#   expected_tools: [start_return] # needs an agent that reports its tool calls

- id: answers-a-greeting
  input: Hello! What can you help me with?
  must_not_contain: # an empty answer fails this too
    - "[object Object]"
    - Traceback (most recent call last)
`;
