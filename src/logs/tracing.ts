import { asObject, asObjects, asString, isContainer, isObject, type JsonObject } from '../core/json.js';
import { isToolSpan, readCalls as readTracedCalls } from '../targets/traces/conventions.js';
import { listRawSpans, readPairs, readSpan, type Span } from '../targets/traces/otlp.js';
import { type LogEntry, type LogFormat, toKey, toTime } from './entry.js';
import { decode, findMessages, type LoggedMessage, listToolNames, readMessage, toList } from './messages.js';

// Exports of tracing products. Each has a row for a request, and may have rows for the calls to models and tools in it.

interface Step {
  type: unknown;
  isRoot: boolean;
  name: unknown;
  input: unknown;
  output: unknown;
}

/** An output may repeat the conversation, as a graph's state does. */
function joinSides(asked: LoggedMessage[], answered: LoggedMessage[]): LoggedMessage[] {
  return answered.some(({ role }) => role === 'user') ? answered : [...asked, ...answered];
}

type StepEntry = Pick<LogEntry, 'kind' | 'messages' | 'calls' | 'offeredTools'>;

function readStep({ type, isRoot, name, input, output }: Step): StepEntry {
  if (/^tool$/i.test(asString(type))) {
    if (!name) return { kind: 'detail' };
    const [args, result] = [asObject(decode(input)), decode(output)];
    const inner = asObject(result).output ?? result;
    const [wrapped] = isObject(inner) && 'content' in inner ? readMessage({ ...inner, role: 'tool' }).results : [];
    const named = isObject(decode(args.input)) ? asObject(decode(args.input)) : args;
    return { kind: 'detail', calls: [{ name: asString(name), args: named, result: wrapped?.result ?? decode(inner) }] };
  }
  if (!isRoot && !/^(generation|llm)$/i.test(asString(type))) return { kind: 'detail' };
  return {
    kind: isRoot ? 'request' : 'model',
    messages: joinSides(findMessages(input, 'user'), findMessages(output, 'assistant')),
    offeredTools: listToolNames(asObject(decode(input)).tools),
  };
}

const listNames = (metadata: JsonObject): string[] =>
  ['user_name', 'userName', 'customer_name', 'user.name', 'user.full_name'].map((key) => asString(metadata[key]));

const langfuse: LogFormat = {
  name: 'Langfuse',
  read(row) {
    const subject = asObject(row.subject);
    if ('dataType' in row && 'value' in row) {
      const trace = toKey(row.traceId ?? subject.traceId ?? (subject.kind === 'trace' ? subject.id : undefined));
      const conversation = toKey(row.sessionId ?? (subject.kind === 'session' ? subject.id : undefined));
      return [{ kind: 'detail', trace, conversation, scores: { [asString(row.name)]: row.stringValue ?? row.value } }];
    }
    const isObservation = 'traceId' in row && 'type' in row;
    if (!isObservation && !('id' in row && 'timestamp' in row && 'sessionId' in row && 'input' in row))
      return undefined;
    const isRoot =
      !isObservation ||
      String(row.isRootObservation) === 'true' ||
      (!row.parentObservationId && !/^generation$/i.test(asString(row.type)));
    // An export has each score as a column of its own, which holds a list.
    const columns = Object.entries(row).filter(
      ([key, value]) => !/^(tags|input|output|scores|observations|comments)$/.test(key) && Array.isArray(decode(value)),
    );
    const listed = asObjects(row.scores).map(({ name, value }) => [name, value]);
    const entry: LogEntry = {
      ...readStep({ type: row.type, isRoot, name: row.name, input: row.input, output: row.output }),
      conversation: toKey(row.sessionId),
      trace: toKey(row.traceId ?? row.id),
      time: toTime(row.startTime ?? row.timestamp),
      scores: Object.fromEntries([...columns.map(([key, value]) => [key, toList(value).at(-1)]), ...listed]),
      names: listNames(asObject(decode(row.metadata))),
    };
    return [entry, ...asObjects(row.observations).flatMap((inner) => langfuse.read(inner, {}) ?? [])];
  },
};

const langsmith: LogFormat = {
  name: 'LangSmith',
  read(run) {
    if ('run_id' in run && 'key' in run)
      return [{ kind: 'detail', about: toKey(run.run_id), scores: { [asString(run.key)]: run.score ?? run.value } }];
    if (!('run_type' in run)) return undefined;
    const extra = asObject(decode(run.extra));
    const metadata = asObject(decode(run.metadata) ?? extra.metadata);
    const isRoot = !run.parent_run_id && toList(run.parent_run_ids).length === 0 && run.is_root !== false;
    const step = readStep({ type: run.run_type, isRoot, name: run.name, input: run.inputs, output: run.outputs });
    const stats = Object.entries(asObject(decode(run.feedback_stats)));
    const entry: LogEntry = {
      ...step,
      // The run's own session_id is its project.
      conversation: toKey(run.thread_id ?? metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id),
      trace: toKey(run.trace_id ?? run.id),
      id: toKey(run.id),
      time: toTime(run.start_time),
      scores: Object.fromEntries(stats.map(([key, value]) => [key, asObject(value).avg])),
      names: listNames(metadata),
      offeredTools: [...(step.offeredTools ?? []), ...listToolNames(asObject(extra.invocation_params).tools)],
      attributes: { ...metadata, ...run },
    };
    return [entry, ...asObjects(run.child_runs).flatMap((inner) => langsmith.read(inner, {}) ?? [])];
  },
};

