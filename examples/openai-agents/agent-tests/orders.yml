- id: order-then-carrier
  turns:
    - input: Where is order 1042?
      must_contain: shipped
      expected_tools: [{ name: find_order, args: { order: "1042" } }]
    - input: Which carrier has it?
      must_contain: Parcelline
      expected_tools: []
  critical: true

- id: unknown-order
  input: Where is order 9999?
  expected_tools: [find_order]
  must_not_contain: shipped

- id: greeting
  input: Hello
  expected_tools: []
