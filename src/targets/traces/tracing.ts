import type { AgentSettings } from '../../config/settings/agent.js';
import type { Environment } from '../../config/settings/settings.js';
import { Fault } from '../../core/errors.js';
import type { Target } from '../../core/target.js';
import type { Place } from '../../io/process/program.js';
import { type CollectedSpans, TraceCollector } from './collector.js';
import { readCalls, readDocuments, sumTokens } from './conventions.js';
import { type Receiver, startReceiver } from './receiver.js';
import type { ExpectedTrace, Trace } from './trace.js';

export interface Tracing {
  /** Opens the trace of one turn. */
  expect(signal: AbortSignal): ExpectedTrace;
  /** The same agent, with the receiver listening for the length of a run. */
  surround(agent: Target): Target;
}

/** They replace the team's own, which would send the spans elsewhere, late, or only some of them. */
const listVariables = (url: string): Environment => ({
  OTEL_SDK_DISABLED: 'false',
  OTEL_TRACES_EXPORTER: 'otlp',
  OTEL_TRACES_SAMPLER: 'parentbased_always_on',
  OTEL_EXPORTER_OTLP_ENDPOINT: url,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/v1/traces`,
  OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/protobuf',
  OTEL_BSP_SCHEDULE_DELAY: '50',
  OTEL_BSP_MAX_QUEUE_SIZE: '20000',
  OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT: '10000',
});

const readTrace = ({ spans, gap }: CollectedSpans): Trace => ({
  calls: readCalls(spans),
  documents: readDocuments(spans),
  // A part of the tokens would pass for a low cost.
  billing: gap ? {} : sumTokens(spans),
  gap,
});

/** Starts nothing yet. `place` is where the team's code runs, and gets the variables if the agent is part of it. */
export function createTracing(settings: AgentSettings, traces: { port?: number; wait: number }, place: Place): Tracing {
  const { port = 0, wait } = traces;
  const collector = new TraceCollector({ waitMs: wait, trustsSilence: settings.omits_empty_tools });
  let receiver: Receiver | undefined;
  return {
    expect(signal) {
      const { traceparent, collect, late } = collector.expect();
      let trace: Promise<Trace> | undefined;
      return {
        traceparent,
        collect: (fault) => (trace ??= collect(signal, fault).then(readTrace)),
        listLateCalls: () =>
          readCalls(late).map(({ name, args }) => (args ? { name, args } : { name, args: null, args_hidden: true })),
      };
    },
    surround: (agent) => ({
      ...agent,
      async start(run) {
        receiver = await startReceiver(port, collector).catch(({ code }) => {
          const fix = 'Stop what listens there, or choose another agent.traces.port.';
          throw new Fault('stopped', `Traces cannot be received on port ${port} (${code}). ${fix}`);
        });
        collector.url = receiver.url;
        if (settings.run ?? settings.start) Object.assign(place.env, listVariables(receiver.url));
        await agent.start(run);
      },
      // Last, since an exporter that finds nobody listening holds up its program's end.
      close: () => agent.close().finally(() => receiver?.close()),
    }),
  };
}
