import { SaxesParser } from 'saxes';

/** Every element in order, with its own text. Throws on anything that is not well-formed XML 1.0. */
export function parseXml(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ name, attributes, text: '' }));
  parser.on('text', (text) => {
    if (text.trim()) elements.at(-1).text += text;
  });
  parser.write(xml).close();
  return elements;
}
