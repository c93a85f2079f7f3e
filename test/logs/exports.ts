// One conversation of two turns that was rated badly, as each product exports it.

export const [FIRST, SECOND] = ['Where is my order 1042?', 'And when does it come?'];
export const [SHIPPED, SOON] = ['It has shipped.', 'In 3 days.'];
export const CALL = { name: 'find_order', args: { order: '1042' }, result: { status: 'shipped' } };

const toLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const at = (minute) => `2026-05-01T10:0${minute}:00Z`;
const asked = (content) => ({ role: 'user', content });
const said = (content) => ({ role: 'assistant', content });
const toolCall = { id: 'c1', function: { name: CALL.name, arguments: JSON.stringify(CALL.args) } };
const MESSAGES = [
  { role: 'system', content: 'Be brief.' },
  asked(FIRST),
  { role: 'assistant', content: null, tool_calls: [toolCall] },
  { role: 'tool', tool_call_id: 'c1', content: JSON.stringify(CALL.result) },
  said(SHIPPED),
  asked(SECOND),
  said(SOON),
];

const langfuseRow = (traceId, minute, more) => ({
  id: `o${minute}`,
  traceId,
  sessionId: 's',
  startTime: at(minute),
  ...more,
});
const langsmithRun = (trace_id, minute, more) => ({
  ...{ id: `r${minute}`, trace_id, start_time: at(minute), session_id: 'the-project' },
  ...{ extra: { metadata: { thread_id: 't' } }, ...more },
});
const phoenixSpan = (trace_id, minute, span_kind, attributes, parent_id = null) => ({
  ...{ name: CALL.name, context: { trace_id, span_id: `s${minute}` }, parent_id, span_kind, start_time: at(minute) },
  attributes: { 'session.id': 's', ...attributes },
});
const toParts = (messages) =>
  JSON.stringify(messages.map(({ role, content }) => ({ role, parts: [{ type: 'text', content }] })));
const toAttributes = (values) =>
  Object.entries(values).map(([key, value]) => ({ key, value: { stringValue: `${value}` } }));
const otlpLine = (traceId, minute, attributes, more) => ({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: [
            {
              traceId,
              spanId: `a${minute}`,
              startTimeUnixNano: `${minute}000000000`,
              attributes: toAttributes(attributes),
              ...more,
            },
          ],
        },
      ],
    },
  ],
});
const chat = (input, output) => ({
  'gen_ai.conversation.id': 's',
  'gen_ai.input.messages': toParts(input),
  'gen_ai.output.messages': toParts([said(output)]),
});
const part = (type, body, more) => ({
  part_type: 'comment',
  body: `<p>${body}</p>`,
  author: { type, name: type === 'user' ? 'Nadia Haddad' : 'Fin' },
  ...more,
});
const event = (type, text) => ({
  type: 'Messaging::ConversationMessage',
  author: { type, display_name: 'Nadia Haddad' },
  content: { text },
});
const message = (id, message_type, content, more) => ({
  id,
  conversation_id: 7,
  created_at: 1777000000 + id,
  message_type,
  content,
  ...more,
});
const contact = { sender: { type: 'contact', name: 'Nadia Haddad' } };

