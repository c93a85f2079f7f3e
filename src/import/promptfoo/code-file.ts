import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { describeError, InvalidInput } from '../../core/errors.js';
import { asObject, isObject, type JsonObject, parseJson } from '../../core/json.js';
import { counted, shownPath, snakeCase } from '../../text/words.js';
import type { Source } from '../importer.js';
import { isSupplied } from '../loose-values.js';
import type { CarryTarget } from './carry.js';
import { JAVASCRIPT_PREAMBLE, PYTHON_PREAMBLE } from './preambles.js';
import type { Routine, Script } from './scripts.js';

type Language = Script['language'];

/** Gathers the functions that `passes_if` will name, and writes them as text. Nothing here runs them. */
export class CodeFile {
  private readonly paths: Record<Language, string>;
  /** Each function's name, by the text that it has without one. */
  private readonly names = new Map<string, string>();
  private readonly functions: Record<Language, string[]> = { node: [], python: [] };
  private readonly isModule: boolean;

  constructor(
    file: string,
    private readonly source: Source,
  ) {
    const path = resolve(source.cwd, file);
    const extension = extname(path);
    if (!/^\.([cm]?js|py)$/.test(extension))
      throw new InvalidInput('--code takes a file that ends in .mjs, .cjs, .js or .py.');
    const stem = path.slice(0, -extension.length);
    this.paths = { node: extension === '.py' ? `${stem}.mjs` : path, python: `${stem}.py` };
    this.isModule = extension === '.js' ? isInModulePackage(dirname(path)) : extension !== '.cjs';
  }

  /** Returns `FILE:FUNCTION`. Assertions that are alike share a function. */
  add(script: Script, label: string | undefined, target: CarryTarget): string {
    const { language } = script;
    const whole = { ...script, options: { ...script.options, ...describeVars(script, target) } };
    const write = (name: string): string =>
      language === 'node' ? this.writeJavaScript(name, whole) : this.writePython(name, whole);
    const key = write('');
    if (!this.names.has(key)) {
      const stem =
        snakeCase(label ?? '')
          .replace(/\W/g, '')
          .replace(/^[\d_]+/, '') || 'check';
      this.names.set(key, `${stem}_${this.names.size + 1}`);
      this.functions[language].push(write(this.names.get(key) as string));
    }
    return `${shownPath(this.paths[language], this.source.settingsFolder)}:${this.names.get(key)}`;
  }

  /** Writes the files that have functions, and says so. A file that holds anything else is never replaced. */
  save(): string[] {
    const files = (['node', 'python'] as const).flatMap((language) => {
      const functions = this.functions[language];
      const path = this.paths[language];
      const parts =
        language === 'node'
          ? [...functions, JAVASCRIPT_PREAMBLE].join('\n')
          : [PYTHON_PREAMBLE, ...functions].join('\n\n');
      const text = `${language === 'node' ? '//' : '#'} Assertions imported from promptfoo, for passes_if.\n\n${parts}`;
      return functions.length > 0
        ? { path, file: shownPath(path, this.source.cwd), text, count: functions.length }
        : [];
    });
    const writing = (file: string, step: () => void): void => {
      try {
        step();
      } catch (error) {
        throw new InvalidInput([{ file, message: `Cannot be written: ${describeError(error)}` }]);
      }
    };
    for (const { path, file, text } of files) {
      writing(file, () => {
        if (existsSync(path) && readFileSync(path, 'utf8') !== text)
          throw new Error('it holds other code. Delete it, or give --code another name.');
      });
    }
    return files.map(({ path, file, text, count }) => {
      writing(file, () => {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text);
      });
      return `Wrote ${counted(count, 'function')} to ${file}. None was run: read them before you do. They get the answer as text.`;
    });
  }

  private writeJavaScript(name: string, script: Script): string {
    const routine = (one: Routine, indent: string): string => {
      if ('path' in one)
        return `fromFile(${JSON.stringify(`./${this.relative(one.path, 'node')}`)}${one.name ? `, ${JSON.stringify(one.name)}` : ''})`;
      // Indenting would change a text that spans lines.
      const body = /`|\\\n/.test(one.body) ? one.body : one.body.replace(/^(?=.)/gm, `${indent}  `);
      return `(output, context) => {\n${body}\n${indent}}`;
    };
    const describe = ({ run, set, transforms, options }: Script, outer: string): string => {
      const indent = `${outer}  `;
      const entries = [
        ...Object.entries(options).flatMap(([key, value]) =>
          value === undefined ? [] : `${key}: ${JSON.stringify(value)}`,
        ),
        ...(transforms.length > 0 ? [`transforms: [${transforms.map((one) => routine(one, indent)).join(', ')}]`] : []),
        run ? `run: ${routine(run, indent)}` : `set: [${set?.map((member) => describe(member, indent)).join(', ')}]`,
      ];
      return `{\n${entries.map((entry) => `${indent}${entry},\n`).join('')}${outer}}`;
    };
    const declaration = `function ${name}(attempt) {\n  return check(attempt, ${describe(script, '  ')});\n}\n`;
    return this.isModule ? `export ${declaration}` : `${declaration}exports.${name} = ${name};\n`;
  }

  private writePython(name: string, { run, options }: Script): string {
    const routine = run as Routine;
    const definition =
      'path' in routine
        ? `    run = from_file(${toPython(this.relative(routine.path, 'python'))}, ${toPython(routine.name ?? 'get_assert')})`
        : `    def run(output: Any, context: dict[str, Any]) -> Any:\n${routine.body.replace(/^(?=.)/gm, '        ')}\n`;
    return `def ${name}(attempt: dict[str, Any]) -> dict[str, Any]:\n${definition}\n    return check(attempt, run, ${toPython(options)})\n`;
  }

  private relative(path: string, language: Language): string {
    return shownPath(path, dirname(this.paths[language]));
  }
}

/** `context.vars` is rebuilt from the case's `fields`, which are text, so values of other types stay with the code. */
function describeVars(script: Script, { vars, inputVar }: CarryTarget): JsonObject {
  if (!/\bvars\b|"path":/.test(JSON.stringify(script))) return {};
  const typed = Object.entries(vars).filter(([, value]) => typeof value !== 'string' || !isSupplied(value));
  return { inputVar, vars: typed.length > 0 ? Object.fromEntries(typed) : undefined };
}

function toPython(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toPython).join(', ')}]`;
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (!isObject(value)) return value === null ? 'None' : JSON.stringify(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${toPython(key)}: ${toPython(item)}`).join(', ')}}`;
}

/** Node reads a `.js` file by the `type` in the nearest package.json. */
function isInModulePackage(folder: string): boolean {
  const manifest = join(folder, 'package.json');
  if (existsSync(manifest)) return asObject(parseJson(readFileSync(manifest, 'utf8'))).type === 'module';
  return dirname(folder) !== folder && isInModulePackage(dirname(folder));
}
