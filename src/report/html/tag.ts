import { escapeMarkup } from '../plain.js';

/** Markup that is safe as it is. Anything else that goes into a page is escaped. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type Content = Html | string | number | false | null | undefined | Content[];

function written(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(written).join('');
  return content || content === 0 ? escapeMarkup(String(content)) : '';
}

export function html(literals: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(literals.reduce((page, literal, index) => page + written(values[index - 1]) + literal));
}

export function anchor(label: Content, address: string | null | undefined): Html {
  const isWeb = address && /^https?:\/\//i.test(address);
  return isWeb ? html`<a href="${address}" rel="noreferrer">${label}</a>` : html`${label}`;
}

export const joined = (items: Content[], gap: string): Content => items.map((item, index) => [index > 0 && gap, item]);

export const entry = (label: Content, value: Content): Html => html`<dt>${label}</dt><dd>${value}</dd>`;
export const muted = (words: Content): Html => html`<span class="muted">${words}</span>`;
