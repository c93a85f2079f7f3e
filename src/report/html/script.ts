import { createLetterFolder } from '../../text/letters.js';

/** Rows beyond these start hidden, so that a browser lays out a page of them however large the suite is. */
export const PAGE_SIZE = 200;

/** A compiler may write an invisible character as it is, which a page should not hold. */
const LETTER_FOLDER = String(createLetterFolder).replace(
  /[\u007f-\uffff]/g,
  (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
);

/**
 * Filters, pages and opens the rows, and keeps all that in the address: `#ID?show=failing&tag=x&search=y&on=v3`. The
 * only markup that it writes is what `Pack` put aside.
 */
export const SCRIPT = String.raw`
const [list, count, more, unfilter] = ['rows', 'count', 'more', 'unfilter'].map((id) => document.getElementById(id));
const form = document.querySelector('form');
const { show, tag, search } = form.elements;
const rows = [...list.children];
const headings = [...document.querySelectorAll('.columns .cells > *')];
const thisRun = headings.findIndex((heading) => 'now' in heading.dataset);
let limit = ${PAGE_SIZE};
// The row that the address names, and the column whose answer it shows.
let current;
let column = thisRun;

// The details that came packed, by row. Each enters the page when its row is first opened.
const packed = new Map();
const texts = [];
const expand = (row) => packed.get(row).replace(/<!--(\d+)-->/g, (_, number) => texts[number]);

async function unpack() {
  const waiting = rows.filter((row) => row.children.length === 1).values();
  const batches = [...document.querySelectorAll('script[type="application/gzip"]')].map(({ textContent }) => {
    const binary = atob(textContent);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream('gzip'))).json();
  });
  for (const batch of await Promise.all(batches)) {
    for (const text of batch.texts) texts.push(text);
    for (const detail of batch.details) packed.set(waiting.next().value, detail);
  }
}

function fill(row) {
  if (packed.has(row)) row.insertAdjacentHTML('beforeend', expand(row));
  packed.delete(row);
}

const foldLetters = (${LETTER_FOLDER})();
const fold = (text) => foldLetters(text).replace(/[*_~\x60]/g, '');
const folded = new Map();
const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ', '#39': "'", '#58': ':', '#91': '[' };

function readText(row) {
  if (!folded.has(row)) {
    const text = (row.innerHTML + (packed.has(row) ? expand(row) : ''))
      .replace(/<(button|dt)\b.*?<\/\1>|<\/?(ins|del)>|<span hidden(="")?>/g, '')
      .replace(/<[^>]*>/g, ' ')
      .replace(/&(#?\w+);/g, (_, name) => ENTITIES[name]);
    folded.set(row, fold(text));
  }
  return folded.get(row);
}

function findRows() {
  const words = fold(search.value).match(/\S+/g) ?? [];
  const searched = rows.filter((row) => words.every((word) => readText(row).includes(word)));
  const found = searched.filter(
    ({ dataset }) =>
      (show.value === 'all' || show.value in dataset) &&
      (tag.selectedIndex < 1 || dataset.tags?.split(' ').includes(String(tag.selectedIndex))),
  );
  return { found, filteredOut: words.length > 0 ? searched.length - found.length : 0 };
}

function showRows({ found, filteredOut } = findRows()) {
  const page = found.slice(0, limit);
  const shown = new Set([...page, current]);
  for (const row of rows) row.hidden = !shown.has(row);
  count.textContent =
    (found.length === 0 ? 'No case matches.' : 'Showing ' + page.length + ' of ' + found.length + '.') +
    (filteredOut > 0 ? ' The filter hides ' + filteredOut + (filteredOut === 1 ? ' match.' : ' matches.') : '');
  more.hidden = page.length === found.length;
  unfilter.hidden = filteredOut === 0;
  return found;
}

function openRow(row, wanted) {
  fill(row);
  current = row;
  column = row.querySelector('.panel[data-column="' + wanted + '"]') ? wanted : thisRun;
  row.open = true;
  for (const part of row.querySelectorAll('[data-column]')) {
    const isChosen = Number(part.dataset.column) === column;
    if (part.matches('button')) part.setAttribute('aria-pressed', isChosen);
    else part.hidden = !isChosen;
  }
}

function writeAddress(method) {
  const on = current && column !== thisRun ? headings[column].title : '';
  const state = { show: show.value === 'all' ? '' : show.value, tag: tag.value, search: search.value, on };
  const query = String(new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
  const hash = '#' + encodeURIComponent(current?.dataset.id ?? '') + (query && '?' + query);
  if (hash !== (location.hash || '#')) history[method](null, '', hash);
}

function readAddress() {
  const [, id, query] = /^#?([^?]*)\??(.*)/.exec(location.hash);
  const state = new URLSearchParams(query);
  form.reset();
  show.value = state.get('show') ?? 'all';
  tag.selectedIndex = Math.max(0, [...tag.options].findIndex(({ value }) => value === state.get('tag')));
  search.value = state.get('search') ?? '';
  // Read as a query is, since that never throws on a stray percent sign.
  const wanted = new URLSearchParams('id=' + id.replace(/[+&]/g, encodeURIComponent)).get('id');
  const row = rows.find(({ dataset }) => dataset.id === wanted);
  if (current && current !== row) current.open = false;
  current = undefined;
  if (row) openRow(row, headings.findIndex(({ title }) => title === state.get('on')));
  showRows();
  row?.scrollIntoView();
  row?.firstElementChild.focus({ preventScroll: true });
}

function applyFilters() {
  limit = ${PAGE_SIZE};
  const result = findRows();
  if (!result.found.includes(current)) current = undefined;
  showRows(result);
  writeAddress('replaceState');
}

function unfold(button) {
  const text = button.closest('.sides:has(.said)') ?? button.parentElement;
  const holder = button.parentElement;
  for (const each of text.querySelectorAll('.fold')) {
    each.nextElementSibling.hidden = false;
    each.remove();
  }
  holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}

function onRowClick(event) {
  const { target } = event;
  const [row, cell, tab] = ['details', '.cells i', '.tabs button'].map((selector) => target.closest(selector));
  if (target.matches('.fold')) return unfold(target);
  if (!tab && !target.closest('summary')) return;
  event.preventDefault();
  const wasCurrent = row === current;
  if (tab) openRow(row, Number(tab.dataset.column));
  else if (cell) openRow(row, [...cell.parentElement.children].indexOf(cell));
  else if (!row.open) openRow(row, thisRun);
  else {
    row.open = false;
    if (wasCurrent) current = undefined;
  }
  writeAddress(wasCurrent && row.open ? 'replaceState' : 'pushState');
}

form.addEventListener('submit', (event) => event.preventDefault());
await unpack();
for (const row of rows) if (row.open) fill(row);
// What was typed while the details were being unpacked counts.
if (location.hash) readAddress();
else applyFilters();

list.addEventListener('click', onRowClick);
// Firefox leaves a row where it is while any of it shows below the header.
list.addEventListener('keyup', ({ key, target }) => key === 'Tab' && target.scrollIntoView({ block: 'nearest' }));
form.addEventListener('input', applyFilters);
addEventListener('popstate', readAddress);
unfilter.addEventListener('click', () => {
  show.value = 'all';
  tag.value = '';
  applyFilters();
  search.focus();
});
more.addEventListener('click', () => {
  const first = limit;
  limit += ${PAGE_SIZE};
  showRows()[first].firstElementChild.focus();
});
`;
