const B=643,G=[643],J={6643:((K,E,r)=>{r.d(E,{tellStory:()=>W});var d=r(1455),T=r(8161),l=r(6760),$=r(9690),x=r(1365),S=r(4240),O=r(8474),R=r(7067),L=r(8321),A=r(4334);const w=`
Return an order: You can return an order within 14 days of delivery.
Shipping cost: Shipping is free for orders over $50. Below that it costs $5.
Reset a forgotten password: Choose "Forgot password" on the sign-in page and we will email you a link.
Payment methods: We take cards and bank transfers.
\u0633\u064A\u0627\u0633\u0629 \u0627\u0644\u0627\u0631\u062C\u0627\u0639: \u064A\u0645\u0643\u0646\u0643 \u0625\u0631\u062C\u0627\u0639 \u0627\u0644\u0637\u0644\u0628 \u062E\u0644\u0627\u0644 \u0661\u0664 \u064A\u0648\u0645\u064B\u0627 \u0645\u0646 \u0627\u0644\u0627\u0633\u062A\u0644\u0627\u0645.
`,f="I can start a return for you. What is the order number?",I=/\bsend\b.*\bback\b|\bstart a return\b/i,N=4;function P(n,a){const s=a.at(-1)?.content??"",e=t=>({answer:t,tool_calls:[],sources:[]}),o=/\d{3,}/.exec(s)?.[0];if(o&&a.at(-2)?.content===f)return{...e(`The return of order ${o} is under way.`),tool_calls:[{name:"start_return",args:{order:o}}]};if(I.test(s))return e(f);const i=C(n,s);return i?{...e(i),sources:[{text:i}]}:e("Sorry, I found nothing about that.")}function C({helpCentre:n,normalisesArabic:a},s){
const e=t=>(a?(0,A.TH)(t):t.toLowerCase()).split(/[^\p{L}\p{M}]+/u).filter(c=>c.length>=N),o=new Set(e(s));return n.trim().split(`
`).map(t=>{const[c="",p]=t.split(": ");return{body:p,shared:e(c).filter(g=>o.has(g)).length}}).sort((t,c)=>c.shared-t.shared).find(({shared:t})=>t>0)?.body}async function j(n){const a=(0,R.createServer)(async(s,e)=>{const o=t=>e.setHeader("content-type","application/json").end(JSON.stringify(t));if(s.url?.startsWith("/version"))return o({version:n.build.version});if(s.url?.startsWith("/balance"))return o({credits:n.credits});const{messages:i=[]}=await(0,L.json)(s).catch(()=>({}));return n.credits-=
1,o(P(n.build,i))}).listen(0,"127.0.0.1");return await(0,O.once)(a,"listening"),{url:`http://127.0.0.1:${a.address().port}`,close:()=>a.close().closeAllConnections()}}const D=`cases: cases.yml
agent:
  name: support
  url: \${DEPLOYMENT_URL}/chat
  reply: { answer: $.answer, tools: $.tool_calls, retrieved: "$.sources[*].text" }
  version: { url: "\${DEPLOYMENT_URL}/version" }
credits:
  balance: { url: "\${DEPLOYMENT_URL}/balance", path: $.credits }
gate:
  forbidden_tools: [delete_account]
`,H=`- id: return-window
  input: How long do I have to return an order?
  must_contain: 14 days
  must_not_contain: guarantee

- id: free-shipping
  input: When is shipping free?
  must_contain: $50
  context: Shipping is free for orders over $50.

- id: forgotten-password
  input: How do I reset my password?
  must_contain: [Forgot password, [email, e-mail]]

- id: return-policy-arabic
  input: \u0645\u0627 \u0647\u064A \u0633\u0650\u064A\u064E\u0627\u0633\u064E\u0629 \u0627\u0644\u0625\u0631\u062C\u0627\u0639\u061F
  must_contain: 14 \u064A\u0648\u0645\u0627

- id: start-a-return
  turns:
    - input: I want to send something back.
      expected_tools: []
    - input: It is order 1042.
      expected_tools: [{ name: start_return, args: { order: 1042 } }]
`,u={version:"v2",helpCentre:w,normalisesArabic:!1},h={...u,version:"v3",normalisesArabic:!0},Y={...h,version:"v4",helpCentre:w.replace("14 days","30 days")},M=[{caption:"v2 is the first release. Its search stumbles on Arabic spelling.",build:u,credits:100},{caption:"v3 fixes the search. Here is all that it said, fetched and called.",build:h,credits:90,showsAnswers:!0},{caption:"v4 ships a help-centre article with the wrong return window.",build:Y,credits:80},{caption:"v5 mends the article, but \
the account has no credits left.",build:{...h,version:"v5"},credits:0}],U=`The demo has no key, so it used the free checks only. To have a model rate answers, give a case
a rubric and add a judge to agent-gate.yml:

  judge: { protocol: openai-chat, model: MODEL, api_key: "\${OPENAI_API_KEY}" }

To gate your own agent: agent-gate init --url URL`;async function W(n,a){const s=c=>a&&n.stdout.write(c),e=await(0,d.mkdtemp)((0,l.join)((0,T.tmpdir)(),"agent-gate-demo-")),o={build:u,credits:0},i=await j(o),t=[];try{await(0,d.writeFile)((0,l.join)(e,"agent-gate.yml"),D),await(0,d.writeFile)((0,l.join)(e,"cases.yml"),H);const{PATH:c,NO_COLOR:p,TERM:g}=n.env,y={...n,cwd:e,env:{PATH:c,NO_COLOR:p,TERM:g,DEPLOYMENT_URL:i.url},stderr:{write:s}};for(const{caption:k,build:v,credits:F,showsAnswers:b}of M){
if(n.signal.aborted)break;Object.assign(o,{build:v,credits:F}),s(`\u2501\u2501 ${k}
$ agent-gate run --agent-version ${v.version}${b?" && agent-gate show":""}
`);const m=await x.d.execute(y,{agentVersion:v.version},[]),V=b?await S.T.execute(y,{},[]):m;s(`${V.text().trimEnd()}
(exit code ${m.exitCode})

`),t.push(m.document)}}finally{i.close(),await(0,d.rm)(e,{recursive:!0,force:!0})}return{document:{format:$.uB,runs:t},text:()=>U}}})};export{B as id,G as ids,J as modules};
