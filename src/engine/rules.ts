import { omitSignIn } from '../config/settings/connection.js';
import type { GateSettings } from '../config/settings/gate.js';
import type { JudgeSettings } from '../config/settings/models.js';
import type { Rule, Rules } from '../core/rules.js';
import type { Run } from '../core/run.js';
import { describeShare } from '../core/tally.js';
import { findAbilities } from '../targets/connect.js';
import { hashText } from '../text/hash.js';
import { createMask, maskDeep } from '../text/secrets.js';
import { asText } from '../text/template.js';
import type { Project } from './project.js';

/** Loosest first. A run stores the position. */
const FAIL_ON = ['never', 'regression', 'new', 'any'];

const JUDGE_RULE = 'judge';

// Each gives nothing for a setting that is off, and a rule that is gone counts as loosened.

const atLeast = (value: number | undefined, shown?: string): Rule | undefined =>
  value === undefined ? undefined : { looser: 'lower', value, shown };

export const atMost = (value: number | undefined, shown?: string): Rule | undefined =>
  value === undefined ? undefined : { looser: 'higher', value, shown };

const switchedOn = (isOn: boolean): Rule | undefined => (isOn ? atLeast(1, 'on') : undefined);

/** Only a hash is stored, with the order of keys ignored. */
function asWritten(content: unknown, shown?: string): Rule | undefined {
  if (content === undefined) return undefined;
  const text = JSON.stringify(content, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return { looser: 'edited', value: hashText(text), shown };
}

/** How a model is reached and paid for does not change what it says. */
function pickBehaviour<Model extends Partial<JudgeSettings>>(model: Model): object {
  const { url, headers, timeout, price, examples, ...behaviour } = omitSignIn(model);
  return behaviour;
}

/** What the settings make the gate enforce. An edit to a case shows in its fingerprint instead. */
export function listRules({ settings, examples, hasSimulatedUser, codeHashes, judgeHash }: Project): Rules {
  const { gate, judge, agent, checks, setup, teardown } = settings;
  const simulator = settings.simulator ?? (hasSimulatedUser ? judge : undefined);
  // The rows count, and not the files that hold them.
  const shownToJudge = examples.length > 0 ? examples : undefined;
  const abilities = findAbilities(agent);
  const rules: Record<string, Rule | undefined> = {
    'gate.fail_on': atLeast(FAIL_ON.indexOf(gate.fail_on), gate.fail_on),
    'gate.min_score': atLeast(gate.min_score, describeShare(gate.min_score ?? 0)),
    'gate.false_blocks': atLeast(gate.false_blocks, describeShare(gate.false_blocks)),
    'gate.max_cost_increase': atMost(gate.max_cost_increase, describeShare(gate.max_cost_increase ?? 0)),
    'gate.max_latency_increase': atMost(gate.max_latency_increase, describeShare(gate.max_latency_increase ?? 0)),
    'agent.baseline_url': atMost(Number(agent.baseline_url !== undefined), agent.baseline_url ? 'set' : 'unset'),
    'gate.max_attempts': atLeast(gate.max_attempts),
    'gate.confirm_new': switchedOn(gate.confirm_new),
    'gate.forbidden_tools': { looser: 'fewer', value: gate.forbidden_tools.map(asText) },
    'gate.ignore_failed_calls': atMost(Number(gate.ignore_failed_calls), String(gate.ignore_failed_calls)),
    'gate.ignore_tools': { looser: 'more', value: gate.ignore_tools },
    'agent.version': switchedOn(agent.version !== undefined),
    'agent.ask_once': atMost(Number(agent.ask_once), String(agent.ask_once)),
    'agent.omits_empty_tools': atMost(Number(agent.omits_empty_tools), String(agent.omits_empty_tools)),
    'the reading of tool calls': switchedOn(abilities.tools),
    'the reading of retrieved chunks': switchedOn(abilities.retrieved),
    [JUDGE_RULE]: asWritten(
      judge && { ...pickBehaviour(judge), examples: shownToJudge, code: judgeHash },
      judge?.model,
    ),
    simulator: asWritten(simulator && pickBehaviour(simulator), simulator?.model),
    ...Object.fromEntries(checks.map((check) => [`the check "${check.name}"`, asWritten(check)])),
    setup: asWritten(setup, setup),
    teardown: asWritten(teardown, teardown),
    ...Object.fromEntries([...codeHashes].map(([file, hash]) => [`the code in ${file}`, asWritten(hash)])),
  };
  return Object.fromEntries(Object.entries(rules).filter((entry): entry is [string, Rule] => entry[1] !== undefined));
}

/** The gate's settings, with one of `listRules` as it was. A rule that cases carry is held through those. */
export function restoreRule(gate: GateSettings, name: string, enforced: Rules): GateSettings {
  const [key, { value }] = [name.replace(/^gate\./, ''), enforced[name] as Rule];
  if (key === name || key === 'forbidden_tools') return gate;
  const isFlag = typeof gate[key as keyof GateSettings] === 'boolean';
  return { ...gate, [key]: key === 'fail_on' ? FAIL_ON[Number(value)] : isFlag ? value === 1 : value };
}

export function hasJudgeChanged(project: Project, baseline: Run | undefined): boolean {
  return (
    baseline?.enforced !== undefined && baseline.enforced[JUDGE_RULE]?.value !== listRules(project)[JUDGE_RULE]?.value
  );
}

/** These weigh attempts and never shape one. A key that is not listed here is taken to shape them. */
const ONLY_WEIGH = [
  'fail_on',
  'min_score',
  'false_blocks',
  'max_attempts',
  'confirm_new',
  'patience',
  'max_cost_increase',
  'max_latency_increase',
];

/** What a stopped run and its resumption must share. A new key, time limit, price or budget is how a stop gets fixed. */
export function hashConditions(project: Project): string {
  const { agent, gate, credits, hide_answers } = project.settings;
  const { timeout, price, start_timeout, version, baseline_url, ...asked } = omitSignIn(agent);
  const conditions = [
    asked,
    project.agentHash,
    version?.expect,
    Object.entries(listRules(project)).filter(([name]) => !/^(gate|agent)\./.test(name)),
    Object.entries(gate).filter(([key]) => !ONLY_WEIGH.includes(key)),
    credits.unit,
    hide_answers,
    project.repeat ?? 1,
  ];
  return String(asWritten(maskDeep(conditions, createMask(project.settingsFile.secrets)))?.value);
}
