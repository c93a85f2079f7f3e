import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '../../core/errors.js';
import { isAgentSpan, isEntrySpan, isToolSpan } from './conventions.js';
import type { Span } from './otlp.js';
import type { ReceiverEvents } from './receiver.js';

/** Several times the delay that a started agent is told to batch its spans for. */
const QUIET_MS = 200;
const POLL_MS = 20;
const MAX_SPANS = 10_000;
const MAX_CHARACTERS = 64 * 2 ** 20;

const GAPS = {
  missing: (url: string) =>
    `no trace arrived at ${url}: switch on OpenTelemetry in the agent, with that address in OTEL_EXPORTER_OTLP_ENDPOINT and OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf`,
  unjoined:
    "the agent's spans arrived under another trace id: switch on OpenTelemetry for its web server, so that it continues the traceparent header. A command gets that as TRACEPARENT",
  bare: 'the trace shows the request and nothing that the agent did: switch on the tracing of its framework, or set "agent.omits_empty_tools: true" if only its tools make spans',
  unfinished:
    'only part of the trace arrived in time: raise "agent.traces.wait", or lower OTEL_BSP_SCHEDULE_DELAY in the agent, and see that every service on the way exports its spans',
  overfull:
    'the trace is past the limit of 10,000 spans or 64 MiB, and the rest was not read: switch off instrumentation that is not needed',
};

export interface CollectedSpans {
  /** In the order in which they started. */
  spans: Span[];
  /** Why there may be more, and what to switch on. */
  gap?: string;
}

interface ExpectedSpans {
  traceparent: string;
  /** Waits until the trace is complete, the time is up or the run is cancelled. Call it once, when the turn has ended. */
  collect(signal: AbortSignal, fault?: Fault): Promise<CollectedSpans>;
  /** The spans of tools that have arrived since. */
  late: Span[];
}

interface OpenTrace {
  parentId: string;
  spans: Map<string, Span>;
  characters: number;
  lastNews: number;
  /** Why some of its spans may never be seen. */
  loss?: string;
  /** Agent spans of no known trace arrived while it was open. */
  sawStrangers: boolean;
}

interface CollectorOptions {
  waitMs: number;
  /** A trace with nothing from the agent means that no tool was called. */
  trustsSilence: boolean;
}

/** Sorts arriving spans into the traces of the turns under way, and decides when one is complete. */
export class TraceCollector implements ReceiverEvents {
  /** Where the spans are to be sent, for the message when none comes. */
  url = '';
  readonly #options: CollectorOptions;
  readonly #open = new Map<string, OpenTrace>();
  /** By the id of each trace of this run, its late spans. */
  readonly #issued = new Map<string, Span[]>();
  /** Some trace of this run has held a span of the agent's own. */
  #hasJoined = false;
  #firstGap: string | undefined;

  constructor(options: CollectorOptions) {
    this.#options = options;
  }

  readonly onSpans = (spans: Span[]): void => {
    for (const span of spans) {
      const trace = this.#open.get(span.traceId);
      this.#hasJoined ||= this.#issued.has(span.traceId) && isAgentSpan(span);
      const late = trace || !isToolSpan(span) ? undefined : this.#issued.get(span.traceId);
      if (late && late.length < MAX_SPANS) late.push(span);
      if (!trace || trace.spans.has(span.id)) continue;
      trace.characters += JSON.stringify([span.name, span.error, span.attributes]).length;
      if (trace.spans.size >= MAX_SPANS || trace.characters > MAX_CHARACTERS) trace.loss = GAPS.overfull;
      else {
        trace.spans.set(span.id, span);
        trace.lastNews = performance.now();
      }
    }
    if (spans.some((span) => !this.#issued.has(span.traceId) && isAgentSpan(span))) {
      for (const trace of this.#open.values()) trace.sawStrangers = true;
    }
  };

  /** Nobody can tell whose spans were in it, and a lost tool span leaves no hole in its trace. */
  readonly onRefusal = (why: string): void => {
    for (const trace of this.#open.values()) trace.loss ??= `an export of spans ${why}`;
  };

  expect(): ExpectedSpans {
    const [traceId, parentId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
    const trace: OpenTrace = { parentId, spans: new Map(), characters: 0, lastNews: 0, sawStrangers: false };
    this.#open.set(traceId, trace);
    const late: Span[] = [];
    this.#issued.set(traceId, late);
    return {
      late,
      traceparent: `00-${traceId}-${parentId}-01`,
      collect: async (signal, fault) => {
        const gap = await this.#wait(trace, signal, fault);
        this.#open.delete(traceId);
        // Of two spans that start together, the longer holds the other.
        return { spans: [...trace.spans.values()].sort((a, b) => Number(a.start - b.start || b.end - a.end)), gap };
      },
    };
  }

  async #wait(trace: OpenTrace, signal: AbortSignal, fault: Fault | undefined): Promise<string | undefined> {
    const ended = performance.now();
    // A request that was turned away may never have met the agent.
    const waitMs = fault?.details.mayHaveActed === false ? QUIET_MS : this.#options.waitMs;
    for (;;) {
      const now = performance.now();
      const gap = this.#findGap(trace);
      const isQuiet = now - Math.max(ended, trace.lastNews) >= QUIET_MS;
      if (isQuiet && (!gap || trace.loss)) return gap;
      // An agent that has let one wait run out, and has never sent a span of its own, is not waited for at every turn.
      if (isQuiet && this.#firstGap && !this.#hasJoined) return this.#firstGap;
      if (signal.aborted) return gap ?? GAPS.unfinished;
      if (now - ended >= waitMs) {
        if (!fault) this.#firstGap ??= gap;
        return gap;
      }
      await sleep(POLL_MS);
    }
  }

  /** OTLP marks no end. A span is sent when it ends, so a trace is whole once every span hangs from the id that was sent. */
  #findGap({ parentId, spans: byId, loss, sawStrangers }: OpenTrace): string | undefined {
    const spans = [...byId.values()];
    const showsAgent = spans.some(isAgentSpan);
    if (loss) return loss;
    if (!showsAgent && sawStrangers && !this.#hasJoined) return GAPS.unjoined;
    if (spans.length === 0) return GAPS.missing(this.url);
    const hasRoot = spans.some((span) => span.parentId === parentId);
    if (!hasRoot || spans.some((span) => span.parentId !== parentId && !byId.has(span.parentId)))
      return GAPS.unfinished;
    if (showsAgent || this.#options.trustsSilence || !spans.some(isEntrySpan)) return undefined;
    // An agent that is known to be traced gave a canned reply, unless it lives in a service whose spans are yet to come.
    return this.#hasJoined && !spans.some(({ isClient }) => isClient) ? undefined : GAPS.bare;
  }
}
