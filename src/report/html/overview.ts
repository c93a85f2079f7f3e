import { sumLatency } from '../../core/attempt.js';
import { describeAmount } from '../../core/credits.js';
import type { Run } from '../../core/run.js';
import { counted } from '../../text/words.js';
import { andMore, describeLatency } from '../case-facts.js';
import { groupByCause } from '../groups.js';
import { chooseTone, furtherReasons, renderHeadline } from '../headline.js';
import { listCasesAtFault } from '../labels.js';
import { nextSteps, type Step } from '../next-steps.js';
import { listFacts, listNotes, type Mention, writeNote } from '../notes.js';
import { clip, describeTime } from '../plain.js';
import type { RenderOptions } from '../report.js';
import { describeSpend } from '../spend.js';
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

function linkCase({ id }: Mention): Html {
  // By way of bytes, because a lone surrogate makes `encodeURIComponent` throw.
  return html`<a href="#${encodeURIComponent(Buffer.from(id).toString())}"><bdi>${id}</bdi></a>`;
}

/** The weightiest failures behind the verdict, since on a phone their rows are screens away. */
function renderFailures(run: Run): Content {
  const failures = listCasesAtFault(run).filter(({ status }) => status === 'failed');
  const more = failures.length - CAUSES_SHOWN;
  const lines = failures
    .slice(0, CAUSES_SHOWN)
    .map(
      (result) =>
        html`<p class="cause">${linkCase(result)} ${sentence(clip(result.reason ?? '', LONGEST_FAILURE))}</p>`,
    );
  return [lines, more > 0 && html`<p class="muted">… ${andMore(more)}, under Cases.</p>`];
}

/** The commonest errors, each with what came back. */
function renderCauses({ cases }: Run): Content {
  const groups = groupByCause(
    cases.filter(({ status }) => status === 'error'),
    6,
  );
  return groups
    .sort((one, other) => other.alike.length - one.alike.length)
    .slice(0, CAUSES_SHOWN)
    .map(({ result, alike }) => {
      const others = alike.length > 0 && ` and ${counted(alike.length, 'more case')}`;
      return html`<p class="cause warn">${sentence(result.reason ?? '')} <small>In ${linkCase(result)}${others}.</small></p>`;
    });
}

export function renderVerdict(run: Run, renderOptions: RenderOptions): Html {
  const escaped = (text: string): string => html`${sentence(text)}`.markup;
  const name = (mention: Mention): string => linkCase(mention).markup;
  const notes = listNotes(run).map((note) => html`<li>${new Html(writeNote(note, escaped, name))}</li>`);
  const steps = nextSteps(run, renderOptions).map(renderStep);
  return html`<header class="card ${chooseTone(run)}"><p class="muted"><bdi>${run.agent}</bdi> · ${run.kind} <bdi>${run.version}</bdi></p>
<h1>${renderHeadline(run)}</h1><p><b>${run.score_line}</b> · ${listFacts(run).join(' · ')}</p>
${furtherReasons(run).map((reason) => html`<p>${sentence(reason)}</p>`)}${renderFailures(run)}${renderCauses(run)}
${notes.length > 0 && html`<ul>${notes}</ul>`}${steps.length > 0 && html`<div class="steps">${steps}</div>`}</header>`;
}

function renderSlowest({ cases }: Run): Content {
  const timed = cases.map((result) => ({ result, ms: sumLatency(result.shown) ?? 0 }));
  const [slowest] = timed.sort((one, other) => other.ms - one.ms);
  return slowest && slowest.ms > 0 && html`${describeLatency(slowest.ms)}, in ${linkCase(slowest.result)}`;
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
