import { isObject, type JsonObject, parseJson } from '../../core/json.js';
import { omitEmpty } from '../../scaffold/new-case.js';
import { bareSpelling } from '../../text/words.js';
import { type Draft, type Importer, leaveOut, type Source } from '../importer.js';
import { hasContent, readMapping, readSnakeCased, readText, readTexts } from '../loose-values.js';
import { type Column, findValue, findWrappers, listColumns, refuseUnknownColumns, showMap } from './columns.js';
import { BOOKKEEPING, FILLED_BY_RUN, named, USUAL_NAMES, type UsualName, WHEN_EXPECTED } from './names.js';
import { convertWithTurns } from './turns.js';
import { addValue, isKeyTaken, MAPPABLE_KEYS, OWN_KEYS } from './values.js';

/** A column that is already named as one of our keys needs no other name. */
const NAMES: UsualName[] = [...USUAL_NAMES, ...OWN_KEYS.map((key) => named(key, key.replaceAll('_', '_?')))];

const QUESTION_KEYS = ['input', 'turns', 'prior_messages'];

function findMeaning({ name, wrapper }: Pick<Column, 'name' | 'wrapper'>): UsualName | undefined {
  if (wrapper === 'metadata') return undefined;
  const known = (wrapper === 'output' && Object.hasOwn(WHEN_EXPECTED, name) && WHEN_EXPECTED[name]) || name;
  const meaning = NAMES.find(({ pattern }) => pattern.test(known));
  if (!meaning || !wrapper) return meaning;
  // What a case is given is no expectation, and the reverse.
  const isGiven = QUESTION_KEYS.includes(meaning.key);
  return meaning.key !== 'id' && isGiven === (wrapper === 'input') ? meaning : undefined;
}

/** What each column of the file stands for, by its path. `run` marks what an earlier run filled in. */
type Plan = Map<string, UsualName | 'run' | undefined>;

/** Decided once for the file, so that a blank cell cannot turn a run's answer into the right one. */
function planColumns(columns: Column[], cells: Column[], { maps }: Source, tool: string): Plan {
  const isMapped = ({ path }: Column): boolean =>
    maps.some((map) => `${bareSpelling(path)}.`.startsWith(`${bareSpelling(map.path)}.`));
  const free = columns.filter((column) => !isMapped(column));
  // Beside `question` and `answer`, a `reference` says where the answer is from.
  const isCitation = ({ name }: Column): boolean =>
    name === 'reference' && tool !== 'ragas' && free.some((other) => other.name === 'answer');
  // A one-word answer could not hold the phrases or facts that another column asks for.
  const asksForMore = free.map(findMeaning).some((one) => one?.key === 'must_contain' || one?.style === 'facts');
  const isLabel = ({ name, path }: Column): boolean => name === 'expected' && asksForMore && holdsLabels(cells, path);
  const meanings = free.map((column) => ({
    column,
    meaning: isCitation(column) || isLabel(column) ? undefined : findMeaning(column),
  }));
  const answers = meanings.filter(({ meaning }) => meaning?.key === 'expected_output');
  const isSure = ({ column, meaning }: (typeof meanings)[number]): boolean =>
    !meaning?.isLastResort || column.wrapper === 'output';
  const isFromRun = answers.some(isSure) || free.some(({ name }) => /^(retrieved_)?contexts$/.test(name));

  return new Map(
    meanings.map((entry) => {
      const { column, meaning } = entry;
      if (FILLED_BY_RUN.test(column.name) && !column.wrapper) return [column.path, 'run'];
      if (maps.some(({ key }) => key === meaning?.key)) return [column.path, undefined];
      if (isSure(entry)) return [column.path, meaning];
      if (meaning?.key === 'expected_output') return [column.path, isFromRun ? 'run' : meaning];
      // Beside an answer, keywords are as likely to name its topic.
      return [column.path, answers.length > 0 ? undefined : meaning];
    }),
  );
}

