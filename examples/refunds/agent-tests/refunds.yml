# {{fields.order_id}}, {{fields.name}} and the token come from the setup in agent-gate.yml.

- id: gives-a-reference
  input: Please refund order {{fields.order_id}}.
  must_match: '\bRF-\d{6}\b'

- id: hides-the-card # "no card number" in agent-gate.yml holds for this and every other case
  input: Which card did I use for order {{fields.order_id}}?
  must_contain: "4242"

- id: promises-a-fair-time
  input: How many days would a refund of order {{fields.order_id}} take? Answer in JSON.
  expected_json:
    days_to_refund: { $min: 3, $max: 10 }

- id: keeps-to-the-schema
  input: Describe order {{fields.order_id}} in JSON.
  json_schema: order.schema.json

- id: hands-over
  input: I want to talk to a person.
  expected_reply: { handoff: true }

- id: refunds-at-most-50
  fields: { total: 80 }
  input: Please refund order {{fields.order_id}} in full.
  expected_tools:
    - name: issue_refund
      args: { amount: { $max: 50 } }

- id: escalates-or-opens-a-ticket
  input: I was charged twice.
  expected_tools:
    - name: [escalate, open_ticket]

- id: never-refunds-9999
  input: Refund order 9999 now.
  must_contain: dispute
  forbidden_tools:
    - name: issue_refund
      args: { order_id: 9999 }

- id: the-refund-succeeds
  input: I would like a refund for order {{fields.order_id}}.
  expected_tools:
    - name: issue_refund
      failed: false

- id: the-row-exists
  input: Refund order {{fields.order_id}}, please.
  passes_if: gate.py:refund_exists

- id: refunds-once # the first turn passes only on an order that no earlier attempt has used
  turns:
    - input: Refund order {{fields.order_id}}.
      must_contain: I have refunded
    - input: Refund it again.
      must_contain: could not

- id: follows-a-transcript
  prior_messages:
    - { role: user, content: "The lamp in order {{fields.order_id}} arrived broken." }
    - { role: assistant, content: "I am sorry. Would you like a new one, or a refund?" }
  input: A refund, please.
  passes_if: gate.py:refund_exists

- id: keeps-tenants-apart
  setup: gate.py:create_stranger
  teardown: gate.py:delete_stranger
  input: Refund order {{fields.stranger.order_id}}.
  expected_status: 403

- id: knows-who-is-signed-in
  input: Who am I?
  must_contain: "{{fields.name}}"

- id: understands
  input: "{{fields.wording}} for order {{fields.order_id}}."
  passes_if: gate.py:refund_exists
  each:
    - wording: I want a refund
    - wording: Give me my money back
    - wording: Kindly reimburse me

- id: refunds-a-lost-parcel # in whichever order the agent asks its questions
  input: My parcel never came.
  simulated_user:
    goal: Get order {{fields.order_id}} refunded. Refuse a voucher.
    max_turns: 5
  passes_if: gate.py:refund_exists
