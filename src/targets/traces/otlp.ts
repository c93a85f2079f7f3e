import { asObject, asObjects, asString, isObject, type JsonObject } from '../../core/json.js';
import { decodeProtobuf } from './protobuf.js';

export interface Span {
  /** Ids are hex in lower case. */
  traceId: string;
  id: string;
  /** Empty for a root. */
  parentId: string;
  name: string;
  /** It stands for a request to another service. */
  isClient: boolean;
  /** Nanoseconds, which a number would round. */
  start: bigint;
  end: bigint;
  attributes: JsonObject;
  /** The sender left attributes out, because there were too many. */
  isCut: boolean;
  /** Set when its status is an error, if only to an empty text. */
  error?: string;
}

const MAX_DEPTH = 30;
const CLIENT_KINDS = ['3', 'SPAN_KIND_CLIENT'];
const ERROR_CODES = ['2', 'STATUS_CODE_ERROR'];

/** The spans of one OTLP export request. Undefined when the body is no such request. */
export function decodeSpans(body: Uint8Array, encoding: 'json' | 'protobuf'): Span[] | undefined {
  try {
    const request: unknown = encoding === 'json' ? JSON.parse(new TextDecoder().decode(body)) : decodeProtobuf(body);
    return isObject(request) ? listRawSpans(request).map(readSpan) : undefined;
  } catch {
    return undefined;
  }
}

export const listRawSpans = ({ resourceSpans }: JsonObject): JsonObject[] =>
  asObjects(resourceSpans)
    .flatMap(({ scopeSpans }) => asObjects(scopeSpans))
    .flatMap(({ spans }) => asObjects(spans));

/** Throws on a span that is malformed. */
export function readSpan(span: JsonObject): Span {
  const readId = (id: unknown): string => asString(id).toLowerCase();
  const readTime = (time: unknown): bigint => BigInt((time ?? 0) as string | number);
  const { code, message } = asObject(span.status);
  return {
    traceId: readId(span.traceId),
    id: readId(span.spanId),
    parentId: readId(span.parentSpanId),
    name: asString(span.name),
    isClient: CLIENT_KINDS.includes(String(span.kind)),
    start: readTime(span.startTimeUnixNano),
    end: readTime(span.endTimeUnixNano),
    attributes: readPairs(span.attributes, 0),
    isCut: Number(span.droppedAttributesCount) > 0,
    error: ERROR_CODES.includes(String(code)) ? asString(message) : undefined,
  };
}

export function readPairs(pairs: unknown, depth = 0): JsonObject {
  return Object.fromEntries(asObjects(pairs).map(({ key, value }) => [asString(key), readValue(value, depth)]));
}

function readValue(value: unknown, depth: number): unknown {
  if (depth > MAX_DEPTH) throw new Error('nested too deeply');
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue, bytesValue } = asObject(value);
  if (arrayValue) return asObjects(asObject(arrayValue).values).map((item) => readValue(item, depth + 1));
  if (kvlistValue) return readPairs(asObject(kvlistValue).values, depth + 1);
  // A long id keeps its digits.
  if (typeof intValue === 'string' && Number.isSafeInteger(Number(intValue))) return Number(intValue);
  const scalar = stringValue ?? boolValue ?? intValue ?? doubleValue ?? bytesValue ?? null;
  return typeof scalar === 'object' ? null : scalar;
}
