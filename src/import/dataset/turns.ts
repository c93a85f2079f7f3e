import { isObject, type JsonObject } from '../../core/json.js';
import { omitEmpty } from '../../scaffold/new-case.js';
import type { Draft, Source } from '../importer.js';
import { readList } from '../loose-values.js';
import { toName } from './columns.js';
import { isQuestionName } from './names.js';

const TURNS = /^(turns|conversation|steps)$/;
const SPEAKER = /^(role|type|speaker|sender|author|from)$/;
const IN_A_TURN = /^turns\./;

/** A turn may be a record like a case's, with a question and its own checks. A message of a transcript is not. */
function isTurnRecord(turn: unknown): turn is JsonObject {
  const names = isObject(turn) ? Object.keys(turn).map(toName) : [];
  return names.some(isQuestionName) && !names.some((name) => SPEAKER.test(name));
}

function splitRecord(record: JsonObject): { own: JsonObject; turns: JsonObject[] } {
  const header = Object.keys(record).find((key) => TURNS.test(toName(key))) ?? '';
  const { [header]: written, ...own } = record;
  const turns = readList(written);
  return turns.length > 0 && turns.every(isTurnRecord) ? { own, turns } : { own: record, turns: [] };
}

/** Reads the turns of all records as one more dataset. `convert` gets what is known of each case so far. */
export function convertWithTurns(
  source: Source,
  records: JsonObject[],
  convert: (source: Source, records: JsonObject[], starts?: Draft[]) => Draft[],
): Draft[] {
  const parts = records.map(splitRecord);
  const turnRecords = parts.flatMap(({ turns }) => turns);
  if (turnRecords.length === 0) return convert(source, records);

  const inner = source.maps.filter(({ path }) => IN_A_TURN.test(path));
  const maps = inner.map(({ path, key }) => ({ path: path.replace(IN_A_TURN, ''), key }));
  const drafts = convert({ ...source, maps }, turnRecords).values();
  const starts = parts.map(({ turns }) => joinTurns(turns.map(() => drafts.next().value as Draft)));
  return convert(
    { ...source, maps: source.maps.filter((map) => !inner.includes(map)) },
    parts.map(({ own }) => own),
    starts,
  );
}

/** Only a case has `fields` and `skip`. */
function joinTurns(drafts: Draft[]): Draft {
  return {
    turns: drafts.flatMap(({ turns, checks: { skip: _, ...checks } }) => turns.map((turn) => ({ ...turn, ...checks }))),
    checks: { skip: [...new Set(drafts.flatMap(({ checks }) => checks.skip ?? []))] },
    fields: omitEmpty(Object.fromEntries(drafts.map(({ fields }, index) => [`turn_${index + 1}`, fields]))),
    notes: drafts.flatMap(({ notes }) => notes),
    unread: drafts.flatMap(({ unread = [] }) => unread.map((path) => `turns.${path}`)),
    hasLosses: drafts.some(({ hasLosses }) => hasLosses),
  };
}