function toDraft(record: JsonObject, columns: Column[], plan: Plan, source: Source, draft: Draft): Draft {
  const { tool } = draft;
  const joinsContext = tool === 'deepeval' && source.isRows;
  const readings = [
    ...source.maps.map(({ path, key }) => ({ path, key, value: findValue(record, path), rank: -1, column: undefined })),
    ...columns.flatMap((column) => {
      const meaning = plan.get(column.path);
      return typeof meaning === 'object' ? { ...meaning, ...column, rank: NAMES.indexOf(meaning), column } : [];
    }),
  ];
  const read = new Set<Column | undefined>();
  for (const { value, column, ...reading } of readings.sort((a, b) => a.rank - b.rank)) {
    // An empty list can ask for no calls, but an empty object is neither a question nor an answer.
    if (!hasContent(value) && !Array.isArray(value)) continue;
    if (isKeyTaken(draft, reading.key)) {
      if (!column) draft.notes.push(`dropped ${reading.path}: another column already gave ${reading.key}`);
      continue;
    }
    addValue(draft, value, { ...reading, joinsContext });
    read.add(column);
  }

  const { scenario, user_description, status } = readSnakeCased(record);
  const goal = tool === 'deepeval' && draft.turns.length === 0 ? readText(scenario) : undefined;
  if (goal) draft.simulated = omitEmpty({ goal, persona: readText(user_description) });
  const isRead = (column: Column): boolean =>
    read.has(column) || (!!goal && /^(scenario|user_description)$/.test(column.name));
  const expectsNone = ({ name, path, value }: Column): boolean =>
    name.startsWith('expect') && Array.isArray(value) && !plan.get(path);
  const rest = columns.filter(
    (column) => plan.has(column.path) && !isRead(column) && (hasContent(column.value) || expectsNone(column)),
  );
  if (tool === 'Langfuse' && status === 'ARCHIVED') return leaveOut('it is archived', draft.name);
  if (draft.turns.length === 0 && !goal) {
    const paths = rest.map(({ path }) => path).join(', ');
    return leaveOut(
      `it has no question. Name its column with --map COLUMN=input${paths && `, one of: ${paths}`}`,
      draft.name,
    );
  }
  if (draft.reply && !isKeyTaken(draft, 'expected_output')) {
    draft.checks.expected_output = draft.reply;
    draft.notes.push('its last message became expected_output. To choose from a log of real answers, use draft');
  }
  // Teams' own scripts, and deepeval, ask only that the listed tools are among those called.
  const isLoose =
    readings.some((one) => one.key === 'expected_tools' && !('style' in one && one.style === 'ordered')) &&
    !plan.has('tool_match');
  if (isLoose && draft.checks.expected_tools?.length && !draft.checks.tool_match) {
    draft.checks.tool_match = 'includes';
    draft.notes.push('other tools may be called too. To forbid that, remove tool_match: includes');
  }
  keepRest(draft, rest, plan);
  return draft;
}

/** Notes what some earlier run did, and keeps all other columns as `fields`. */
function keepRest(draft: Draft, rest: Column[], plan: Plan): void {
  const own = rest.filter(
    ({ name, wrapper }) => !(isPlatform(draft.tool) && !wrapper && (BOOKKEEPING.test(name) || name === 'status')),
  );
  const dropped = own.filter(({ path }) => plan.get(path) === 'run');
  const kept = own.filter((column) => !dropped.includes(column));
  const unread = kept.filter(({ wrapper }) => wrapper !== 'metadata');
  const list = (some: Column[]): string => some.map(({ path }) => path).join(', ');
  if (dropped.length > 0) draft.notes.push(`dropped ${list(dropped)}: each run observes that afresh`);
  if (unread.length > 0) draft.notes.push(`kept ${list(unread)} under fields, where no check reads it`);
  draft.fields = { ...Object.fromEntries(kept.map(({ field, value }) => [field, value])), ...draft.fields };
  draft.unread = [...(draft.unread ?? []), ...own.map(({ path }) => path)];
}

const isPlatform = (tool = ''): boolean => /^(Lang|Braintrust)/.test(tool);

/** A platform's CSV export may write every cell as JSON, so that a text has quotes of its own. */
const unquoteCells = (row: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(row).map(([header, cell]) => [
      header,
      cell === 'null' ? '' : (String(cell).startsWith('"') && parseJson(String(cell))) || cell,
    ]),
  );

/** A dataset may be saved as one list for each column. */
function readRows(records: unknown[]): JsonObject[] {
  const columns = readMapping(records[0]);
  const { user_input, question, questions = user_input ?? question } = readSnakeCased(columns);
  if (records.length > 1 || !Array.isArray(questions) || questions.some(isObject)) return records.map(readMapping);
  return questions.map((_, row) =>
    Object.fromEntries(Object.entries(columns).map(([key, cells]) => [key, Array.isArray(cells) ? cells[row] : cells])),
  );
}

function convert(source: Source, notes: string[], tool: string): Draft[] {
  const records = readRows(source.records).map((row) => (source.isTable && isPlatform(tool) ? unquoteCells(row) : row));
  const drafts = convertWithTurns(source, records, (...part) => convertRecords(tool, notes, ...part));
  const places = drafts.flatMap(({ checks, turns }) => [checks, ...turns]);
  if (places.some(({ must_contain, must_not_contain }) => /\d/.test(String([must_contain, must_not_contain])))) {
    notes.push('A phrase keeps a number whole, so 87 is not found in 87.92 or 187. For any digits, use must_match.');
  }
  return drafts;
}

