import type { ToolCall } from '../core/attempt.js';
import { asObject, asObjects, isContainer, isFilled, isObject, parseJson } from '../core/json.js';
import { findPattern } from '../text/pattern.js';
import { asText } from '../text/template.js';
import type { ProtocolCall, ToolResult } from './protocols/protocol.js';

/** The tool calls of one conversation, each joined with its result. */
export class CallLog {
  readonly #entries: { id: unknown; call: ToolCall }[] = [];
  readonly #toolError: string | undefined;

  /** `toolError` is the setting `agent.tool_error`. */
  constructor(toolError?: string) {
    this.#toolError = toolError;
  }

  /**
   * Returns a turn's calls, and its results with their tools' names. A call that waited for approval gets its result
   * in a later turn, and is then completed in place.
   */
  addTurn(calls: ProtocolCall[], results: ToolResult[]): { calls: ToolCall[]; results: ToolResult[] } {
    const added = calls.map(({ id, name, args, args_hidden }) => ({
      id,
      call: { name, args, ...(args_hidden && { args_hidden }) } as ToolCall,
    }));
    for (const entry of added) this.#entries.push(entry);
    const waiting = new Set(added);
    const named = results.map((sent) => {
      const isAnswered = ({ id, call }: (typeof added)[number]): boolean =>
        sent.id ? id === sent.id : call.name === sent.name;
      // Providers reuse ids, so the first call that still waits takes the result.
      const entry = findFirst(waiting, isAnswered) ?? this.#entries.findLast(isAnswered);
      const outcome = readOutcome(sent, this.#toolError);
      if (entry) Object.assign(entry.call, outcome);
      if (entry) waiting.delete(entry);
      return { ...sent, failed: outcome.failed, name: entry?.call.name ?? sent.name };
    });
    return { calls: added.map(({ call }) => call), results: named };
  }

  /** Whether an earlier turn asked for this call, and it has not ended yet. */
  isWaiting({ id, name }: ProtocolCall): boolean {
    return this.#entries.some(
      ({ call, ...entry }) => entry.id === id && call.name === name && call.failed === undefined,
    );
  }
}

function findFirst<Item>(items: Iterable<Item>, fits: (item: Item) => boolean): Item | undefined {
  for (const item of items) if (fits(item)) return item;
  return undefined;
}

/** Most frameworks hand a result on as JSON text. Gemini's tools fail with `error`, ADK's with `error_message` and MCP's with `isError`. */
function readOutcome({ result: sent, failed }: ToolResult, toolError?: string): Pick<ToolCall, 'result' | 'failed'> {
  const whole = parseContainer(sent) ?? sent;
  const result = readMcpJson(whole) ?? whole;
  const { error, isError, is_error = isError, status, error_message } = { ...asObject(result), ...asObject(whole) };
  const isMarked =
    Boolean(failed) || isFilled(error) || is_error === true || (status === 'error' && isFilled(error_message));
  return {
    result,
    failed:
      isMarked || (toolError !== undefined && listTexts(sent, whole).some((text) => findPattern(toolError, text))),
  };
}

function parseContainer(text: unknown): unknown {
  const parsed = typeof text === 'string' ? parseJson(text) : undefined;
  return isContainer(parsed) ? parsed : undefined;
}

/** An MCP tool's JSON comes as the text of its one block. The wrapper's keys stay beside it, since a case may name those. */
function readMcpJson(result: unknown): unknown {
  const [block, ...others] = asObjects(asObject(result).content ?? result);
  const inner = others.length === 0 && block?.type === 'text' ? parseContainer(block.text) : undefined;
  return isObject(inner) && isObject(result) ? { ...result, ...inner } : inner;
}

/** A result as it was sent, as reports show it, and each of its text blocks, so that `^` can match an MCP tool's text. */
function listTexts(sent: unknown, result: unknown): string[] {
  if (sent === undefined) return [];
  const blocks = asObjects(asObject(result).content ?? result).flatMap(({ text }) => text ?? []);
  return [...new Set([sent, result, ...blocks].map(asText))];
}
