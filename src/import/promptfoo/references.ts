import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { isWorkbook } from '../../config/cases/formats.js';
import { readTextFile } from '../../config/files/text-file.js';
import { parseValues, type RecordOptions, readAnyRecords, readRecords } from '../../config/records.js';
import { InvalidInput } from '../../core/errors.js';
import { isContainer, isObject } from '../../core/json.js';
import { shownPath } from '../../text/words.js';
import { isQuestionColumn } from '../dataset/names.js';
import type { Source } from '../importer.js';

const DATA_FILE = /\.(ya?ml|jsonl?|csv|tsv|xlsx)$/i;
const CODE_FILE = { node: /^(.+\.[cm]?[jt]s)(?::(\w+))?$/, python: /^(.+\.py)(?::(\w+))?$/ };
const TEXT_FILE = /\.(txt|md|j2|njk|html|xml|ya?ml|json)$/i;
const MAX_DEPTH = 50;
const MAX_VALUES = 2_000_000;

/** Follows `file://` and `$ref`, from the folder of the imported file as promptfoo does. No code is run. */
export class References {
  private readonly source: Source;
  private readonly notes: string[];
  private readonly loaded = new Map<string, unknown[]>();
  private readonly options: RecordOptions;
  private values = 0;

  constructor(source: Source, notes: string[]) {
    this.source = source;
    this.notes = notes;
    this.options = { typed: true, notes, isQuestion: (header) => header.startsWith('__') || isQuestionColumn(header) };
  }

  /** The entries of a list, with each file's entries in place of its name. */
  entries(value: unknown, depth = 0): unknown[] {
    return [this.resolved(value ?? [], depth)].flat().flatMap((entry) => {
      const file = isObject(entry)
        ? (entry.$values ?? entry.$expand ?? /^file:.*/.exec(String(entry.path))?.[0])
        : entry;
      return typeof file === 'string' ? this.entriesOfFiles(file, depth) : [entry];
    });
  }

  /** The text of a `file://` value. Code, media and missing files stay as they were written. */
  text(value: unknown): unknown {
    if (typeof value !== 'string' || !value.startsWith('file://') || !TEXT_FILE.test(value)) return value;
    const [path, ...others] = this.find(value);
    return path === undefined || others.length > 0 ? value : readTextFile(path, this.shown(path)).trim();
  }

  /** An assertion's value, in which a JSON or YAML file stands for its data. */
  value(written: unknown): unknown {
    if (Array.isArray(written)) return written.map((item) => this.text(item));
    const text = this.text(written);
    const isData = text !== written && /\.(ya?ml|json)$/i.test(String(written));
    return isData ? parseValues(String(text), String(written).slice('file://'.length), true)[0] : text;
  }

  /** The file and function that `file://checks.py:name` stands for. The file is read and never loaded. */
  code(reference: string, language: keyof typeof CODE_FILE): { path: string; name?: string; text: string } | undefined {
    const [, file, name] = CODE_FILE[language].exec(reference.trim()) ?? [];
    const [path] = file === undefined ? [] : this.find(file);
    return path === undefined ? undefined : { path, name, text: readTextFile(path, this.shown(path)) };
  }

  /** Workbooks are read ahead, since only they cannot be read in one step. */
  async loadWorkbooks(tests: unknown): Promise<void> {
    const names = [tests].flat().filter((name) => typeof name === 'string' && isWorkbook(name));
    for (const path of names.flatMap((name) => this.find(String(name)))) {
      this.loaded.set(path, await readAnyRecords(path, this.shown(path), this.options));
    }
  }

  private entriesOfFiles(name: string, depth: number): unknown[] {
    const paths = this.find(name).filter((path) => DATA_FILE.test(path));
    if (paths.length === 0) {
      const reason = DATA_FILE.test(name)
        ? 'there is no such file'
        : 'only local YAML, JSON, CSV and .xlsx files are read';
      this.notes.push(`Left out ${name}: ${reason}.`);
    }
    return paths.flatMap((path) => this.entries(this.records(path), depth + 1));
  }

  private resolved(value: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH || ++this.values > MAX_VALUES) {
      const message = 'Its $ref or file:// references go round in a circle, or multiply without end. Remove the loop.';
      throw new InvalidInput([{ file: this.shown(this.source.path), message }]);
    }
    if (!isContainer(value)) return value;
    const target = isObject(value) && typeof value.$ref === 'string' ? this.target(value.$ref) : undefined;
    if (target !== undefined) return this.resolved(target, depth + 1);
    if (Array.isArray(value)) return value.map((item) => this.resolved(item, depth + 1));
    // Deeper in an assertion's value, a $ref belongs to a JSON Schema.
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        key === 'value' && !isRef(item) ? item : this.resolved(item, depth + 1),
      ]),
    );
  }

  private target(ref: string): unknown {
    const [file, pointer = ''] = ref.split('#');
    const path = file ? this.find(file)[0] : this.source.path;
    if (path === undefined) return undefined;
    const records = this.records(path);
    return pointer
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
      .reduce<unknown>(
        (value, key) => (Object.hasOwn(Object(value), key) ? Object(value)[key] : undefined),
        records.length === 1 ? records[0] : records,
      );
  }

  records(path: string): unknown[] {
    const records = this.loaded.get(path) ?? readRecords(path, this.shown(path), this.options);
    this.loaded.set(path, records);
    return records;
  }

  private find(name: string): string[] {
    const folder = dirname(this.source.path);
    const pattern = name.replace(/^file:\/\//, '');
    const path = resolve(folder, pattern);
    if (existsSync(path) && statSync(path).isFile()) return [path];
    return existsSync(path) || isDynamicPattern(pattern)
      ? globSync(pattern, { cwd: folder, absolute: true }).sort()
      : [];
  }

  private shown(path: string): string {
    return shownPath(path, this.source.cwd);
  }
}

const isRef = (value: unknown): boolean => isObject(value) && '$ref' in value;
