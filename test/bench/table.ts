import { parseArgs } from 'node:util';

export const mean = (numbers) => numbers.reduce((sum, number) => sum + Number(number), 0) / numbers.length;
export const percent = (share) => (Number.isNaN(share) ? '' : `${(100 * share).toFixed(1)}%`);

export function printTable(head, rows) {
  for (const cells of [head, head.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log();
}

/** Flags that each take a text, with these defaults. */
export const readFlags = (defaults) =>
  parseArgs({
    allowPositionals: true,
    options: Object.fromEntries(
      Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]),
    ),
  });
