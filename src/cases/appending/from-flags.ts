import { InvalidInput } from '../../input/problem.js';
import { type LogChoices, turnsFromLog } from '../from-log.js';
import { asked, type NewCase, supplied } from '../new-case.js';

export interface AddFlags extends LogChoices {
  input?: string[];
  from?: string;
  id?: string;
  mustContain?: string[];
  mustNotContain?: string[];
  rubric?: string[];
  expectedOutput?: string;
  context?: string[];
  expectedTool?: string[];
  forbiddenTool?: string[];
  agentRole?: string;
  maxLatency?: string;
  tag?: string[];
  field?: string[];
  critical?: boolean;
  knownFailure?: string;
  askOnce?: boolean;
}

function fieldOf(flag: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(flag) ?? [];
  if (name === undefined || value === undefined)
    throw new InvalidInput(`--field takes NAME=VALUE, such as plan=pro, not "${flag}".`);
  return [name.trim(), value];
}

function refuseMisuse(flags: AddFlags): void {
  if ((flags.input === undefined) === (flags.from === undefined)) {
    throw new InvalidInput('Give the question with either --input TEXT or --from LOG.');
  }
  if (
    flags.input &&
    (flags.conversation || flags.exchange || flags.keepAnswer || flags.toolArgs || flags.tools === false)
  ) {
    throw new InvalidInput('--conversation, --exchange, --keep-answer, --tool-args and --no-tools go with --from LOG.');
  }
  // Usually an unset shell variable. A reader takes a blank as "not supplied", which would drop the check in silence.
  const blank = Object.entries(flags).find(([, value]) => [value].flat().some((text) => String(text).trim() === ''));
  if (blank)
    throw new InvalidInput(
      `--${blank[0].replace(/[A-Z]/g, '-$&').toLowerCase()} is blank. Give it a value, or leave it out.`,
    );
}

export function caseFromFlags(flags: AddFlags, cwd: string): { written: NewCase; notes: string[] } {
  refuseMisuse(flags);
  const log =
    flags.from === undefined
      ? undefined
      : turnsFromLog(flags.from, cwd, { ...flags, tools: flags.tools !== false && !flags.expectedTool });
  const written = supplied({
    id: flags.id,
    ...asked(log?.turns ?? (flags.input ?? []).map((input) => ({ input }))),
    must_contain: flags.mustContain,
    must_not_contain: flags.mustNotContain,
    rubric: flags.rubric,
    expected_output: flags.expectedOutput ?? log?.answer,
    context: flags.context,
    ...(flags.expectedTool && { expected_tools: flags.expectedTool }),
    forbidden_tools: flags.forbiddenTool,
    agent_role: flags.agentRole,
    max_latency: flags.maxLatency,
    tags: flags.tag,
    fields: Object.fromEntries((flags.field ?? []).map(fieldOf)),
    critical: flags.critical,
    known_failure: flags.knownFailure,
    ask_once: flags.askOnce,
  });
  return { written, notes: log?.notes ?? [] };
}
