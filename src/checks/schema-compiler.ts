import { Ajv, type Options, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { asObject, asString } from '../core/json.js';
import { Refusal } from '../schema/values.js';
import { compilePattern } from '../text/pattern.js';
import { nearestWord } from '../text/words.js';

const createRegExp = Object.assign(
  (source: string): RegExp => {
    const compiled = compilePattern(`/${source || '(?:)'}/`);
    if (typeof compiled === 'string') throw new Error(`the pattern ${source} ${compiled}`);
    return compiled;
  },
  { code: 'createRegExp' },
);

const UNKNOWN_KEYWORD = /unknown keyword: "(.*)"/;

/** Generators add keywords of their own, which mean nothing here. A near miss of a real one would drop a rule. */
function refuseMisspelling(warning: unknown, ajv: Ajv): void {
  const keyword = UNKNOWN_KEYWORD.exec(String(warning))?.[1];
  const meant = keyword && keyword !== 'example' && nearestWord(keyword, Object.keys(ajv.RULES.all));
  if (meant) throw new Error(`"${keyword}" is no keyword. Did you mean ${meant}?`);
}

const validators = new Map<typeof Ajv, Ajv>();

function getValidator(draft: string): Ajv {
  const Validator = /draft-0\d/.test(draft) ? Ajv : draft.includes('2019') ? Ajv2019 : Ajv2020;
  const known = validators.get(Validator);
  if (known) return known;
  const ignore = (): void => {};
  const options: Options = {
    allErrors: true,
    addUsedSchema: false,
    ownProperties: true,
    // Without it, 19.99 is no multiple of 0.01.
    multipleOfPrecision: 9,
    strict: false,
    strictSchema: 'log',
    code: { regExp: createRegExp },
    logger: { log: ignore, error: ignore, warn: (warning) => refuseMisspelling(warning, ajv) },
  };
  const ajv: Ajv = formats.default(new Validator(options));
  validators.set(Validator, ajv);
  return ajv;
}

/** By the draft that `$schema` names, and otherwise as 2020-12. */
export function compile(written: unknown): ValidateFunction | Refusal {
  // An asynchronous validator returns a promise, which would read as a pass.
  const { $schema, $async: _, ...schema } = asObject(written);
  if (Object.keys(schema).length === 0) return new Refusal('holds no rule, so it would accept any answer.');
  try {
    return getValidator(asString($schema)).compile(schema);
  } catch (error) {
    const cause = (error as Error).message.replace(/^schema is invalid: data\/?|, data\/.*/gs, '');
    return new Refusal(`is not a JSON Schema that can be used: ${cause.replace(/(?<![.?])$/, '.')}`);
  }
}
