/** Rows beyond these start hidden, so that a browser lays out a page of them however large the suite is. */
export const PAGE_SIZE = 200;

/** Filters, pages and opens the rows. It writes no markup, and the report reads well without it. */
export const SCRIPT = `
const [form, list, count, more] = ['filters', 'rows', 'count', 'more'].map((id) => document.getElementById(id));
const rows = [...list.children];
let limit = ${PAGE_SIZE};

function matching() {
  const show = form.elements.show.value;
  const words = form.elements.words.value.trim().toLowerCase();
  const isShown = (row) => show === 'all' || show in row.dataset;
  return rows.filter((row) => isShown(row) && (!words || row.textContent.toLowerCase().includes(words)));
}

function update() {
  const found = matching();
  const shown = new Set(found.slice(0, limit));
  for (const row of rows) row.toggleAttribute('hidden', !shown.has(row));
  count.textContent = found.length === 0 ? 'No case matches.' : 'Showing ' + shown.size + ' of ' + found.length;
  more.hidden = shown.size === found.length;
  return found;
}

function reveal(hash) {
  const row = document.getElementById(hash.slice(1));
  if (row?.parentNode !== list) return;
  row.hidden = false;
  row.open = true;
  row.scrollIntoView();
  row.firstElementChild.focus();
}

form.addEventListener('submit', (event) => event.preventDefault());
form.addEventListener('input', () => {
  limit = ${PAGE_SIZE};
  update();
});
more.addEventListener('click', () => {
  const first = limit;
  limit += ${PAGE_SIZE};
  update()[first].firstElementChild.focus();
});
for (const link of document.querySelectorAll('a[href^="#"]')) link.addEventListener('click', () => reveal(link.hash));
addEventListener('hashchange', () => reveal(location.hash));
update();
reveal(location.hash);
`;
