// The reference for `run --json`. Its keys and their choices come from the types that the encoder fills.
import ts from 'typescript';

const SOURCE = 'src/history/record.ts';

/** What keys mean, by their names with spaces between. Any other key is only listed. */
const RUN = {
  'agent run version': "The agent's name, the run's number (0 if not recorded) and the version",
  kind: 'The kind of run',
  'verdict exit_code': 'See [exit codes](cli.md#exit-codes)',
  'reasons reason_cases': 'Why, in sentences, the weightiest first, and the ids of the cases behind each',
  causes: 'One for each reason',
  warnings: 'Sentences to read even on a pass',
  'accepted accepted_by': 'The reason that let the run through, and who gave it, if not the actor',
  'whole_suite complete': 'It was no selection; every case was checked',
  'score baseline_score score_line': '`passed` of `total`, which includes `errors` and `not_run` but not `unscored`',
  measures: '`first_attempts`, with their mean `cost` and median `latency_ms`',
  'regressions fixes': 'How many cases',
  trade: 'The ids `lost` and `gained`, and `net`: `better`, `level` or `worse`',
  'baseline baseline_run': 'What it was compared with',
  rollback_to: 'The `version`, `commit` and `score` to go back to',
  rollback: 'In a rollback: the version that it goes back `from`, and the cases that it `loses`',
  'removed removed_passing recovered': 'Ids of cases that are gone, that passed and are gone, and that no longer block',
  credits: '`unit`, `spent`, `budget`, `balance`, any `overrun`, and `estimate`: `expected`, `likely` (95%) and `most`',
  'commit pull_request environment deployment deployed_at': 'What was deployed',
  'actor run_url started_at finished_at': 'Who ran it, where and when',
  'answers_hidden pruned': 'Why answers are missing',
  cases: 'See below',
};

const CASE = {
  'id file line tags critical known_failure': 'As written',
  status: 'Its outcome',
  change: 'Since the baseline',
  'was edited': 'The outcome that it was compared with, and whether the case differs since',
  blocking: 'It is a reason for the block',
  excuse: 'The `kind` of its [excuse](verdict.md#excuses)',
  'reason checks': "Why it did not pass, and each check's `name`, `status`, `reason` and `turn`",
  'input actual_output previous_output': "The first question, the last answer, and the baseline's",
  'tools_called retrieval_context called_forbidden_tool': 'What the agent called and fetched',
  'turns previous_turns': 'The same, turn by turn',
  'latency_ms cost': 'Of the attempt shown, and of all attempts',
  'attempts outcomes attempt_details':
    'Every attempt. The one `shown`, the first that agrees with `status`, leaves out what the case has',
  'record record_before': '`passes` and `failures` in releases, after and before this run',
  'doubt unconfirmed': 'Attempts that looked worse than the record; a change that was not proved',
  track: 'Recent attempts, oldest first: `p` passed, `f` failed',
  set_aside: 'Attempts that an outage or a cold start spoilt',
  answer_changed: 'The answer differs by more than it usually does',
  held: 'The pull request took it, or a check that it fails, away',
  old_version: 'How it did at `agent.baseline_url`',
};

const listCodes = (names: string[]): string => names.map((name) => `\`${name}\``).join(', ');

/** By name, each key of an interface, with the texts that it can be if it is a choice or a list of choices. */
function readKeys(program: ts.Program, name: string): Map<string, string[]> {
  const checker = program.getTypeChecker();
  const declaration = program
    .getSourceFile(SOURCE)
    ?.statements.find((one) => ts.isInterfaceDeclaration(one) && one.name.text === name);
  if (!declaration) throw new Error(`${SOURCE} has no interface ${name}.`);
  const listChoices = (key: ts.Symbol): string[] => {
    const whole = checker.getTypeOfSymbol(key);
    const type = whole.isUnion() ? whole : (whole.getNumberIndexType() ?? whole);
    return type.isUnion() ? type.types.flatMap((one) => (one.isStringLiteral() ? one.value : [])).sort() : [];
  };
  const keys = checker.getTypeAtLocation(declaration).getProperties();
  return new Map(keys.map((key) => [key.name, listChoices(key)]));
}

function drawSection(title: string, keys: Map<string, string[]>, meanings: Record<string, string>): string {
  const described = Object.keys(meanings).flatMap((names) => names.split(' '));
  const gone = described.filter((name) => !keys.has(name));
  if (gone.length > 0) throw new Error(`The JSON has no key ${gone.join(', ')}.`);
  const rows = Object.entries(meanings).map(([names, meaning]) => {
    const choices = keys.get(names) ?? [];
    return `| ${listCodes(names.split(' '))} | ${meaning}${choices.length > 0 ? `: ${listCodes(choices)}` : ''} |`;
  });
  const others = [...keys.keys()].filter((name) => !described.includes(name)).sort();
  return [`## ${title}`, '', '| Key | Meaning |', '|---|---|', ...rows, '', `Also: ${listCodes(others)}.`].join('\n');
}

export function drawJson(): string {
  const options = { strict: true, types: [], lib: ['lib.es5.d.ts'], moduleResolution: ts.ModuleResolutionKind.Bundler };
  const program = ts.createProgram([SOURCE], options);
  return [
    drawSection('A run', readKeys(program, 'RunRecord'), RUN),
    drawSection('A case', readKeys(program, 'CaseRecord'), CASE),
  ].join('\n\n');
}
