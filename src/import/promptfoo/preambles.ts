// What each generated file holds beside the team's assertions: it calls them and reads their results as promptfoo does.

export const JAVASCRIPT_PREAMBLE = `async function check({ input, actual_output, fields, reply }, assertion) {
  const vars = { ...fields, [assertion.inputVar ?? 'input']: input, ...assertion.vars };
  const metadata = reply?.metadata;
  const context = { prompt: input, vars, metadata, providerResponse: { output: actual_output, metadata } };
  const { passed, reason } = await grade(assertion, actual_output, context);
  return { passed, reason: String(reason ?? '') };
}

/** An assertion returns a boolean, a score, or { pass, score, reason }. One that throws has failed. */
async function grade(assertion, answer, context) {
  const { run, set, transforms = [], parsesJson, needsMetadata, inverse = false, threshold, config } = assertion;
  try {
    if (needsMetadata && !context.metadata) throw new Error('the reply has no metadata');
    if (set) return await gradeSet(set, threshold, answer, context);
    let output = parsesJson ? JSON.parse(answer) : answer;
    for (const transform of transforms) output = await transform(output, context);
    const result = await run(output, { ...context, config });
    if (typeof result === 'boolean') return { passed: result !== inverse, score: Number(result !== inverse) };
    if (typeof result === 'number') {
      const isEnough = threshold === undefined ? result > 0 : result >= threshold;
      return { passed: isEnough !== inverse, score: result, reason: \`it scored \${result}\` };
    }
    if (typeof result?.pass !== 'boolean') throw new Error(\`it returned \${JSON.stringify(result)}\`);
    return { passed: result.pass !== inverse, score: result.score ?? Number(result.pass), reason: result.reason };
  } catch (error) {
    return { passed: false, score: 0, reason: error?.message ?? error };
  }
}

async function gradeSet(set, threshold, answer, context) {
  let [earned, total] = [0, 0];
  for (const { weight = 1, ...member } of set) {
    earned += weight * (await grade(member, answer, context)).score;
    total += weight;
  }
  const score = earned / total;
  return { passed: score >= threshold, score, reason: \`the set scored \${score.toFixed(2)} of the \${threshold} needed\` };
}

function fromFile(path, name = 'default') {
  return async (output, context) => {
    const loaded = await import(path.split('/').map(encodeURIComponent).join('/'));
    return [loaded[name], loaded.default?.[name]].find((one) => typeof one === 'function')(output, context);
  };
}

function asText(output) {
  return typeof output === 'string' ? output : JSON.stringify(output);
}

async function isSameJson(one, other) {
  const { isDeepStrictEqual } = await import('node:util');
  try {
    return isDeepStrictEqual(JSON.parse(one), JSON.parse(other));
  } catch {
    return false;
  }
}
`;

export const PYTHON_PREAMBLE = `from __future__ import annotations

import asyncio
import functools
import inspect
import json
import math
import runpy
import sys
from pathlib import Path
from typing import Any, Callable


def check(attempt: dict[str, Any], run: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    """An assertion returns a boolean, a score, or {pass, score, reason}. One that raises has failed."""
    variables = {**attempt["fields"], options.get("inputVar", "input"): attempt["input"], **options.get("vars", {})}
    metadata = attempt["reply"].get("metadata") if isinstance(attempt["reply"], dict) else None
    context = {"prompt": attempt["input"], "vars": variables, "config": options.get("config", {}), "metadata": metadata}
    context["providerResponse"] = {"output": attempt["actual_output"], "metadata": metadata}
    if options.get("needsMetadata") and metadata is None:
        return {"passed": False, "reason": "the reply has no metadata"}
    try:
        output = json.loads(attempt["actual_output"]) if options.get("parsesJson") else attempt["actual_output"]
        result = run(output, context)
        passed, reason = read_result(asyncio.run(result) if inspect.iscoroutine(result) else result, options.get("threshold"))
        return {"passed": passed != options.get("inverse", False), "reason": reason}
    except Exception as error:
        return {"passed": False, "reason": repr(error)}


def read_result(result: Any, threshold: float | None) -> tuple[bool, str]:
    if isinstance(result, str):
        result = json.loads(result if result.startswith("{") else result.lower())
    if isinstance(result, bool):
        return result, ""
    if isinstance(result, (int, float)):
        return (result > 0 if threshold is None else result >= threshold), f"it scored {result}"
    graded = result if isinstance(result, dict) else vars(result)
    is_enough = threshold is None or graded["score"] >= threshold
    return bool(graded.get("pass", graded.get("pass_")) and is_enough), str(graded.get("reason", ""))


@functools.lru_cache(maxsize=None)
def from_file(path: str, name: str) -> Callable[..., Any]:
    file = (Path(__file__).parent / path).resolve()
    sys.path.insert(0, str(file.parent))
    return runpy.run_path(str(file))[name]
`;
