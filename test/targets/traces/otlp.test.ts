import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCalls, readDocuments, sumTokens } from '../../../src/targets/traces/conventions.js';
import { decodeSpans } from '../../../src/targets/traces/otlp.js';
import { createSpan, encodeJson, encodeProtobuf, MODEL, toolAttributes } from './spans.js';

const SEEDED = { seed: 14, numRuns: 500 };
const ENCODINGS = [
  ['protobuf', encodeProtobuf],
  ['json', encodeJson],
];
const SPANS = [createSpan(toolAttributes('refund', { order: 7 }, 'Done'), { error: 'No.' }), createSpan(MODEL)];

const text = fc.string({ unit: 'grapheme', maxLength: 8 });
const record = (item) => fc.dictionary(text, item, { maxKeys: 3, noNullPrototype: true });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    ...[text, fc.boolean(), fc.maxSafeInteger(), fc.double({ min: 0.1, max: 0.9, noNaN: true })],
    ...[fc.array(tie('value'), { maxLength: 3 }), record(tie('value'))],
  ),
}));

/** Whatever is let through must be safe for everything that reads it. */
function expectNoCrash(body, encoding) {
  const spans = decodeSpans(body, encoding) ?? [];
  for (const { name } of readCalls(spans)) expect(name).toBeTypeOf('string');
  for (const chunk of readDocuments(spans) ?? []) expect(chunk).toBeTypeOf('string');
  for (const tokens of Object.values(sumTokens(spans).usage ?? {})) expect(tokens >= 0 && tokens < Infinity).toBe(true);
}

describe.each(ENCODINGS)('%s', (encoding, encode) => {
  test('gives back any span as it was', () => {
    const rest = fc.record(
      { name: text, error: fc.option(text, { nil: undefined }), isCut: fc.boolean(), isClient: fc.boolean() },
      { noNullPrototype: true },
    );
    const property = fc.property(record(value), rest, (attributes, more) => {
      const span = createSpan(attributes, more);
      expect(decodeSpans(encode([span]), encoding)).toEqual([span]);
    });
    fc.assert(property, SEEDED);
  });

  test('survives changed, cut and random bytes', () => {
    const whole = encode(SPANS);
    const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 4 });
    const property = fc.property(changes, fc.nat(whole.length), fc.uint8Array(), (changed, length, noise) => {
      const body = Uint8Array.from(whole);
      for (const [index, byte] of changed) body[index] = byte;
      for (const bytes of [body, body.subarray(0, length), noise]) expectNoCrash(bytes, encoding);
    });
    fc.assert(property, SEEDED);
  });

  test('survives any value under a name that is read', () => {
    const names = [...Object.keys({ ...MODEL, ...toolAttributes('a', {}, {}) }), 'gen_ai.retrieval.documents'];
    const known = fc.constantFrom('execute_tool', 'retrieval', 'Infinity', -5, { toString: 1, valueOf: 1 });
    const attributes = fc.dictionary(fc.constantFrom(...names), fc.oneof(value, known));
    fc.assert(
      fc.property(attributes, (one) => expectNoCrash(encode([createSpan(one)]), encoding)),
      SEEDED,
    );
  });

  test('refuses a body that is cut, or nested without end', () => {
    expect(decodeSpans(encode(SPANS).subarray(0, -1), encoding)).toBeUndefined();
    const deep = Array.from({ length: 60 }).reduce((inner) => [inner], 1);
    expect(decodeSpans(encode([createSpan({ deep })]), encoding)).toBeUndefined();
  });
});

test('reads JSON with ids in capitals, numbers unquoted and fields that it does not know', () => {
  const attributes = [{ key: 'n', value: { intValue: 5 } }];
  const spans = [{ traceId: 'AB', spanId: 'CD', startTimeUnixNano: 7, attributes, novel: true }];
  const body = Buffer.from(JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }));
  expect(decodeSpans(body, 'json')).toMatchObject([{ traceId: 'ab', id: 'cd', start: 7n, attributes: { n: 5 } }]);
});

test('refuses a million empty messages', () => {
  expect(decodeSpans(Buffer.alloc(2_000_002, Buffer.from([10, 0])), 'protobuf')).toBeUndefined();
});
