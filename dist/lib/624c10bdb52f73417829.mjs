// Calls the team's JavaScript and TypeScript functions for agent-gate. worker.ts describes the messages.
import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';

// Taken off, so that the team's code does not read it as an argument of its own.
const FRAMEWORKS = process.argv.pop();

const NO_TYPESCRIPT = `Node ${process.version} does not run TypeScript. Use Node 22.18 or later, or install tsx and set code.node to [node, --import, tsx].`;

/** @type {Map<string, (argument: object) => unknown>} */
const functions = new Map();
const adapted = new Set();

/** Synchronous, so that the message is out before a function can crash or block the process. */
const send = (/** @type {object} */ message) => writeFileSync(4, `${JSON.stringify(message)}\n`);

/** The stack, with its causes, and without the frames of Node and of this file. */
const describeError = (/** @type {unknown} */ error) =>
  inspect(error)
    .split('\n')
    .filter((line) => !(/^\s+at /.test(line) && (line.includes(import.meta.url) || /[ (]node:/.test(line))))
    .join('\n');

async function load(/** @type {{ reference: string, file: string, name: string }[]} */ wanted) {
  // Before any import, since a module may change the working folder.
  const addresses = wanted.map(({ file }) => pathToFileURL(file).href);
  for (const [index, { reference, file, name }] of wanted.entries()) {
    try {
      const module = await import(addresses[index]);
      const exported = { ...module.default, ...module };
      if (typeof exported[name]?.invoke === 'function') {
        exported[name] = (await import(pathToFileURL(FRAMEWORKS).href)).adaptGraph(exported[name], addresses[index]);
        adapted.add(reference);
      }
      if (typeof exported[name] !== 'function') {
        const others = Object.keys(exported).filter((key) => typeof exported[key] === 'function');
        const threw = `${file} exports no function ${name}. It exports: ${others.join(', ') || 'none'}.`;
        return send({ id: 0, reference, threw });
      }
      functions.set(reference, exported[name]);
    } catch (error) {
      const isTypeScript = error?.code === 'ERR_UNKNOWN_FILE_EXTENSION' && /\.[cm]?ts"/.test(error.message);
      const place = error instanceof SyntaxError ? await locateSyntaxError(file) : '';
      return send({ id: 0, reference, threw: isTypeScript ? NO_TYPESCRIPT : place + describeError(error) });
    }
  }
  send({ id: 0 });
}

/** A failed `import()` does not say on which line the syntax is wrong, but `node --check` does. */
async function locateSyntaxError(/** @type {string} */ file) {
  if (/ts$/.test(file)) return '';
  const { spawnSync } = await import('node:child_process');
  const { stderr } = spawnSync(process.execPath, ['--check', file], { encoding: 'utf8' });
  return /^(.*\n)*?(?=SyntaxError)/.exec(stderr)?.[0] ?? '';
}

/**
 * Every copy of OpenTelemetry's API shares this global, so the team's SDK is found without importing anything.
 * @param {{ reference: string, traceparent?: string }} request
 * @param {() => Promise<unknown>} work
 */
function continueTrace({ reference, traceparent }, work) {
  const { trace, context, propagation } = globalThis[Symbol.for('opentelemetry.js.api.1')] ?? {};
  if (!(traceparent && trace && context && propagation)) return work();
  const getter = { keys: Object.keys, get: (carrier, key) => carrier[key] };
  const parent = propagation.extract(context.active(), { traceparent }, getter);
  const options = { attributes: { 'agent_gate.function': reference } };
  const tracer = trace.getTracer('agent-gate');
  return tracer.startActiveSpan(reference, options, parent, (span) => work().finally(() => span.end()));
}

function encode(/** @type {unknown} */ value) {
  try {
    return { returned: JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? String(item) : item)) ?? 'null' };
  } catch (error) {
    return { unfit: String(error) };
  }
}

/** What the gate can act on: an assertion that failed, or the status that a provider's SDK puts on its errors. */
function explainError(/** @type {any} */ error) {
  if (error?.name === 'AssertionError' || error?.matcherResult) return { asserted: String(error.message) };
  const status = error?.status ?? error?.statusCode ?? error?.response?.status ?? error?.lastError?.statusCode;
  return status >= 400 && status < 600 ? { status: Number(status), body: `${error.message} ${error.code ?? ''}` } : {};
}

async function call(
  /** @type {{ id: number, reference: string, argument: object, traceparent?: string, isLastTurn?: boolean }} */ request,
) {
  const { id, reference, argument } = request;
  send({ id, started: true });
  const started = performance.now();
  try {
    const more = adapted.has(reference) ? [request.isLastTurn] : [];
    const returned = await continueTrace(request, async () => functions.get(reference)(argument, ...more));
    send({ id, milliseconds: performance.now() - started, ...encode(returned) });
  } catch (error) {
    send({ id, threw: describeError(error), ...explainError(error) });
  }
}

for await (const line of createInterface({ input: new Socket({ fd: 3, writable: false }) })) {
  const request = JSON.parse(line);
  if (request.load) await load(request.load);
  else if (request.stop) send({ id: request.stop, stopped: '' });
  else void call(request);
  // A function that is done answers before the next one can bring the process down.
  await nextTurn();
}
process.exit();
