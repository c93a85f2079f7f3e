- id: quotes-a-parcel
  input: What does a 4 kg parcel cost?
  passes_if: checks.ts:quotesTheTool

- id: remembers-the-weight
  turns:
    - input: I want to send a parcel.
      must_contain: weigh
    - It is 3 kg.
    - input: And by express?
      must_contain: 3 kg
      passes_if: checks.ts:quotesTheTool
