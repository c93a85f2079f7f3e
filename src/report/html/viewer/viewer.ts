/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import type { RowData, Search } from './search.js';

/** One compressed part of the page. */
export interface Batch {
  rows: RowData[];
  /** The markup of the rows that have none in the page, and the long texts that it refers to by number. */
  details: string[];
  texts: string[];
}

/**
 * Filters, sorts, pages and opens the rows, and keeps all that in the address: `#ID?show=failing&tag=x&search=y&on=v3`.
 * The page runs this function's own source, so it may use nothing from outside itself.
 */
export async function startViewer(searchRows: Search, pageSize: number): Promise<void> {
  type Row = RowData & { element: HTMLDetailsElement; detail?: string };
  const find = <Found extends HTMLElement>(selector: string): Found => document.querySelector(selector) as Found;
  const [list, count, notice] = [find('#rows'), find('#count'), find('#notice')];
  const [more, unfilter, form] = [find('#more'), find('#unfilter'), find<HTMLFormElement>('form')];
  const [tag, sort] = [find<HTMLSelectElement>('[name=tag]'), find<HTMLSelectElement>('[name=sort]')];
  const [show, search] = [form.elements.namedItem('show') as RadioNodeList, find<HTMLInputElement>('[name=search]')];
  const headings = [...document.querySelectorAll<HTMLElement>('.columns .cells > *')];
  const thisRun = headings.findIndex((heading) => 'now' in heading.dataset);
  const filters: Record<string, (row: RowData) => boolean> = {
    changed: (row) => row.isChanged,
    failing: (row) => row.isFailing,
    flaky: (row) => row.flakiness > 0,
  };
  const getFilter = (name: string) => filters[name] ?? (() => true);
  form.addEventListener('submit', (event) => event.preventDefault());

  const batches = await Promise.all(
    Array.from(document.querySelectorAll('script[type="application/gzip"]'), ({ textContent }): Promise<Batch> => {
      const bytes = Uint8Array.from(atob(textContent ?? ''), (char) => char.charCodeAt(0));
      return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
    }),
  );
  const [texts, details] = [batches.flatMap((one) => one.texts), batches.flatMap((one) => one.details).values()];
  const elements = [...list.children] as HTMLDetailsElement[];
  const rows = batches
    .flatMap((one) => one.rows)
    .map((data, index): Row => {
      const element = elements[index] as HTMLDetailsElement;
      return { ...data, element, detail: element.children.length === 1 ? details.next().value : undefined };
    });
  // The row that the address names, and the column whose answer it shows.
  let current: Row | undefined;
  let [column, limit] = [thisRun, pageSize];

  /** A packed detail enters the page when its row is first opened. It was escaped when the page was written. */
  function fill(row: Row): void {
    const markup = row.detail?.replace(/<!--(\d+)-->/g, (_, number) => texts[Number(number)] ?? '');
    if (markup) row.element.insertAdjacentHTML('beforeend', markup);
    row.detail = undefined;
  }

  /** The rows to show, in order. Each count says what choosing that filter would leave. */
  function findRows(): { found: Row[]; hidden: number } {
    const scores = searchRows(search.value, rows);
    const matching = rows.filter((row) => scores.get(row));
    const hasTag = (name: string) => (row: Row) => name === '' || row.tags.includes(name);
    const shown = matching.filter(getFilter(show.value));
    const tagged = matching.filter(hasTag(tag.value));
    for (const input of show as unknown as HTMLInputElement[])
      (input.nextElementSibling as HTMLElement).textContent = `${tagged.filter(getFilter(input.value)).length}`;
    for (const option of [...tag.options].slice(1))
      option.textContent = `${option.value} (${shown.filter(hasTag(option.value)).length})`;
    const rank = (row: Row): number =>
      sort.value === 'flakiness' || sort.value === 'latency' ? row[sort.value] : (scores.get(row) ?? 0);
    const found = shown.filter(hasTag(tag.value)).sort((a, b) => rank(b) - rank(a));
    return { found, hidden: search.value.trim() === '' ? 0 : matching.length - found.length };
  }

  function showRows({ found, hidden } = findRows()): Row[] {
    const page = found.slice(0, limit);
    const shown = new Set([...page, ...(current ? [current] : [])]);
    for (const row of rows) row.element.hidden = !shown.has(row);
    const wanted = [...shown].map(({ element }) => element);
    // Moving a row takes the focus from it, so they are moved only where the order has changed.
    const visible = [...list.querySelectorAll(':scope > :not([hidden])')];
    if (wanted.some((element, index) => element !== visible[index])) list.prepend(...wanted);
    const hides = hidden > 0 ? ` The filter hides ${hidden} ${hidden === 1 ? 'match' : 'matches'}.` : '';
    count.textContent =
      (found.length === 0 ? 'No case matches.' : `Showing ${page.length} of ${found.length}.`) + hides;
    more.hidden = page.length === found.length;
    unfilter.hidden = hidden === 0;
    return found;
  }

  function openRow(row: Row, wanted: number): void {
    fill(row);
    current = row;
    column = row.element.querySelector(`.panel[data-column="${wanted}"]`) ? wanted : thisRun;
    row.element.open = true;
    for (const part of row.element.querySelectorAll<HTMLElement>('[data-column]')) {
      const isChosen = Number(part.dataset.column) === column;
      if (part.matches('button')) part.setAttribute('aria-pressed', `${isChosen}`);
      else part.hidden = !isChosen;
    }
  }

  function writeAddress(method: 'pushState' | 'replaceState'): void {
    const on = (current && column !== thisRun && headings[column]?.title) || '';
    const state = {
      show: show.value === 'all' ? '' : show.value,
      tag: tag.value,
      sort: sort.value,
      search: search.value,
      on,
    };
    const query = String(new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
    const hash = `#${encodeURIComponent(current?.id ?? '')}${query && `?${query}`}`;
    notice.hidden = true;
    if (hash !== (location.hash || '#')) history[method](null, '', hash);
  }

  function readAddress(): void {
    const [, id = '', query] = /^#?([^?]*)\??(.*)/.exec(location.hash) ?? [];
    const state = new URLSearchParams(query);
    form.reset();
    show.value = state.get('show') ?? 'all';
    for (const menu of [tag, sort]) {
      const chosen = [...menu.options].findIndex(({ value }) => value === state.get(menu.name));
      menu.selectedIndex = Math.max(0, chosen);
    }
    search.value = state.get('search') ?? '';
    // Read as a query is, since that never throws on a stray percent sign.
    const wanted = new URLSearchParams(`id=${id.replace(/[+&]/g, encodeURIComponent)}`).get('id');
    const row = rows.find((one) => one.id === wanted);
    if (current && current !== row) current.element.open = false;
    current = undefined;
    const version = headings.findIndex(({ title }) => title === state.get('on'));
    if (row) openRow(row, version);
    notice.hidden = !wanted || row !== undefined;
    notice.textContent = notice.hidden ? '' : `This report has no case with the id "${wanted}".`;
    showRows();
    (row?.element ?? (notice.hidden ? undefined : notice))?.scrollIntoView();
    row?.element.querySelector('summary')?.focus({ preventScroll: true });
  }

  function applyFilters(): void {
    limit = pageSize;
    const result = findRows();
    if (current && !result.found.includes(current)) current = undefined;
    showRows(result);
    writeAddress('replaceState');
  }

  function unfold(button: HTMLElement): void {
    const holder = button.parentElement as HTMLElement;
    for (const each of (button.closest('.sides:has(.said)') ?? holder).querySelectorAll('.fold')) {
      (each.nextElementSibling as HTMLElement).hidden = false;
      each.remove();
    }
    holder.tabIndex = -1;
    holder.focus({ preventScroll: true });
  }

  function onRowClick(event: Event): void {
    const target = event.target as HTMLElement;
    const row = rows.find(({ element }) => element.contains(target));
    const [cell, tab] = [target.closest('.cells i'), target.closest<HTMLElement>('.tabs button')];
    if (target.matches('.fold')) unfold(target);
    if (!row || !(tab ?? target.closest('#rows > * > summary'))) return;
    event.preventDefault();
    const wasCurrent = row === current;
    if (tab) openRow(row, Number(tab.dataset.column));
    else if (cell) openRow(row, [...(cell.parentElement?.children ?? [])].indexOf(cell));
    else if (!row.element.open) openRow(row, thisRun);
    else {
      row.element.open = false;
      if (wasCurrent) current = undefined;
    }
    writeAddress(wasCurrent && row.element.open ? 'replaceState' : 'pushState');
  }

  for (const row of rows) if (row.element.open) fill(row);
  // What was typed while the data was being unpacked counts.
  if (location.hash) readAddress();
  else applyFilters();

  list.addEventListener('click', onRowClick);
  // Firefox leaves a row where it is while any of it shows below the header.
  list.addEventListener(
    'keyup',
    ({ key, target }) => key === 'Tab' && (target as HTMLElement).scrollIntoView({ block: 'nearest' }),
  );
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
    limit += pageSize;
    showRows()[first]?.element.querySelector('summary')?.focus();
  });
}
