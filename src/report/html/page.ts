import { createHash } from 'node:crypto';
import { renderHeadline } from '../headline.js';
import type { RenderOptions, Report } from '../report.js';
import { renderGrid } from './grid.js';
import { renderRunFacts, renderVerdict } from './overview.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';
import { Html, html } from './tag.js';
import { renderTrends } from './trends.js';

const hashSource = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** One file that works offline. Its policy lets its own style and script run, and nothing load. */
export function renderHtml(report: Report, renderOptions: RenderOptions): string {
  const { run } = report;
  const own = `style-src ${hashSource(STYLE)}; script-src ${hashSource(SCRIPT)}`;
  const policy = new Html(`default-src 'none'; ${own}; base-uri 'none'; form-action 'none'`);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="agent-gate">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${run.agent} ${run.version} · ${renderHeadline(run)}</title>
<style>${new Html(STYLE)}</style></head>
<body><main>${renderVerdict(run, renderOptions)}
<div class="panels">${renderTrends(report)}${renderRunFacts(run)}</div>
${renderGrid(report, renderOptions)}</main>
<script type="module">${new Html(SCRIPT)}</script></body></html>
`.markup;
}
