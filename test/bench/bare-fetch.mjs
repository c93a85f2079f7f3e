// The least that a gate could do: ask each case with fetch, eight at a time, and look for a phrase.
import { readFileSync } from 'node:fs';

const [url, file] = process.argv.slice(2);
const queue = JSON.parse(readFileSync(file, 'utf8')).values();

async function lane() {
  for (const { input, must_contain } of queue) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify({ input }) });
    if (!(await response.json()).answer.includes(must_contain)) process.exitCode = 1;
  }
}

await Promise.all(Array.from({ length: 8 }, lane));
