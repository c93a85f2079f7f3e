import { createHash } from 'node:crypto';
import { headlineOf } from './headline.js';
import { chart } from './html/chart.js';
import { grid } from './html/grid.js';
import { runCard, verdictCard } from './html/overview.js';
import { SCRIPT } from './html/script.js';
import { STYLE } from './html/style.js';
import { Html, html } from './html/tag.js';
import type { Report, Venue } from './report.js';

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** One file that works offline. Its policy lets its own style and script run, and nothing load. */
export function renderHtml(report: Report, venue: Venue): string {
  const { run } = report;
  const own = `style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}`;
  const policy = new Html(`default-src 'none'; ${own}; base-uri 'none'; form-action 'none'`);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${run.agent} ${run.version} · ${headlineOf(run)}</title>
<style>${new Html(STYLE)}</style></head>
<body><main>${verdictCard(run, venue)}
<div class="panels">${chart(report)}${runCard(run)}</div>
${grid(report, venue)}</main>
<script type="module">${new Html(SCRIPT)}</script></body></html>
`.markup;
}
