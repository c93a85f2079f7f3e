# A TypeScript agent that the gate calls as a function, with no server. Node 22.18 and later run it as it is.
# On Node 20, install tsx and add:
# code:
#   node: [node, --import, tsx]
agent:
  name: shipping
  run: agent.ts:answer
  reply:
    tools: $.tool_calls
