const W=4024,D=[4024],P={64024:(function(F,v,a){a.d(v,{AGENT_SETTINGS:()=>w,CASES:()=>C,DEPLOYS:()=>$,LOG:()=>N,SETTINGS:()=>L,V4:()=>g,onStage:()=>A});var l=a(51455),S=a(48161),u=a(76760),y=a(78474),b=a(37067),E=a(38321),T=a(2990);const p=`
Return an order: You can return an order within 14 days of delivery.
Shipping cost: Shipping is free for orders over $50. Below that it costs $5.
Reset a forgotten password: Choose "Forgot password" on the sign-in page and we will email you a link.
Payment methods: We take cards and bank transfers.
\u0633\u064A\u0627\u0633\u0629 \u0627\u0644\u0627\u0631\u062C\u0627\u0639: \u064A\u0645\u0643\u0646\u0643 \u0625\u0631\u062C\u0627\u0639 \u0627\u0644\u0637\u0644\u0628 \u062E\u0644\u0627\u0644 \u0661\u0664 \u064A\u0648\u0645\u064B\u0627 \u0645\u0646 \u0627\u0644\u0627\u0633\u062A\u0644\u0627\u0645.
`,h="I can start a return for you. What is the order number?",I=/\bsend\b.*\bback\b|\bstart a return\b/i,x=4;function m(r,e){const n=e.at(-1)?.content??"",s=t=>({answer:t,tool_calls:[],sources:[]}),o=/\d{3,}/.exec(n)?.[0];if(o&&e.at(-2)?.content===h)return{...null,...s(`The return of order ${o} is under way.`),tool_calls:[{name:"start_return",args:{order:o}}]};if(I.test(n))return s(h);const i=O(r,n);return i?{...null,...s(i),sources:[{text:i}]}:s("Sorry, I found nothing about that.")}function O({helpCentre:r,normalisesArabic:e},n){
const s=t=>(e?(0,T.TH)(t):t.toLowerCase()).split(/[^\p{L}\p{M}]+/u).filter(d=>d.length>=x),o=new Set(s(n));return r.trim().split(`
`).map(t=>{const[d="",H]=t.split(": ");return{body:H,shared:s(d).filter(_=>o.has(_)).length}}).sort((t,d)=>d.shared-t.shared).find(({shared:t})=>t>0)?.body}async function R(r){const e=(0,b.createServer)(async(n,s)=>{const o=t=>s.setHeader("content-type","application/json").end(JSON.stringify(t));if(n.url?.startsWith("/version"))return o({version:r.build.version});if(n.url?.startsWith("/balance"))return o({credits:r.credits});const{messages:i=[]}=await(0,E.json)(n).catch(()=>({}));return r.credits-=
1,o(m(r.build,i))}).listen(0,"127.0.0.1");return await(0,y.once)(e,"listening"),{url:`http://127.0.0.1:${e.address().port}`,close:()=>e.close().closeAllConnections()}}const f={version:"v2",helpCentre:p,normalisesArabic:!1},c={...null,...f,version:"v3",normalisesArabic:!0},g={...null,...c,version:"v4",helpCentre:p.replace("14 days","30 days")},$=[{caption:"v2 is the first release. Its search stumbles on Arabic spelling.",build:f,credits:100},{caption:"v3 fixes the search. Here is all that it said, fetched and ca\
lled.",build:c,showsAnswers:!0},{caption:"v4 ships a help-centre article with the wrong return window.",build:g},{caption:"v5 fixes the article, but the account has no credits left.",build:{...null,...c,version:"v5"},credits:0}];async function A(r,e){const n=await(0,l.mkdtemp)((0,u.join)((0,S.tmpdir)(),"agent-gate-demo-")),s={build:c,credits:100},o=await R(s);try{for(const[i,t]of Object.entries(r))await(0,l.writeFile)((0,u.join)(n,i),t);return await e({cwd:n,url:o.url,state:s})}finally{o.close(),await(0,l.
rm)(n,{recursive:!0,force:!0})}}const N=["How long do I have to return an order?","Can I still return an order from last week?","What is the shipping cost?","Is there a shipping cost for small orders?","I am maria.lopez@gmail.com and have forgotten my password.","How do I reset a forgotten password?"].map(r=>{const e={role:"user",content:r};return`${JSON.stringify({messages:[e,{role:"assistant",content:m(c,[e]).answer}]})}
`}).join(""),w=`cases: cases.yml
agent:
  name: support
  url: \${DEPLOYMENT_URL}/chat
  reply: { answer: $.answer, tools: $.tool_calls, retrieved: "$.sources[*].text" }
  version: { url: "\${DEPLOYMENT_URL}/version" }
credits:
  balance: { url: "\${DEPLOYMENT_URL}/balance", path: $.credits }
`,L=`${w}gate:
  forbidden_tools: [delete_account]
`,C=`- id: return-window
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
`})};export{W as id,D as ids,P as modules};