/** A name, the file, its text, and whether it records tool calls. */
export const EXPORTS = [
  ['OpenAI-style messages', 'log.jsonl', toLines([{ messages: MESSAGES, feedback: 'thumbs_down' }]), true],
  [
    'logged requests that repeat the conversation',
    'log.jsonl',
    toLines([
      {
        session_id: 's',
        request: { messages: MESSAGES.slice(0, 4) },
        response: { choices: [{ message: said(SHIPPED) }] },
      },
      {
        session_id: 's',
        request: { messages: MESSAGES.slice(0, 6) },
        response: { choices: [{ message: said(SOON) }] },
        rating: 0,
      },
    ]),
    true,
  ],
  [
    'Langfuse observations, newest first',
    'log.json',
    JSON.stringify(
      [
        langfuseRow('t2', 3, {
          type: 'SPAN',
          input: JSON.stringify({ question: SECOND }),
          output: JSON.stringify(SOON),
          'user-feedback': [0],
        }),
        langfuseRow('t1', 2, {
          type: 'TOOL',
          parentObservationId: 'o1',
          name: CALL.name,
          input: CALL.args,
          output: CALL.result,
        }),
        langfuseRow('t1', 1, {
          type: 'AGENT',
          input: JSON.stringify([asked(FIRST)]),
          output: SHIPPED,
          'user-feedback': null,
        }),
      ],
      null,
      2,
    ),
    true,
  ],
  [
    'Langfuse traces as CSV',
    'log.csv',
    `id,timestamp,sessionId,input,output,user-feedback\nt1,${at(1)},s,${FIRST},${SHIPPED},\nt2,${at(2)},s,${SECOND},${SOON},[0]\n`,
    false,
  ],
  [
    'LangSmith runs',
    'log.jsonl',
    toLines([
      langsmithRun('t1', 1, {
        run_type: 'chain',
        inputs: { messages: [['user', FIRST]] },
        outputs: {
          messages: [
            { type: 'human', content: FIRST },
            { type: 'ai', content: SHIPPED },
          ],
        },
      }),
      langsmithRun('t1', 2, {
        run_type: 'tool',
        parent_run_id: 'r1',
        name: CALL.name,
        inputs: CALL.args,
        outputs: { output: CALL.result },
      }),
      langsmithRun('t2', 3, {
        ...{ run_type: 'chain', inputs: { question: SECOND }, feedback_stats: { user_score: { n: 1, avg: 0 } } },
        outputs: { output: { lc: 1, id: ['langchain', 'AIMessage'], kwargs: { content: SOON } } },
      }),
    ]),
    true,
  ],
  [
    'OpenInference spans from Phoenix, with an annotation',
    'log.json',
    JSON.stringify({
      data: [
        phoenixSpan('t1', 1, 'AGENT', { 'input.value': FIRST, 'output.value': SHIPPED }),
        phoenixSpan(
          't1',
          2,
          'TOOL',
          {
            'tool.name': CALL.name,
            'input.value': JSON.stringify(CALL.args),
            'output.value': JSON.stringify(CALL.result),
          },
          's1',
        ),
        phoenixSpan('t2', 3, 'LLM', {
          ...{
            'llm.input_messages.0.message.role': 'user',
            'llm.input_messages.0.message.contents.0.message_content.text': SECOND,
          },
          ...{ 'llm.output_messages.0.message.role': 'assistant', 'llm.output_messages.0.message.content': SOON },
        }),
        { span_id: 's3', name: 'feedback', annotator_kind: 'HUMAN', result: { label: 'thumbs down' } },
      ],
      next_cursor: null,
    }),
    true,
  ],
  [
    'OTLP spans',
    'log.jsonl',
    toLines([
      otlpLine('aa', 1, chat([asked(FIRST)], SHIPPED)),
      otlpLine(
        'aa',
        2,
        {
          'gen_ai.tool.name': CALL.name,
          'gen_ai.tool.call.arguments': JSON.stringify(CALL.args),
          'gen_ai.tool.call.result': JSON.stringify(CALL.result),
        },
        { parentSpanId: 'a1' },
      ),
      otlpLine('bb', 3, chat([asked(FIRST), said(SHIPPED), asked(SECOND)], SOON), {
        events: [
          {
            attributes: toAttributes({ 'gen_ai.evaluation.name': 'user_feedback', 'gen_ai.evaluation.score.value': 0 }),
          },
        ],
      }),
    ]),
    true,
  ],
  [
    'Intercom',
    'log.json',
    JSON.stringify({
      ...{ type: 'conversation', id: '1', source: part('user', FIRST), conversation_rating: { rating: 1 } },
      conversation_parts: {
        conversation_parts: [
          part('bot', SHIPPED),
          part('admin', 'Watch this one', { part_type: 'note' }),
          part('user', SECOND),
          part('bot', SOON),
        ],
      },
    }),
    false,
  ],
  [
    'Zendesk',
    'log.jsonl',
    toLines([
      {
        id: 1,
        satisfaction_rating: { score: 'bad' },
        events: [event('user', FIRST), event('bot', SHIPPED), event('end-user', SECOND), event('bot', SOON)],
      },
    ]),
    false,
  ],
  [
    'Chatwoot',
    'log.json',
    JSON.stringify({
      payload: [
        message(1, 0, FIRST, contact),
        message(2, 1, SHIPPED),
        message(3, 2, 'Assigned to Support'),
        message(4, 1, 'Watch this one', { private: true }),
        message(5, 'incoming', SECOND, contact),
        message(6, 'outgoing', SOON),
        message(7, 3, 'Rate us', {
          content_type: 'input_csat',
          content_attributes: { submitted_values: { csat_survey_response: { rating: 2 } } },
        }),
      ],
    }),
    false,
  ],
  [
    'a sheet',
    'log.csv',
    `Conversation ID;Question;Answer;Rating\n1;${FIRST};${SHIPPED};5\n1;${SECOND};${SOON};2\n`,
    false,
  ],
];
