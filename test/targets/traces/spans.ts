import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

let count = 0;

/** A span as the decoder gives it. Each starts after the one made before it has ended. */
export function createSpan(attributes = {}, more = {}) {
  const start = 1_800_000_000_000_000_000n + BigInt(++count * 10);
  const id = count.toString(16).padStart(16, '0');
  const span = { traceId: 'ab'.repeat(16), id, parentId: '', name: 'span', isClient: false, isCut: false };
  return { ...span, start, end: start + 5n, attributes, ...more };
}

export const toolAttributes = (name, args, result) => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  ...(args && { 'gen_ai.tool.call.arguments': JSON.stringify(args) }),
  ...(result && { 'gen_ai.tool.call.result': JSON.stringify(result) }),
});

export const SERVER = { 'http.request.method': 'POST' };
export const MODEL = {
  'gen_ai.operation.name': 'chat',
  'gen_ai.usage.input_tokens': 100,
  'gen_ai.usage.output_tokens': 10,
};

/** A server's span under `traceparent`, then a child of it for each set of attributes. */
export function createTrace(traceparent, ...children) {
  const [, traceId, parentId] = traceparent.split('-');
  const root = createSpan(SERVER, { traceId, parentId });
  return [root, ...children.map((attributes) => createSpan(attributes, { traceId, parentId: root.id }))];
}

const toPairs = (attributes) => Object.entries(attributes).map(([key, value]) => ({ key, value: toValue(value) }));

function toValue(value) {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(toValue) } };
  if (typeof value === 'object') return { kvlistValue: { values: toPairs(value) } };
  if (typeof value === 'number')
    return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  return typeof value === 'string' ? { stringValue: value } : { boolValue: value };
}

function toRequest(spans) {
  const written = spans.map((span) => ({
    ...{ traceId: span.traceId, spanId: span.id, parentSpanId: span.parentId, name: span.name },
    ...{ kind: span.isClient ? 3 : 1, startTimeUnixNano: String(span.start), endTimeUnixNano: String(span.end) },
    attributes: toPairs(span.attributes),
    droppedAttributesCount: Number(span.isCut),
    status: span.error === undefined ? {} : { code: 2, message: span.error },
    flags: 1,
  }));
  return { resourceSpans: [{ scopeSpans: [{ spans: written }] }] };
}

export const encodeJson = (spans) => Buffer.from(JSON.stringify(toRequest(spans)));

// The numbers and types of OTLP's trace.proto and common.proto. A field without a type is a message.
const FIELDS = {
  ...{ resourceSpans: [1], scopeSpans: [2], spans: [2], attributes: [9], status: [15], value: [2], values: [1] },
  ...{ traceId: [1, 'hex'], spanId: [2, 'hex'], parentSpanId: [4, 'hex'], name: [5, 'string'], kind: [6, 'int32'] },
  ...{ startTimeUnixNano: [7, 'fixed64'], endTimeUnixNano: [8, 'fixed64'], droppedAttributesCount: [10, 'uint32'] },
  ...{ flags: [16, 'fixed32'], message: [2, 'string'], code: [3, 'int32'], key: [1, 'string'] },
  ...{ stringValue: [1, 'string'], boolValue: [2, 'bool'], intValue: [3, 'int64'], doubleValue: [4, 'double'] },
  ...{ arrayValue: [5], kvlistValue: [6] },
};
const { Varint, Bit32, Bit64, LengthDelimited } = WireType;
const WIRE = {
  int32: Varint,
  uint32: Varint,
  int64: Varint,
  bool: Varint,
  fixed32: Bit32,
  fixed64: Bit64,
  double: Bit64,
};

function encodeMessage(message) {
  const writer = new BinaryWriter();
  for (const [name, values] of Object.entries(message)) {
    const [number, type] = FIELDS[name];
    for (const value of [values].flat()) {
      writer.tag(number, WIRE[type] ?? LengthDelimited);
      if (type === undefined) writer.bytes(encodeMessage(value));
      else if (type === 'hex') writer.bytes(Buffer.from(value, 'hex'));
      else writer[type](value);
    }
  }
  return writer.finish();
}

export const encodeProtobuf = (spans) => encodeMessage(toRequest(spans));
