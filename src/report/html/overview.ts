import { sumLatency } from '../../core/attempt.js';
import { describeAmount } from '../../core/credits.js';
import type { Run } from '../../core/run.js';
import { counted } from '../../text/words.js';
import { describeLatency, describeRest, nameCase } from '../case-facts.js';
import { countGrouped, groupByCause } from '../groups.js';
import { chooseTone, listFurtherReasons, renderHeadline } from '../headline.js';
import { listCasesAtFault } from '../labels.js';
import { listNextSteps, type Step } from '../next-steps.js';
import { listFacts, listNotes, type Mention, writeNote } from '../notes.js';
import { clip, describeTime } from '../plain.js';
import type { RenderOptions, Report } from '../report.js';
import { describeSpend } from '../spend.js';
import { abbreviate } from './columns.js';
import { sentence } from './direction.js';
import { anchor, type Content, entry, Html, html } from './tag.js';

const CAUSES_SHOWN = 3;
const LONGEST_FAILURE = 200;

function renderStep({ label, parts, command }: Step): Html {
  const words = parts.map((part) =>
    typeof part === 'string' ? part : 'code' in part ? html`<code>${part.code}</code>` : part.link,
  );
  return html`<p><b>${label}</b> ${words}${command && html`<code class="command">${command}</code>`}</p>`;
}

function linkCase({ id, result }: Mention): Html {
  // By way of bytes, because a lone surrogate makes `encodeURIComponent` throw.
  return html`<a href="#${encodeURIComponent(Buffer.from(id).toString())}"><bdi>${result ? nameCase(result) : id}</bdi></a>`;
}

/** The main causes of the verdict. They are repeated here because on a phone their rows are far below. */
function renderFailures(run: Run): Content {
  const failures = listCasesAtFault(run).filter(({ status }) => status === 'failed');
  const groups = groupByCause(failures, CAUSES_SHOWN);
  const more = countGrouped(groups.slice(CAUSES_SHOWN));
  const lines = groups.slice(0, CAUSES_SHOWN).map(({ result, alike, cause }) => {
    const shared = alike.length > 0 && html`<b>${alike.length + 1} cases ${cause}.</b> The first: `;
    return html`<p class="cause">${shared}${linkCase({ id: result.id, result })} ${sentence(clip(result.reason ?? '', LONGEST_FAILURE))}</p>`;
  });
  return [lines, more > 0 && html`<p class="muted">… ${describeRest(more)}, under Cases.</p>`];
}

/** The commonest errors, each with what came back. */
function renderErrors({ cases }: Run): Content {
  const errors = cases.filter(({ status }) => status === 'error');
  return groupByCause(errors, 2 * CAUSES_SHOWN)
    .sort((one, other) => other.alike.length - one.alike.length)
    .slice(0, CAUSES_SHOWN)
    .map(({ result, alike }) => {
      const others = alike.length > 0 && ` and ${counted(alike.length, 'more case')}`;
      return html`<p class="cause warn">${sentence(result.reason ?? '')} <small>In ${linkCase({ id: result.id, result })}${others}.</small></p>`;
    });
}

export function renderVerdict({ run, versions }: Report, renderOptions: RenderOptions): Html {
  const short = [...abbreviate([run, ...versions].map(({ version }) => version))].sort(
    ([a], [b]) => b.length - a.length,
  );
  const shorten = (text: string): string =>
    short.reduce((result, [name, label]) => result.replaceAll(name, label), text);
  const escaped = (text: string): string => html`${sentence(text)}`.markup;
  const name = (mention: Mention): string => linkCase(mention).markup;
  const notes = listNotes(run).map((note) => html`<li>${new Html(writeNote(note, escaped, name))}</li>`);
  const steps = listNextSteps(run, renderOptions).map(({ parts, ...step }) =>
    renderStep({ ...step, parts: parts.map((part) => (typeof part === 'string' ? shorten(part) : part)) }),
  );
  // The step that names the version to roll back to goes right under the headline.
  const rollback = run.rollback_to && run.verdict !== 'passed' && steps.shift();
  return html`<header class="card ${chooseTone(run)}"><p class="muted"><bdi>${run.agent}</bdi> · ${run.kind} <bdi>${run.version}</bdi></p>
<h1>${shorten(renderHeadline(run))}</h1>${rollback}<p><b>${shorten(run.score_line)}</b> · ${listFacts(run).join(' · ')}</p>
${listFurtherReasons(run).map((reason) => html`<p>${sentence(reason)}</p>`)}${renderFailures(run)}${renderErrors(run)}
${notes.length > 0 && html`<ul>${notes}</ul>`}${steps.length > 0 && html`<div class="steps">${steps}</div>`}</header>`;
}

function renderSlowest({ cases }: Run): Content {
  const timed = cases.map((result) => ({ result, ms: sumLatency(result.shown) ?? 0 }));
  const [slowest] = timed.sort((one, other) => other.ms - one.ms);
  if (!slowest?.ms) return false;
  const { result, ms } = slowest;
  return html`${describeLatency(ms)}, in ${linkCase({ id: result.id, result })}`;
}

export function renderRunFacts(run: Run): Html {
  const { balance, budget, unit } = run.credits;
  const source = [run.commit?.slice(0, 7), run.pull_request && `pull request ${run.pull_request}`, run.environment];
  const facts: Record<string, Content> = {
    Baseline: run.baseline ?? 'none yet',
    Source: source.filter(Boolean).join(' · '),
    Started: [anchor(`${describeTime(run.started_at)} UTC`, run.run_url), ` by ${run.actor}`],
    Spent: describeSpend(run.credits),
    Budget: budget !== null && describeAmount(budget, unit),
    Balance: balance !== null && `${describeAmount(balance, unit)} at the start`,
    Slowest: renderSlowest(run),
    Answers: run.answers_hidden ? 'hidden by hide_answers' : run.pruned && 'dropped by history prune',
  };
  const entries = Object.entries(facts).map(([name, value]) => value && entry(name, value));
  return html`<section class="card"><h2>This run</h2><dl>${entries}</dl></section>`;
}
