import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import type { JsonObject } from '../../core/json.js';

const MAX_DEPTH = 100;
/** Two bytes make a message, so a body within its cap could still fill the memory. */
const MAX_MESSAGES = 1_000_000;

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

const SCALARS = {
  id: [WireType.LengthDelimited, (reader) => hex(reader.bytes())],
  bytes: [WireType.LengthDelimited, (reader) => Buffer.from(reader.bytes()).toString('base64')],
  text: [WireType.LengthDelimited, (reader) => reader.string()],
  flag: [WireType.Varint, (reader) => reader.bool()],
  integer: [WireType.Varint, (reader) => String(reader.int64())],
  time: [WireType.Bit64, (reader) => String(reader.fixed64())],
  double: [WireType.Bit64, (reader) => reader.double()],
} satisfies Record<string, [WireType, (reader: BinaryReader) => unknown]>;

type MessageName = 'request' | 'resource' | 'scope' | 'span' | 'status' | 'pair' | 'value' | 'list' | 'map';
type Field = [name: string, type: keyof typeof SCALARS | MessageName, repeated?: true];

/** The fields of OTLP's trace messages that are read, by number, under the names that they have in its JSON. */
const MESSAGES: Record<MessageName, Record<number, Field>> = {
  request: { 1: ['resourceSpans', 'resource', true] },
  resource: { 2: ['scopeSpans', 'scope', true] },
  scope: { 2: ['spans', 'span', true] },
  span: {
    1: ['traceId', 'id'],
    2: ['spanId', 'id'],
    4: ['parentSpanId', 'id'],
    5: ['name', 'text'],
    6: ['kind', 'integer'],
    7: ['startTimeUnixNano', 'time'],
    8: ['endTimeUnixNano', 'time'],
    9: ['attributes', 'pair', true],
    10: ['droppedAttributesCount', 'integer'],
    15: ['status', 'status'],
  },
  status: { 2: ['message', 'text'], 3: ['code', 'integer'] },
  pair: { 1: ['key', 'text'], 2: ['value', 'value'] },
  value: {
    1: ['stringValue', 'text'],
    2: ['boolValue', 'flag'],
    3: ['intValue', 'integer'],
    4: ['doubleValue', 'double'],
    5: ['arrayValue', 'list'],
    6: ['kvlistValue', 'map'],
    7: ['bytesValue', 'bytes'],
  },
  list: { 1: ['values', 'value', true] },
  map: { 1: ['values', 'pair', true] },
};

const isScalar = (type: Field[1]): type is keyof typeof SCALARS => type in SCALARS;

/** An export request in protobuf, as it would have been sent in JSON. Throws when the bytes are no such request. */
export const decodeProtobuf = (bytes: Uint8Array): JsonObject => decodeMessage(bytes, 'request', 0, { messages: 0 });

function decodeMessage(
  bytes: Uint8Array,
  message: MessageName,
  depth: number,
  count: { messages: number },
): JsonObject {
  if (depth > MAX_DEPTH || ++count.messages > MAX_MESSAGES) throw new Error('too many messages');
  const reader = new BinaryReader(bytes);
  const decoded: JsonObject = {};
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag();
    const field = MESSAGES[message][number];
    if (!field) {
      reader.skip(wireType, number);
      continue;
    }
    const [name, type, repeated] = field;
    if (wireType !== (isScalar(type) ? SCALARS[type][0] : WireType.LengthDelimited)) throw new Error('wrong wire type');
    const value = isScalar(type) ? SCALARS[type][1](reader) : decodeMessage(reader.bytes(), type, depth + 1, count);
    if (repeated && name in decoded) (decoded[name] as unknown[]).push(value);
    else decoded[name] = repeated ? [value] : value;
  }
  return decoded;
}
