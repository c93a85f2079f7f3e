const q=192,tt=[192],et={9192:((Z,M,i)=>{i.d(M,{writeStarter:()=>B});var p=i(3024),c=i(6760),L=i(6591),S=i(878),y=i(338),g=i(6460),I=i(8905),_=i(5441);const k={http:{url:"http://localhost:3000/chat",lines:["# The request is { input, messages, conversation_id } unless you shape it:",'# body: { message: "{{input}}", session: "{{conversation_id}}" }',"reply: # JSONPaths into the reply","  answer: $.answer","  # tools: $.tool_calls # turns on expected_tools and forbidden_tools","  # retrieved: $.sou\
rces[*].text # turns on the retrieval check"]},"openai-chat":{url:"http://localhost:8000/v1",takesModel:!0},"openai-responses":{url:"http://localhost:8000/v1",takesModel:!0},anthropic:{url:"http://localhost:8000",takesModel:!0},"ai-sdk":{url:"http://localhost:3000/api/chat"},"ag-ui":{url:"http://localhost:8000"},a2a:{url:"http://localhost:8000"},langgraph:{url:"http://localhost:2024",lines:["assistant_id: agent # the graph's name in langgraph.json"]}},K=new Map([["https://api.openai.com","OPENAI\
_API_KEY"],["https://api.anthropic.com","ANTHROPIC_API_KEY"],["https://openrouter.ai","OPENROUTER_API_KEY"]]),A=t=>(0,I.As)(t,{lineWidth:0,blockQuote:!1}).trimEnd();function U({url:t,protocol:e="http",model:n,name:l}){if(!Object.hasOwn(k,e))throw new y.o9(`There is no protocol "${e}". Use one of: ${Object.keys(k).join(", ")}.`);const s=k[e];if(n!==void 0&&!s.takesModel)throw new y.o9("--model goes with --protocol openai-chat, openai-responses or anthropic.");const{origin:h,rest:o,hasLogin:u,notes:r}=D(
t??s.url);t===void 0&&r.push(`No --url was given: change agent.url if your agent is not at ${s.url}.`),s.takesModel&&n===void 0&&r.push("No --model was given: change agent.model if your server reads it.");const d=K.get(h),f=`headers: { Authorization: "Bearer \${${d??"AGENT_KEY"}}" }`,m=s.takesModel?`api_key: \${${d??"AGENT_KEY"}}`:f,$=`headers: { Authorization: "Basic \${${R}}" }`,E=[`name: ${A(l??"agent")} # keys the history, the comment and the check run`,`protocol: ${e}`,...d?[]:["# In CI, DE\
PLOYMENT_URL is the address of the new deployment. `run --url` sets it too."],`url: ${A((d?h:`\${DEPLOYMENT_URL:-${h}}`)+o)}`,...s.takesModel?[`model: ${A(n??"default")}`]:[],u?$:`${d?"":"# "}${m}`,...s.lines??[]];return{text:`${W}${E.map(w=>`  ${w}
`).join("")}${Y}`,notes:r}}const W=`# Settings for agent-gate. Keep secrets out of this file: \${NAME} reads the environment.
cases: agent-tests
max_cases: 20 # a guard on spend: a larger suite is refused until you raise this

agent:
`,Y=`
# A judge rates rubrics, and answers that are right in other words. To add one, uncomment
# this, name a model, and pass its key in the workflow.
# judge:
#   protocol: openai-chat # or anthropic
#   model: MODEL
#   api_key: \${OPENAI_API_KEY}

# credits:
#   budget: 200 # the most one run may spend; an answer costs 1 and a judge call 2

gate:
  fail_on: regression # or any (every failed case blocks), or never (report only)
`,R="AGENT_BASIC_AUTH",C=/key|token|secret|pass|pwd|auth|sig|code|credential|jwt|session/i,G=/^(?=.*\d)(?=.*[a-z]).{20,}$|^(sk|pk)[-_]/i;function D(t){const e=(0,_.bM)(t),n=e.username!==""||e.password!=="",l=n?[`The URL's user name and password were not written down. Set ${R} to USER:PASSWORD in Base64.`]:[],s=e.search.replace(/([^?&=]+)=([^&]+)/g,(h,o,u)=>{if(!C.test(o)&&!G.test(u))return h;const r=`AGENT_${o.toUpperCase().replace(/[^A-Z0-9]+/g,"_")}`;return l.push(`The URL's "${o}" looks like \
a credential and was not written down. Set ${r} to it.`),`${o}=\${${r}}`});return{origin:e.origin,rest:(e.pathname==="/"?"":e.pathname)+s,hasLogin:n,notes:l}}const x=t=>`${t}: \${{ secrets.${t} }}`;function F(t,e){const n=t==="agent-gate.yml"?[]:["with:",`  config: ${(0,I.As)(t,{lineWidth:0}).trimEnd()}`],l=e.length>0?["env:",...e.map(s=>`  ${x(s)}`)]:["# Pass each secret that the settings read:","# env:",`#   ${x("OPENAI_API_KEY")}`];return`name: agent-gate

on: deployment_status

permissions:
  contents: write # the history, kept on the ref refs/agent-gate/history
  checks: write # the check run
  pull-requests: write # the comment

jobs:
  gate:
    if: github.event.deployment_status.state == 'success'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: \${{ github.event.deployment.sha }} # the cases as they were deployed
          fetch-depth: 0 # lets the audit log name who changed a case
      # Replace OWNER with the account that holds your copy of agent-gate.
      - uses: OWNER/agent-gate@main
${[...n,...l].map(s=>`        ${s}
`).join("")}`}const H=/^(\/|\*\*\/)?\.agent-gate(\/\*{0,2})?\s*$/m;async function B(t,e,n){const{text:l,notes:s}=U(n),{problems:h}=(0,S.s)({cwd:t,env:{},text:l});if(h.length>0)throw new y.o9(h.map(({message:a})=>({message:a})));const o={wrote:[],kept:[],notes:[],next:[]},u=(a,X)=>{const j=(0,g.pS)(a,t);try{const v=X(a);return o[v?"wrote":"kept"].push(j),v}catch(v){throw new y.o9([{file:j,message:`Cannot be written: ${v.message}. Mend that and run init again.`}])}},r=(0,c.resolve)(t,(0,S.s)({file:e,
cwd:t,env:{}}).file),d=u(r,a=>O(a,l));d?o.notes.push(...s):(n.url??n.protocol??n.model??n.name)&&o.notes.push("The settings were there already, so the flags changed nothing. Edit the file instead.");const f=(0,S.s)({file:r,cwd:t,env:{}}),{folder:m,casePatterns:$=[]}=f,{paths:E}=await(0,L.p)({patterns:$,folder:m,cwd:t});o.kept.push(...E.map(a=>(0,g.pS)(a,t))),E.length===0&&$.includes("agent-tests")&&u((0,c.join)(m,"agent-tests/cases.yml"),a=>O(a,V));const w=P(m)??t,T=z(f),N=(0,c.join)(w,".github/\
workflows/agent-gate.yml"),Q=u(N,a=>O(a,F((0,g.pS)(r,w),T)));u((0,c.join)(m,".gitignore"),J);const b=e===void 0?"":` --config ${/^[\w./-]+$/.test(e)?e:JSON.stringify(e)}`;return o.next.push(...T.length>0?[`Set ${T.join(", ")} in your shell, and in the repository's secrets for CI.`]:[],...d&&f.settings?.agent.protocol==="http"?[`Match body and reply in ${f.file} to what your agent takes and returns.`]:[],`Add a question of your own: agent-gate add${b} --input "..." --must-contain "..."`,`Start yo\
ur agent and ask it: agent-gate run${b}`,Q?`Replace OWNER in ${(0,g.pS)(N,t)}, then commit these files.`:`See that ${(0,g.pS)(N,t)} has a step for ${(0,g.pS)(r,w)}.`),o}function z({unset:t}){const e=t.flatMap(({problem:n})=>n.variable??[]);return[...new Set(e)].filter(n=>n!=="DEPLOYMENT_URL"&&!n.startsWith("GITHUB_"))}function P(t){return(0,p.existsSync)((0,c.join)(t,".git"))?t:(0,c.dirname)(t)===t?void 0:P((0,c.dirname)(t))}function O(t,e){return(0,p.existsSync)(t)?!1:((0,p.mkdirSync)((0,c.dirname)(
t),{recursive:!0}),(0,p.writeFileSync)(t,e,{flag:"wx"}),!0)}function J(t){const e=(0,p.existsSync)(t)?(0,p.readFileSync)(t,"utf8").replace(/^\uFEFF/,""):"";if(H.test(e))return!1;const n=e.includes(`\r
`)?`\r
`:`
`;return(0,p.appendFileSync)(t,`${e===""||e.endsWith(`
`)?"":n}.agent-gate/${n}`),!0}const V=`# Each case is a question for your agent and what must hold of the answer.
# Write more here, or run: agent-gate add --input "..." --must-contain "..."
#
# - id: return-window
#   input: How long do I have to return an order?
#   must_contain: 14 days
#   must_not_contain: guarantee
#   rubric: Offers to start a return. # needs a judge in the settings
#
# - id: start-a-return
#   turns:
#     - I want to send something back.
#     - It is order 1042.
#   expected_tools: [start_return] # needs an agent that reports its tool calls

- id: answers-a-greeting
  input: Hello! What can you help me with?
  must_not_contain: # an empty answer fails this too
    - "[object Object]"
    - Traceback (most recent call last)
`})};export{q as id,tt as ids,et as modules};
