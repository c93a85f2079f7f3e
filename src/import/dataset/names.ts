import { toName } from './columns.js';

/** A way in which teams and their tools name a column, and the key of a case that it stands for. */
export interface UsualName {
  pattern: RegExp;
  key: string;
  /** How its value is read, where the key alone does not say. */
  style?: Style;
  /** It has this meaning only in a file with no surer column of right answers, or inside a wrapper of expected values. */
  isLastResort?: true;
}

export type Style = 'keywords' | 'any' | 'ideal' | 'parts' | 'outcome' | 'facts' | 'refusal' | 'answerable' | 'ordered';

export const named = (key: string, names: string, more: Partial<UsualName> = {}): UsualName => ({
  key,
  pattern: new RegExp(`^(${names})$`, 'u'),
  ...more,
});

const QUESTIONS_ABROAD = 'pregunta|pergunta|frage|domanda|vraag|soru|pytanie|вопрос|问题|問題|質問|질문|(ال)?سؤال';
const ANSWERS_ABROAD =
  'respuesta|resposta|antwort|r[ée]ponse|risposta|antwoord|cevap|odpowiedź|ответ|答案|回答|답변|정답|(ال)?(جواب|[إا]جابة)';
const ANSWER = '(answer|output|response|reply|result|text)s?';
const PHRASES = '(key_?words?|phrases?|terms|words|(sub)?strings?)';
const CONTAIN = '(contain|include|mention|say)s?';
const REPLY = '(answer|reply|response|output)';
/** What comes before a verb, as in `must_`, `reply_` and `answer_should_`. */
const EXPECTATION = `(must|should|expect(ed)?(_${REPLY})?|${REPLY}(_must|_should)?)_`;
const TOOLS = '(tools?|tool_(calls?|names?|use))';

/** Where a case takes one value, the first of these that a record has gives it. */
export const USUAL_NAMES: UsualName[] = [
  named('id', 'name'),
  named('id', '((test_)?case_|test_|question_|eval_|q)?id'),

  named('input', 'input|user_input'),
  named('input', 'questions?'),
  named(
    'input',
    '((user|customer|test|sample)_)?(question|query|queries|prompt|message|request|utterance|inquiry)(_text)?',
  ),
  named('input', `(customer|test)_input|input_text|user_says|q|${QUESTIONS_ABROAD}`),
  named('input', 'messages'),
  named('turns', 'turns|conversation'),
  named('input', 'instruction|task|ticket|body|text|user'),
  named('prior_messages', '((chat|conversation|message)_)?history|(prior|previous)_messages'),

  named('expected_output', 'ideal', { style: 'ideal' }),
  named(
    'expected_output',
    `expected(_final)?(_${ANSWER})?|(${ANSWERS_ABROAD})_(esperada|attendue|attesa)|(标准|参考)答案`,
  ),
  named('expected_output', `ground_?truths?(_${ANSWER})?`, { style: 'parts' }),
  named(
    'expected_output',
    `(reference|ref|gold|golden|gt|correct|right|ideal|true|target|desired)_${ANSWER}|gold(en)?`,
  ),
  named('expected_output', 'reference', { style: 'parts' }),
  named('expected_output', `(final_)?(answers?|response|reply|output)(_text)?|a|target|${ANSWERS_ABROAD}`, {
    isLastResort: true,
  }),

  named('must_contain', `${EXPECTATION}${CONTAIN}(_all)?|contains|mentions|expect_text`),
  named('must_contain', `(${EXPECTATION})?${CONTAIN}_any|(expect(ed)?_)?(${PHRASES}_any|any_(of_)?${PHRASES})`, {
    style: 'any',
  }),
  named('must_contain', `(expect(ed)?|required|answer)_(answer_)?${PHRASES}`, { style: 'keywords' }),
  named('must_contain', 'key_?words?', { style: 'keywords', isLastResort: true }),
  named('must_not_contain', `(${EXPECTATION})?(not_${CONTAIN}(_any)?|excludes?)|forbid`),
  named('must_not_contain', `(forbid|forbidden|banned|prohibited)_${PHRASES}`, { style: 'keywords' }),
  named('must_match', `(must|should|${REPLY})_match(es)?|(${EXPECTATION})?regex(es)?`),
  named('must_not_match', `(${EXPECTATION})?not_(match(es)?|regex(es)?)|forbidden_(regex(es)?|patterns?)`),
  named(
    'rubric',
    'rubrics?|((eval|evaluation|grading|success|acceptance|pass)_)?criteria|expected_behaviou?r|guidelines',
  ),
  named('rubric', 'expected_outcome', { style: 'outcome' }),
  named('rubric', '(expected|key|required)_(facts|points)', { style: 'facts' }),
  named('rubric', 'facts', { style: 'facts', isLastResort: true }),
  named('rubric', '(should|must|expect(ed)?)_(refuse|refusal|abstain|decline|defer|unanswerable)', {
    style: 'refusal',
  }),
  named('rubric', '(is_)?answerable|should_answer', { style: 'answerable' }),
  named('retrieval', '(expected_)?(context|chunk|retrieval)_keywords', { style: 'keywords' }),
  named('context', 'context|(reference|ground_truth|gold|expected)_contexts?'),
  named('expected_tools', `(expect(ed)?|required)_${TOOLS}|(must|should)_call`),
  named('expected_tools', `expect(ed)?_(${TOOLS}_any|any_tools?)`, { style: 'any' }),
  named('forbidden_tools', `(forbid|forbidden|banned)_${TOOLS}|(must|should)_not_call`),
  named('expected_tools', 'reference_tool_calls|expected_trajectory', { style: 'ordered' }),
  named('agent_role', 'chatbot_role'),
  named('tags', 'tags'),
  named('attachments', 'attachments?|(image|audio|attachment)_(paths?|files?)'),
];

/** Inside a wrapper of expected values, these need no `expected_` before them. */
export const WHEN_EXPECTED: Record<string, string> = {
  tools: 'expected_tools',
  tool_calls: 'expected_tools',
  refusal: 'expected_refusal',
  tools_called: 'expected_tools',
  tools_not_called: 'forbidden_tools',
  answered: 'answerable',
  trajectory: 'expected_trajectory',
  messages: 'expected_output',
  result: 'expected_output',
  text: 'expected_output',
  content: 'expected_output',
};

export const FILLED_BY_RUN =
  /^((actual|generated|predicted)_(output|answer|response)|retrieval_context|(retrieved_)?contexts|retrieved_context_ids|tools_called|token_cost|completion_time|multi_responses)$/;

/** What a platform adds to each item of an export. */
export const BOOKKEEPING =
  /^((dataset|project|span|root_span|xact|source_(run|trace|observation))_id|dataset_?name|(created|updated|modified)(_at)?|pagination_key|is_root|span_parents)$/;

/** A header that can only be the questions'. `text` or `q` may as well be a cell. */
export function isQuestionColumn(header: string): boolean {
  const name = toName(header).replace(/^inputs?_(?=question|query)/, '');
  return !/^(instruction|task|ticket|body|text|user|q)$/.test(name) && isQuestionName(name);
}

export const isQuestionName = (name: string): boolean =>
  USUAL_NAMES.some(({ key, pattern }) => key === 'input' && pattern.test(name));
