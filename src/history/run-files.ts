import { type CaseResult, lacksAnswers, type Run, type RunSummary } from '../core/run.js';
import { createTextPool } from '../text/pieces.js';
import {
  type CaseChange,
  decodeFile,
  decodeRows,
  encodeFile,
  encodeRows,
  measureJson,
  type OpenFile,
  refuseDamaged,
  refuseShape,
  splitRows,
} from './format.js';
import { migrateCase, migrateRun } from './migration.js';
import { type CaseRecord, decodeCase, decodeRun, encodeCase, encodeRun, type RunRecord } from './record.js';
import { caseShape, runShape } from './shapes.js';
import { DATA, type Files, nameRunFile } from './store.js';
import { dropAttempts, dropTranscripts } from './transcripts.js';

// A large run's own file holds its cases as they are after pruning, and other files hold them whole. So a report reads
// little of an earlier run, and pruning only deletes files.

/** A run is large when its shown answers, calls and chunks take more bytes than this. */
const LARGE_RUN = 500_000;

/** A run's file holds all that the index and the audit log say of it, so both can be built again. */
export interface StoredRun {
  record: Run;
  changes: CaseChange[];
}

/** A run, with its other files where they are known. */
export type RunName = Pick<RunSummary, 'run' | 'files'>;

export interface Reading {
  /** Makes a case smaller as soon as it is read, so that what is not wanted of a run is never all in memory. */
  trim?(result: CaseResult): CaseResult;
  /** Of a large run, a case that passed as before comes without its attempts. */
  skipsSteady?: boolean;
}

const isSteady = ({ status, was }: CaseResult): boolean => status === 'passed' && was !== 'failed';

function isLarge({ cases }: Run): boolean {
  let bytes = 0;
  for (const { shown } of cases) {
    for (const turn of shown.turns)
      bytes += measureJson([turn.actual_output, turn.tools_called, turn.retrieval_context]);
  }
  return bytes > LARGE_RUN;
}

export function listTranscriptFiles({ files }: RunName, { skipsSteady }: Reading = {}): string[] {
  const { steady = [], notable = [] } = files?.transcripts ?? {};
  return skipsSteady ? notable : [...notable, ...steady];
}

/**
 * A new run's files get names that start with `stem`, which are set on the record. A run that is written again keeps the
 * names that it has, so that the index stays true.
 */
export function encodeRunFiles({ record, changes }: StoredRun, stem?: string): Files {
  const files: Files = new Map();
  function write(kind: string, parts: CaseRecord[][], kept: string[] = []): string[] {
    const names = stem === undefined ? kept : parts.map((_, index) => `${stem}-${kind}-${index + 1}.json`);
    for (const [index, name] of names.entries())
      files.set(name, encodeRows(parts.slice(index, name === names.at(-1) ? undefined : index + 1).flat()));
    return names;
  }
  const split = (cases: CaseResult[], isHidden = false): CaseRecord[][] =>
    splitRows(cases.map((result) => encodeCase(result, isHidden)));

  let { cases: more, transcripts } = record.files ?? {};
  const isApart = !lacksAnswers(record) && (stem === undefined ? transcripts !== undefined : isLarge(record));
  if (isApart) {
    const notable = record.cases.filter((result) => !isSteady(result));
    transcripts = {
      notable: write('notable', split(notable), transcripts?.notable),
      steady: write('steady', split(record.cases.filter(isSteady)), transcripts?.steady),
    };
  }
  const parts = isApart ? split(record.cases.map(dropTranscripts), true) : split(record.cases, lacksAnswers(record));
  more = write('cases', parts.slice(1), more);
  record.files &&= { ...record.files, cases: more.length > 0 ? more : undefined, transcripts };
  const { cases: _cases, format: _format, ...head } = encodeRun({ ...record, cases: [] });
  const own = more.length > 0 ? (parts[0] ?? []) : parts.flat();
  return files.set(
    nameRunFile(record.run),
    encodeFile({ ...head, files: record.files, case_changes: changes }, 'cases', own),
  );
}

/** `open` opens one of the agent's files. */
export async function decodeRunFiles(
  run: number,
  open: (name: string) => OpenFile,
  reading: Reading = {},
): Promise<StoredRun> {
  const share = createTextPool();
  const readCases = (file: OpenFile, add: (result: CaseResult) => void) => (row: unknown, format: number) => {
    const issue = caseShape.safeParse(row).error?.issues[0];
    if (issue) throw refuseShape(file.place, ['cases', cases.length, ...issue.path]);
    const result = decodeCase(format === 1 ? migrateCase(row as CaseRecord) : (row as CaseRecord));
    for (const turn of result.shown.turns) turn.retrieval_context &&= turn.retrieval_context.map(share);
    add(reading.trim?.(result) ?? result);
  };
  const readFiles = async (files: OpenFile[], add: (result: CaseResult) => void): Promise<void> => {
    for (const file of files) await decodeRows(file, readCases(file, add));
  };

  const own = open(nameRunFile(run));
  const cases: CaseResult[] = [];
  const add = (result: CaseResult): void => void cases.push(result);
  type Head = RunRecord & { case_changes: CaseChange[] };
  const { case_changes: changes, ...head } = await decodeFile<Head>(own, ['cases', runShape], readCases(own, add));
  if (head.run !== run) throw refuseDamaged(own.place, `holds run ${head.run}`);
  await readFiles((head.files?.cases ?? []).map(open), add);
  // A case that went missing would count as new, and its regression would pass.
  const expected = head.score.total + head.score.unscored;
  if (cases.length < expected) throw refuseDamaged(own.place, `holds ${cases.length} of its ${expected} cases`);

  const record = decodeRun(head.format === 1 ? migrateRun(head, cases) : head, cases);
  if (!record.files?.transcripts) return { record, changes };
  const transcripts = listTranscriptFiles(record).map(open);
  const missing = transcripts.filter(({ lines }) => !lines);
  if (missing.length === transcripts.length) return { record: { ...record, pruned: true }, changes };
  if (missing[0]) {
    const fix = `Restore it, or give up that run's answers: delete ${DATA}/${run}-*-steady-* and ${DATA}/${run}-*-notable-*.`;
    throw refuseDamaged(missing[0].place, 'is missing', fix);
  }
  const whole = new Map<string, CaseResult>();
  await readFiles(listTranscriptFiles(record, reading).map(open), (result) => whole.set(result.id, result));
  return { record: { ...record, cases: cases.map((one) => whole.get(one.id) ?? dropAttempts(one)) }, changes };
}
