/**
 * A largest one-to-one pairing, found by augmenting paths. First fit would let a loose expectation take the only call
 * that a strict one can use. Returns the index of each paired call's expectation, keyed by the call's index.
 */
export function pairUp<Expected, Call>(
  expected: Expected[],
  calls: Call[],
  fits: (expectation: Expected, call: Call) => boolean,
): Map<number, number> {
  const candidates = expected.map((one) => calls.flatMap((call, index) => (fits(one, call) ? [index] : [])));
  const owners = new Map<number, number>();

  function place(expectation: number, tried: Set<number>): boolean {
    const options = candidates[expectation] ?? [];
    const call = options.find((option) => !owners.has(option)) ?? options.find((option) => vacate(option, tried));
    if (call !== undefined) owners.set(call, expectation);
    return call !== undefined;
  }

  function vacate(call: number, tried: Set<number>): boolean {
    const owner = owners.get(call);
    return owner !== undefined && !tried.has(call) && place(owner, tried.add(call));
  }

  for (const expectation of expected.keys()) place(expectation, new Set());
  return owners;
}