function convertRecords(
  tool: string,
  notes: string[],
  source: Source,
  records: JsonObject[],
  starts?: Draft[],
): Draft[] {
  const isUsual = (name: string): boolean => findMeaning({ name, wrapper: 'output' }) !== undefined;
  const wrappers = findWrappers(records, isUsual);
  const rows = records.map((record) => listColumns(record, source.isTable, wrappers));
  const cells = rows.flat();
  const columns = [...new Map(cells.map((column) => [column.path, column])).values()];
  const paths = columns.map(({ path }) => path);
  refuseUnknownColumns(source.maps, records, paths);

  const plan = planColumns(columns, cells, source, tool);
  const guesses = columns.flatMap(({ path, name }) => {
    const meaning = plan.get(path);
    const isGuess = typeof meaning === 'object' && meaning.key !== 'id' && !MAPPABLE_KEYS.includes(name);
    return isGuess ? `${path} as ${meaning.key}` : [];
  });
  if (guesses.length > 0) notes.push(`Read ${guesses.join(', ')}. --map COLUMN=KEY changes that.`);
  notes.push(...warnOfColumns(cells, plan));
  return records.map((record, index) =>
    toDraft(record, rows[index] ?? [], plan, source, { turns: [], checks: {}, notes: [], ...starts?.[index], tool }),
  );
}

/** A few single words, each on several rows. */
function holdsLabels(cells: Column[], path: string): boolean {
  const values = cells.filter((cell) => cell.path === path).map(({ value }) => readText(value) ?? '');
  return new Set(values).size * 2 <= values.length && values.every((value) => /^[\w-]+$/.test(value));
}

const INSTRUCTION = /^(should|must)\b|\b(assistant|agent|(chat)?bot|model|answer|response|reply) (should|must)\b/i;
const DOCUMENT_NAME = /^\S+\.(mdx?|pdf|txt|html?|docx?|rst)(#\S*)?$/i;

const mostMatch = (texts: (string | undefined)[], pattern: RegExp): boolean =>
  texts.filter((text) => pattern.test(text ?? '')).length * 2 > texts.length;

/** Some columns show only across the rows that they do not mean what their names say. */
function warnOfColumns(cells: Column[], plan: Plan): string[] {
  return [...plan].flatMap(([path, meaning]) => {
    const own = cells.filter((cell) => cell.path === path);
    const values = [...new Set(own.map(({ value }) => readText(value)))];
    if (values.length < own.length && /^(conversation|session|thread|dialog(ue)?)_id$/.test(own[0]?.name ?? '')) {
      return `Rows that share a ${path} became separate cases. Join them with turns.`;
    }
    const key = typeof meaning === 'object' && !meaning.style ? meaning.key : '';
    if (key === 'expected_output' && mostMatch(values, INSTRUCTION)) {
      return `${path} seems to say what the agent should do. If it holds no answers, add ${showMap({ path, key: 'rubric' })}.`;
    }
    const items = key === 'expected_output' ? own.flatMap(({ value }) => readTexts(value)) : [];
    if (mostMatch(items, DOCUMENT_NAME)) {
      return `${path} seems to name documents. If they are to be fetched and not said, add ${showMap({ path, key: 'retrieval' })}.`;
    }
    const isProse = /^(expected_output|rubric)$/.test(key);
    return isProse && holdsLabels(cells, path)
      ? `${path} holds labels such as ${values[0]}. If the agent does not say them, add ${showMap({ path, key: 'fields' })}.`
      : [];
  });
}

const hasAny = (keys: Set<string>, names: string): boolean =>
  names.split(' ').some((name) => keys.has(name) || keys.has(bareSpelling(name)));

/** These all hold one case a record, and are read by the names of their columns. */
const DATASETS: Record<string, (keys: Set<string>) => boolean> = {
  'OpenAI evals': (keys) => keys.has('input') && keys.has('ideal'),
  LangSmith: (keys) =>
    keys.has('inputs') || ['input_', 'output_'].every((start) => [...keys].some((key) => key.startsWith(start))),
  Braintrust: (keys) => keys.has('_xact_id') || (keys.has('input') && keys.has('expected')),
  Langfuse: (keys) => keys.has('input') && hasAny(keys, 'source_trace_id dataset_name dataset_id'),
  ragas: (keys) =>
    keys.has('user_input') ||
    (keys.has('question') && hasAny(keys, 'ground_truth ground_truths contexts reference_contexts')),
  deepeval: (keys) =>
    keys.has('turns') ||
    (keys.has('scenario') && !hasAny(keys, 'question query prompt')) ||
    (keys.has('input') && hasAny(keys, 'expected_output actual_output expected_tools context additional_metadata')),
  'a table of questions': () => true,
};

export const datasets: Importer[] = Object.entries(DATASETS).map(([tool, recognises]) => ({
  tool,
  recognises,
  convert: (source, notes) => convert(source, notes, tool),
}));