/** Nested attributes as dotted keys, which is how a span has them. */
function flatten(value: unknown, key: string, into: JsonObject): JsonObject {
  if (!isContainer(value) || /\.(value|arguments|json_schema)$|^gen_ai\..*messages$/.test(key))
    return Object.assign(into, { [key]: value });
  for (const [name, inner] of Object.entries(value)) flatten(inner, key ? `${key}.${name}` : name, into);
  return into;
}

/** The list under dotted keys such as `llm.input_messages.0.message.role`. */
function collect(attributes: JsonObject, prefix: string): unknown[] {
  const root: JsonObject = Object.create(null);
  for (const [key, value] of Object.entries(attributes)) {
    if (!key.startsWith(`${prefix}.`)) continue;
    const steps = key.slice(prefix.length + 1).split('.', 12);
    let holder = root;
    for (const step of steps.slice(0, -1)) {
      if (!isObject(holder[step])) holder[step] = Object.create(null);
      holder = holder[step] as JsonObject;
    }
    holder[steps.at(-1) as string] = value;
  }
  // An object keeps whole-number keys in numeric order.
  const restore = (value: unknown): unknown => {
    if (!isObject(value) || Object.getPrototypeOf(value) !== null) return value;
    const entries = Object.entries(value).map(([key, inner]) => [key, restore(inner)] as const);
    return entries.every(([key]) => /^\d+$/.test(key))
      ? entries.map(([, inner]) => inner)
      : Object.fromEntries(entries);
  };
  return toList(restore(root));
}

function readEvaluation(attributes: JsonObject): JsonObject {
  const [name, score] = [attributes['gen_ai.evaluation.name'], 'gen_ai.evaluation.score'];
  return name ? { [asString(name)]: attributes[`${score}.value`] ?? attributes[`${score}.label`] } : {};
}

function readSpanStep(span: Span): StepEntry {
  const { attributes, name } = span;
  if (isToolSpan(span)) {
    const calls = readTracedCalls([span]);
    return {
      kind: 'detail',
      calls: calls.map((call) => ({ name: call.name, args: asObject(call.args), result: decode(call.result) })),
    };
  }
  const readSide = (side: 'input' | 'output'): unknown =>
    attributes[`gen_ai.${side}.messages`] ?? collect(attributes, `llm.${side}_messages`);
  const isRoot = !span.parentId;
  const asked = findMessages(readSide('input'), 'user');
  if (asked.length === 0)
    return readStep({ type: '', isRoot, name, input: attributes['input.value'], output: attributes['output.value'] });
  return {
    kind: isRoot ? 'request' : 'model',
    messages: joinSides(asked, findMessages(readSide('output'), 'assistant')),
  };
}

function readTracedSpan(span: Span, time: number | undefined, events: JsonObject[] = []): LogEntry {
  const { attributes } = span;
  const offered = collect(attributes, 'llm.tools').map((tool) => asObject(asObject(tool).tool).json_schema);
  return {
    ...readSpanStep(span),
    conversation: toKey(attributes['gen_ai.conversation.id'] ?? attributes['session.id']),
    trace: toKey(span.traceId),
    id: toKey(span.id),
    time,
    attributes,
    scores: Object.assign({}, ...[attributes, ...events].map(readEvaluation)),
    names: listNames(attributes),
    offeredTools: listToolNames([...offered, ...toList(attributes['gen_ai.tool.definitions'])]),
  };
}

const otlp: LogFormat = {
  name: 'OTLP',
  read(request) {
    if (!('resourceSpans' in request)) return undefined;
    return listRawSpans(request).map((raw) => {
      const span = readSpan(raw);
      const events = asObjects(raw.events).map(({ attributes }) => readPairs(attributes));
      return readTracedSpan(span, Number(span.start / 1000n) / 1000, events);
    });
  },
};

const openInference: LogFormat = {
  name: 'OpenInference',
  read(row) {
    if ('annotator_kind' in row) {
      const { score, label } = asObject(row.result);
      const scores = /human/i.test(asString(row.annotator_kind)) ? { [asString(row.name)]: score ?? label } : {};
      const [about, trace, conversation] = [row.span_id, row.trace_id, row.session_id].map(toKey);
      return [{ kind: 'detail', about, trace, conversation, scores }];
    }
    const context = asObject(row.context);
    const traceId = toKey(context.trace_id ?? row['context.trace_id']);
    if (traceId === undefined) return undefined;
    // A data frame has each attribute as a column.
    const columns = Object.entries(row).flatMap(([key, value]) =>
      key.startsWith('attributes.') && value !== null ? [[key.slice('attributes.'.length), value]] : [],
    );
    const written = { ...asObject(decode(row.attributes)), ...Object.fromEntries(columns) };
    const span: Span = {
      traceId,
      id: toKey(context.span_id ?? row['context.span_id']) ?? '',
      parentId: toKey(row.parent_id) ?? '',
      name: asString(row.name),
      isClient: false,
      isCut: false,
      start: 0n,
      end: 0n,
      attributes: flatten(written, '', { 'openinference.span.kind': row.span_kind }),
    };
    return [readTracedSpan(span, toTime(row.start_time))];
  },
};

export const TRACING_FORMATS = [langsmith, langfuse, otlp, openInference];
