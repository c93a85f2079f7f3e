const et=273,nt=[273],st={2273:((tt,L,h)=>{h.d(L,{describeStarter:()=>V,writeStarter:()=>J});var p=h(3024),c=h(6760),M=h(3636),w=h(1747),g=h(1681),_=h(206),k=h(3647);const K=`# Each case is a question for your agent and what must hold of the answer.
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
`;var I=h(8815),W=h(1061);const R="AGENT_BASIC_AUTH",U=/key|token|secret|pass|pwd|auth|sig|code|credential|jwt|session/i,Y=/^(?=.*\d)(?=.*[a-z]).{20,}$|^(sk|pk)[-_]/i;function C(t){const e=(0,W.t)(t),n=e.username!==""||e.password!=="",i=n?[`The URL's user name and password were not written down. Set ${R} to USER:PASSWORD in Base64.`]:[],o=e.search.replace(/([^?&=]+)=([^&]+)/g,(s,a,u)=>{if(!U.test(a)&&!Y.test(u))return s;const l=`AGENT_${a.toUpperCase().replace(/[^A-Z0-9]+/g,"_")}`;return i.push(
`The URL's "${a}" looks like a credential and was not written down. Set ${l} to it.`),`${a}=\${${l}}`});return{origin:e.origin,rest:(e.pathname==="/"?"":e.pathname)+o,hasLogin:n,notes:i}}const S={http:{url:"http://localhost:3000/chat",lines:["# The request is { input, messages, conversation_id } unless you shape it:",'# body: { message: "{{input}}", session: "{{conversation_id}}" }',"reply: # JSONPaths into the reply","  answer: $.answer","  # tools: $.tool_calls # turns on expected_tools and fo\
rbidden_tools","  # retrieved: $.sources[*].text # turns on the retrieval check"]},"openai-chat":{url:"http://localhost:8000/v1",takesModel:!0},"openai-responses":{url:"http://localhost:8000/v1",takesModel:!0},anthropic:{url:"http://localhost:8000",takesModel:!0},"ai-sdk":{url:"http://localhost:3000/api/chat"},"ag-ui":{url:"http://localhost:8000"},a2a:{url:"http://localhost:8000"},langgraph:{url:"http://localhost:2024",lines:["assistant_id: agent # the graph's name in langgraph.json"]}},G=new Map(
[["https://api.openai.com","OPENAI_API_KEY"],["https://api.anthropic.com","ANTHROPIC_API_KEY"],["https://openrouter.ai","OPENROUTER_API_KEY"]]),A=t=>(0,I.As)(t,{lineWidth:0,blockQuote:!1}).trimEnd();function D({url:t,protocol:e="http",model:n,name:i}){if(!Object.hasOwn(S,e))throw new w.o(`There is no protocol "${e}". Use one of: ${Object.keys(S).join(", ")}.`);const o=S[e];if(n!==void 0&&!o.takesModel)throw new w.o("--model goes with --protocol openai-chat, openai-responses or anthropic.");const{
origin:s,rest:a,hasLogin:u,notes:l}=C(t??o.url);t===void 0&&l.push(`No --url was given: change agent.url if your agent is not at ${o.url}.`),o.takesModel&&n===void 0&&l.push("No --model was given: change agent.model if your server reads it.");const d=G.get(s),f=`headers: { Authorization: "Bearer \${${d??"AGENT_KEY"}}" }`,m=o.takesModel?`api_key: \${${d??"AGENT_KEY"}}`:f,y=`headers: { Authorization: "Basic \${${R}}" }`,E=[`name: ${A(i??"agent")} # keys the history, the comment and the check run`,
`protocol: ${e}`,...d?[]:["# In CI, DEPLOYMENT_URL is the address of the new deployment. `run --url` sets it too."],`url: ${A((d?s:`\${DEPLOYMENT_URL:-${s}}`)+a)}`,...o.takesModel?[`model: ${A(n??"default")}`]:[],u?y:`${d?"":"# "}${m}`,...o.lines??[]];return{text:`${F}${E.map($=>`  ${$}
`).join("")}${H}`,notes:l}}const F=`# Settings for agent-gate. Keep secrets out of this file: \${NAME} reads the environment.
cases: agent-tests
max_cases: 20 # a guard on spend: a larger suite is refused until you raise this

agent:
`,H=`
# A judge rates rubrics, and answers that are right in other words. To add one, uncomment
# this, name a model, and pass its key in the workflow.
# judge:
#   protocol: openai-chat # or anthropic
#   model: MODEL
#   api_key: \${OPENAI_API_KEY}

# credits:
#   budget: 200 # the most one run may spend; an answer costs 1 and a rating 2

gate:
  fail_on: regression # or any (every failed case blocks), or never (report only)
`,x=t=>`${t}: \${{ secrets.${t} }}`;function B(t,e){const n=t==="agent-gate.yml"?[]:["with:",`  config: ${(0,I.As)(t,{lineWidth:0}).trimEnd()}`],i=e.length>0?["env:",...e.map(o=>`  ${x(o)}`)]:["# Pass each secret that the settings read:","# env:",`#   ${x("OPENAI_API_KEY")}`];return`name: agent-gate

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
${[...n,...i].map(o=>`        ${o}
`).join("")}`}const z=/^(\/|\*\*\/)?\.agent-gate(\/\*{0,2})?\s*$/m;async function J(t,e,n){const{text:i,notes:o}=D(n),{problems:s}=(0,k.s)({cwd:t,env:{},text:i});if(s.length>0)throw new w.o(s.map(({message:r})=>({message:r})));const a={wrote:[],kept:[],notes:[],next:[]},u=(r,q)=>{const P=(0,g.p)(r,t);try{const v=q(r);return a[v?"wrote":"kept"].push(P),v}catch(v){throw new w.o([{file:P,message:`Cannot be written: ${v.message}. Mend that and run init again.`}])}},l=(0,c.resolve)(t,(0,k.s)({file:e,
cwd:t,env:{}}).file),d=u(l,r=>O(r,i));d?a.notes.push(...o):(n.url??n.protocol??n.model??n.name)&&a.notes.push("The settings were there already, so the flags changed nothing. Edit the file instead.");const f=(0,k.s)({file:l,cwd:t,env:{}}),{folder:m,casePatterns:y=[]}=f,{paths:E}=await(0,M.p)({patterns:y,folder:m,cwd:t});a.kept.push(...E.map(r=>(0,g.p)(r,t))),E.length===0&&y.includes("agent-tests")&&u((0,c.join)(m,"agent-tests/cases.yml"),r=>O(r,K));const $=b(m)??t,N=Q(f),T=(0,c.join)($,".github/w\
orkflows/agent-gate.yml"),Z=u(T,r=>O(r,B((0,g.p)(l,$),N)));u((0,c.join)(m,".gitignore"),X);const j=e===void 0?"":` --config ${/^[\w./-]+$/.test(e)?e:JSON.stringify(e)}`;return a.next.push(...N.length>0?[`Set ${N.join(", ")} in your shell, and in the repository's secrets for CI.`]:[],...d&&f.settings?.agent.protocol==="http"?[`Match body and reply in ${f.file} to what your agent takes and returns.`]:[],`Add a question of your own: agent-gate add${j} --input "..." --must-contain "..."`,`Start your\
 agent and ask it: agent-gate run${j}`,Z?`Replace OWNER in ${(0,g.p)(T,t)}, then commit these files.`:`See that ${(0,g.p)(T,t)} has a step for ${(0,g.p)(l,$)}.`),a}function V({wrote:t,kept:e,notes:n,next:i}){return[[...t.map(s=>`Wrote ${s}`),...e.map(s=>`Kept ${s} as it was`)],n,["Next:",...i.map((s,a)=>`${a+1}. ${s}`)]].filter(s=>s.length>0).map(s=>s.map(_.wh).join(`
`)).join(`

`)}function Q({unset:t}){const e=t.flatMap(({problem:n})=>n.variable??[]);return[...new Set(e)].filter(n=>n!=="DEPLOYMENT_URL"&&!n.startsWith("GITHUB_"))}function b(t){return(0,p.existsSync)((0,c.join)(t,".git"))?t:(0,c.dirname)(t)===t?void 0:b((0,c.dirname)(t))}function O(t,e){return(0,p.existsSync)(t)?!1:((0,p.mkdirSync)((0,c.dirname)(t),{recursive:!0}),(0,p.writeFileSync)(t,e,{flag:"wx"}),!0)}function X(t){const e=(0,p.existsSync)(t)?(0,p.readFileSync)(t,"utf8").replace(/^\uFEFF/,""):"";if(z.
test(e))return!1;const n=e.includes(`\r
`)?`\r
`:`
`;return(0,p.appendFileSync)(t,`${e===""||e.endsWith(`
`)?"":n}.agent-gate/${n}`),!0}})};export{et as id,nt as ids,st as modules};
