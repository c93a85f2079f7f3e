import { createLetterFolder } from '../../text/letters.js';
import { renderHeadline } from '../headline.js';
import type { RenderOptions, Report } from '../report.js';
import { PAGE_SIZE, renderGrid } from './grid.js';
import { renderRunFacts, renderVerdict } from './overview.js';
import { writeShell } from './shell.js';
import { html } from './tag.js';
import { renderTags, renderTrends } from './trends.js';
import { createSearch } from './viewer/search.js';
import { startViewer } from './viewer/viewer.js';

/** A compiler may write an invisible character as it is, which a page should not hold. */
const SCRIPT = `(${startViewer})((${createSearch})((${createLetterFolder})()), ${PAGE_SIZE});`.replace(
  /[\u007f-\uffff]/g,
  (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
);

export const renderHtml = (report: Report, renderOptions: RenderOptions): string =>
  writeHtml(report, renderOptions).join('');

/** The page in pieces, since as one text it takes several times its size in memory. */
export function writeHtml(report: Report, renderOptions: RenderOptions): string[] {
  const { run } = report;
  const { grid, data } = renderGrid(report, renderOptions);
  const main = html`${renderVerdict(report, renderOptions)}
<div class="panels">${renderTrends(report)}<div class="stack">${renderRunFacts(run)}${renderTags(report)}</div></div>
${grid}`;
  return writeShell(`${run.agent} ${run.version} · ${renderHeadline(run)}`, main, { data, script: SCRIPT });
}
