const Tt=978,_t=[978],At={18597:(function(St,Q,p){p.d(Q,{writeStarter:()=>yt});var d=p(73024),l=p(76760),N=p(38815),X=p(93803),k=p(43943),x=p(18989),f=p(74296),m=p(71670);const Z=[{setup:["- uses: actions/setup-python@v6","  with:","    python-version: '3.12'"],installs:{"uv.lock":'pip install uv && uv sync && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"',"requirements.txt":"pip install -r requirements.txt","pyproject.toml":"pip install ."}},{setup:["- uses: actions/setup-node@v5","  with:","    node-versi\
on: 24","    package-manager-cache: false"],installs:{"pnpm-lock.yaml":"corepack enable && pnpm install","yarn.lock":"corepack enable && yarn install","package-lock.json":"npm ci","package.json":"npm install"}}];function tt(t,n){const e=Z.flatMap(({setup:s,installs:o})=>{const[a]=[t,n].flatMap(r=>Object.entries(o).filter(([i])=>(0,d.existsSync)((0,l.join)(r,i))).map(([,i])=>({run:i,"working-directory":r===n?void 0:(0,m.pS)(r,n)})));return a?[...s,...(0,N.As)([a],{lineWidth:0}).trimEnd().split(`
`)]:[]});return e.length>0?e:["# Install what your agent needs here, as with: - run: npm ci"]}var et=p(27726);const v={http:{url:"http://localhost:3000/chat",lines:["# The request is { input, messages, conversation_id } unless you shape it:",'# body: { message: "{{input}}", session: "{{conversation_id}}" }',"reply: # JSONPaths into the reply","  answer: $.answer","  # tools: $.tool_calls # turns on expected_tools and forbidden_tools","  # retrieved: $.sources[*].text # turns on the retrieval che\
ck"]},"openai-chat":{url:"http://localhost:8000/v1",takesModel:!0},"openai-responses":{url:"http://localhost:8000/v1",takesModel:!0},anthropic:{url:"http://localhost:8000",takesModel:!0},"ai-sdk":{url:"http://localhost:3000/api/chat"},"ag-ui":{url:"http://localhost:8000"},a2a:{url:"http://localhost:8000"},langgraph:{url:"http://localhost:2024",lines:["assistant_id: agent # the graph's name in langgraph.json"]},adk:{url:"http://localhost:8000"},mastra:{url:"http://localhost:4111/api/agents/AGENT_\
ID"}},nt=new Map([["https://api.openai.com","OPENAI_API_KEY"],["https://api.anthropic.com","ANTHROPIC_API_KEY"],["https://openrouter.ai","OPENROUTER_API_KEY"]]),E=t=>t.includes(`
`)?JSON.stringify(t):(0,N.As)(t,{lineWidth:0,blockQuote:!1}).trimEnd(),G=t=>E(t.replaceAll("${",()=>"$${")),st=/(?:(?:--port|\s-p|\bPORT)[= ]+|(?:localhost|\d|\s):)(\d{2,5})\b/;function ot(t){const{name:n="agent",run:e}=t,{lines:s,notes:o}=e===void 0?rt(t):at(e,t),a=[`name: ${E(n)} # keys the history, the comment and the check run`,...s];return{text:`${it}${a.map(r=>`  ${r}
`).join("")}${lt}`,notes:o}}function at(t,{url:n,start:e,model:s,protocol:o="http"}){if((n??e??s)!==void 0||o!=="http")throw new f.o9("--run needs no server, so leave out --url, --start, --protocol and --model.");return{lines:["# It returns the answer as text, or an object. The path is from the folder of this file.",`run: ${G(t)}`,...v.http.lines??[]],notes:[]}}function rt({url:t,protocol:n="http",model:e,start:s}){if(!Object.hasOwn(v,n))throw new f.o9(`There is no protocol "${n}". Use one of: ${Object.
keys(v).join(", ")}.`);const o=v[n];if(e!==void 0&&!o.takesModel)throw new f.o9("--model goes with --protocol openai-chat, openai-responses or anthropic.");const a=s?.match(st)?.[1],r=a?o.url.replace(/:\d+/,`:${a}`):o.url,{origin:i,rest:g,hasLogin:u,notes:h}=ht(t??r);t===void 0&&h.push(`No --url was given: change agent.url if your agent is not at ${r}.`),o.takesModel&&e===void 0&&h.push("No --model was given: change agent.model if your server reads it.");const $=nt.get(i),P=`headers: { Authoriza\
tion: "Bearer \${${$??"AGENT_KEY"}}" }`,b=o.takesModel?`api_key: \${${$??"AGENT_KEY"}}`:P,y=`headers: { Authorization: "Basic \${${D}}" }`,w=!$&&s===void 0;return{lines:[`protocol: ${n}`,...s===void 0?[]:[`start: ${G(s)}`,"# ready: /health # waits for this to answer, and not only for the port"],...w?["# In CI, DEPLOYMENT_URL is the address of the new deployment. `run --url` sets it too."]:[],`url: ${E((w?`\${DEPLOYMENT_URL:-${i}}`:i)+g)}`,...o.takesModel?[`model: ${E(e??"default")}`]:[],u?y:`${$?
"":"# "}${b}`,...o.lines??[]],notes:h}}const it=`# Settings for agent-gate. Keep secrets out of this file: \${NAME} reads the environment.
cases: agent-tests
# max_cases: 500 # a guard on spend: a larger suite is refused

agent:
`,lt=`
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
`,D="AGENT_BASIC_AUTH",ct=/key|token|secret|pass|pwd|auth|sig|code|credential|jwt|session/i,ut=/^(?=.*\d)(?=.*[a-z]).{20,}$|^(sk|pk)[-_]/i;function ht(t){const n=(0,et.bM)(t),e=n.username!==""||n.password!=="",s=e?[`The URL's user name and password were not written down. Set ${D} to USER:PASSWORD in Base64.`]:[],o=n.search.replace(/([^?&=]+)=([^&]+)/g,(a,r,i)=>{if(!ct.test(r)&&!ut.test(i))return a;const g=`AGENT_${r.toUpperCase().replace(/[^A-Z0-9]+/g,"_")}`;return s.push(`The URL's "${r}" looks\
 like a credential and was not written down. Set ${g} to it.`),`${r}=\${${g}}`});return{origin:n.origin,rest:(n.pathname==="/"?"":n.pathname)+o,hasLogin:e,notes:s}}const O={on:["on: deployment_status"],condition:"github.event.deployment_status.state == 'success'",commit:"github.event.deployment.sha"},pt={on:["on:","  pull_request:","  push:","    branches: [main] # the default branch, whose runs are the baseline"],commit:"github.event.pull_request.head.sha || github.sha",steps:["Pass your agent'\
s keys under env in the workflow, and see that it installs what the agent needs."]},Y="Set the repository's variable PRODUCTION_URL to the address of the production service.",I={github:O,vercel:{on:["on:","  repository_dispatch:","    types: [vercel.deployment.ready]"],commit:"github.event.client_payload.git.sha",env:["VERCEL_BYPASS: ${{ secrets.VERCEL_AUTOMATION_BYPASS_SECRET }}"],steps:["For protected deployments, set the secret VERCEL_AUTOMATION_BYPASS_SECRET, and add x-vercel-protection-bypa\
ss: ${VERCEL_BYPASS} to agent.headers."]},railway:{...null,...O,inputs:['environments: "* / production"'],env:["DEPLOYMENT_URL: ${{ vars.PRODUCTION_URL }} # the event names only the dashboard"],steps:[Y]},render:O,heroku:{...null,...O,inputs:["release-environments: ${{ vars.PRODUCTION_APP }}"],steps:["Set the repository's variable PRODUCTION_APP to the name of the production app."]},netlify:{on:["on:","  status: # deploy previews","  push: # production","    branches: [main]"],condition:"github.event_name == 'p\
ush' || (github.event.state == 'success' && contains(github.event.context, 'netlify'))",commit:"github.event.sha || github.sha",inputs:["url: ${{ github.event_name == 'push' && vars.PRODUCTION_URL || '' }}"],steps:[Y,"Set agent.version, so that the run for a push waits until Netlify has published it."]}};function dt(t="github",n){if(t==="gitlab"){const s=n?"install your agent's packages in it":"have the deploy job pass on DEPLOYMENT_URL";return{folder:".gitlab",write:(a,r)=>ft(a,r,!n),steps:a=>[
`Include ${a} in .gitlab-ci.yml, ${s}, and let job tokens push.`,"Turn on merge request pipelines with workflow: rules in .gitlab-ci.yml itself, since rules in an included file do not."]}}if(!Object.hasOwn(I,t)){const s=[...Object.keys(I),"gitlab"].join(", ");throw new f.o9(`There is no recipe for the platform "${t}". Use one of: ${s}.`)}if(n&&t!=="github")throw new f.o9(`The agent runs in the job and not on ${t}, so leave out --platform.`);const e=n?{...null,...pt,install:n}:I[t];return{folder:".github\
/workflows",write:(...s)=>gt(e,...s),steps:()=>e.steps??[]}}const W=t=>`${t}: \${{ secrets.${t} }}`,B=(t,n)=>n.length>0?[`${t}:`,...n.map(e=>`  ${e}`)]:[];function gt(t,n,e,s){const o=[...e===x.P?[]:[`config: ${E(e)}`],...t.inputs??[]],a=t.env??[],r=[...a,...s.filter(u=>!a.some(h=>h.startsWith(`${u}:`))).map(W)],i=["# Pass each secret that the settings read:","# env:",`#   ${W("OPENAI_API_KEY")}`],g=t.install?["    persist-credentials: false # keeps the token from your code",...t.install]:[];return`\
name: ${n}

${t.on.join(`
`)}

permissions:
  contents: write # the history, kept on the ref refs/agent-gate/history
  statuses: write # the commit status, which is the one to require
  checks: write # the check run
  pull-requests: write # the comment

jobs:
  gate:
${t.condition?`    if: ${t.condition}
`:""}    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: \${{ ${t.commit} }} # ${t.install?"the commit under test":"the cases as they were deployed"}
          fetch-depth: 0 # lets the audit log name who changed a case
${g.map(u=>`      ${u}
`).join("")}      # Replace OWNER with the account that holds your copy of agent-gate.
      - uses: OWNER/agent-gate@main
${[...B("with",o),...r.length>0?B("env",r):i].map(u=>`        ${u}
`).join("")}`}function ft(t,n,e){return`${t}:
  stage: ${e?`deploy
  needs: [deploy] # the job that deploys, and passes on DEPLOYMENT_URL`:"test"}
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    AGENT_GATE_CONFIG: ${E(n.replaceAll("$",()=>"$$"))}
  before_script:
    # Replace OWNER with the account that holds your copy of agent-gate.
    - git clone --depth 1 https://github.com/OWNER/agent-gate.git /tmp/agent-gate
  script:
    - >-
      node /tmp/agent-gate/dist/cli/index.js run --config "$AGENT_GATE_CONFIG"
      ${e?'--url "$DEPLOYMENT_URL" ':""}--commit "$CI_COMMIT_SHA" --history git
      --junit agent-gate.xml --html agent-gate.html
  artifacts:
    when: always
    paths: [agent-gate.html]
    reports:
      junit: agent-gate.xml
`}const mt=/^(\/|\*\*\/)?\.agent-gate(\/\*{0,2})?\s*$/m,F=t=>/^[\w./-]+$/.test(t)?t:JSON.stringify(t);async function yt(t,n,e){const s=(0,k.s)({file:n,cwd:t,env:{}}),o=(0,l.resolve)(t,s.file),a=K((0,l.dirname)(o))??t,{start:r,run:i}=s.settings?.agent??e,g=(r??i)!==void 0,u=dt(e.platform,g?tt((0,l.dirname)(o),a):void 0),h=(0,m.pS)(o,a),{text:$,notes:P}=ot({...null,...e,name:e.name??H(h)}),{problems:b}=(0,k.s)({cwd:t,env:{},text:$});if(b.length>0)throw new f.o9(b.map(({message:c})=>({message:c})));const y={
wrote:[],kept:[],notes:[],next:[]},w=(c,bt)=>{const z=(0,m.pS)(c,t);try{const A=bt(c);return y[A?"wrote":"kept"].push(z),A}catch(A){throw new f.o9([{file:z,message:`Cannot be written: ${(0,f.Uc)(A)}. Fix that and run init again.`}])}},j=w(o,c=>R(c,$));j?y.notes.push(...P):(e.url??e.protocol??e.model??e.name??e.start??e.run)&&y.notes.push("The settings were there already, so the flags changed nothing. Edit the file instead.");const S=(0,k.s)({file:o,cwd:t,env:{}}),{folder:T,casePatterns:J=[]}=S,{
paths:V}=await(0,X.p)({patterns:J,folder:T,cwd:t});y.kept.push(...V.map(c=>(0,m.pS)(c,t))),V.length===0&&J.includes("agent-tests")&&w((0,l.join)(T,"agent-tests/cases.yml"),c=>R(c,vt));const L=wt(S),q=c=>(0,l.join)(a,u.folder,`${c}.yml`),C=$t(q("agent-gate"),h)?`agent-gate-${H(h)}`:"agent-gate",_=q(C),U=w(_,c=>R(c,u.write(C,h,L)));w((0,l.join)(T,".gitignore"),Et);const M=n===void 0?"":` --config ${F(n)}`,Ot=(0,m.pS)((0,l.join)(T,"agent-tests/drafted.yml"),t);return y.next.push(...L.length>0?[`Set\
 ${L.join(", ")} in your shell, and in the repository's secrets for CI.`]:[],...j&&S.settings?.agent.protocol==="http"?[`Match body and reply in ${S.file} to what your agent takes and returns.`]:[],`Add a question of your own: agent-gate add${M} --input "..." --must-contain "..."`,`Or draft cases from a log of real conversations: agent-gate draft${M} LOG --out ${F(Ot)}`,`${g?"Ask your agent":"Start your agent and ask it"}: agent-gate run${M}`,...U?u.steps((0,m.pS)(_,a)):[],...U&&C!=="agent-gate"&&
e.platform!=="gitlab"?["Set projects or environments in each workflow, so that a deployment starts only its own gate."]:[],U?`Replace OWNER in ${(0,m.pS)(_,t)}, then commit these files.`:`See that ${(0,m.pS)(_,t)} has a step for ${h}.`),y}function H(t){const e=t.replace(/(^|\/)agent-gate\.ya?ml$|\.ya?ml$/,"").replace(/[^\p{L}\p{N}_]+/gu,"-").replace(/^-|-$/g,"").slice(-60);return e==="agent"?"agent-folder":e||"agent"}function $t(t,n){const e=[];try{(0,N.qg)((0,d.readFileSync)(t,"utf8"),(s,o)=>{const{
uses:a,with:r,AGENT_GATE_CONFIG:i}=Object(o);return/\/agent-gate@/.test(a)&&e.push(r?.config??x.P),i&&e.push(i),o})}catch{return!1}return e.length>0&&!e.some(s=>(0,l.join)(String(s))===(0,l.join)(n))}function wt({unset:t}){const n=t.flatMap(({problem:e})=>e.variable??[]);return[...new Set(n)].filter(e=>e!=="DEPLOYMENT_URL"&&!e.startsWith("GITHUB_"))}function K(t){return(0,d.existsSync)((0,l.join)(t,".git"))?t:(0,l.dirname)(t)===t?void 0:K((0,l.dirname)(t))}function R(t,n){return(0,d.existsSync)(
t)?!1:((0,d.mkdirSync)((0,l.dirname)(t),{recursive:!0}),(0,d.writeFileSync)(t,n,{flag:"wx"}),!0)}function Et(t){const n=(0,d.existsSync)(t)?(0,d.readFileSync)(t,"utf8").replace(/^\uFEFF/,""):"";if(mt.test(n))return!1;const e=n.includes(`\r
`)?`\r
`:`
`;return(0,d.appendFileSync)(t,`${n===""||n.endsWith(`
`)?"":e}.agent-gate/${e}`),!0}const vt=`# Each case is a question for your agent and what must hold of the answer.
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
`})};export{Tt as id,_t as ids,At as modules};
