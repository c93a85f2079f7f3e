const W=7111,j=[7111],D={67111:((P,v,a)=>{a.d(v,{deployVersions:()=>L});var d=a(51455),m=a(48161),l=a(76760),w=a(28202),g=a(78474),y=a(37067),b=a(38321),S=a(8910);const h=`
Return an order: You can return an order within 14 days of delivery.
Shipping cost: Shipping is free for orders over $50. Below that it costs $5.
Reset a forgotten password: Choose "Forgot password" on the sign-in page and we will email you a link.
Payment methods: We take cards and bank transfers.
\u0633\u064A\u0627\u0633\u0629 \u0627\u0644\u0627\u0631\u062C\u0627\u0639: \u064A\u0645\u0643\u0646\u0643 \u0625\u0631\u062C\u0627\u0639 \u0627\u0644\u0637\u0644\u0628 \u062E\u0644\u0627\u0644 \u0661\u0664 \u064A\u0648\u0645\u064B\u0627 \u0645\u0646 \u0627\u0644\u0627\u0633\u062A\u0644\u0627\u0645.
`,f="I can start a return for you. What is the order number?",E=/\bsend\b.*\bback\b|\bstart a return\b/i,x=4;function R(e,n){const s=n.at(-1)?.content??"",o=t=>({answer:t,tool_calls:[],sources:[]}),r=/\d{3,}/.exec(s)?.[0];if(r&&n.at(-2)?.content===f)return{...o(`The return of order ${r} is under way.`),tool_calls:[{name:"start_return",args:{order:r}}]};if(E.test(s))return o(f);const i=T(e,s);return i?{...o(i),sources:[{text:i}]}:o("Sorry, I found nothing about that.")}function T({helpCentre:e,normalisesArabic:n},s){
const o=t=>(n?(0,S.TH)(t):t.toLowerCase()).split(/[^\p{L}\p{M}]+/u).filter(c=>c.length>=x),r=new Set(o(s));return e.trim().split(`
`).map(t=>{const[c="",C]=t.split(": ");return{body:C,shared:o(c).filter(H=>r.has(H)).length}}).sort((t,c)=>c.shared-t.shared).find(({shared:t})=>t>0)?.body}async function $(e){const n=(0,y.createServer)(async(s,o)=>{const r=t=>o.setHeader("content-type","application/json").end(JSON.stringify(t));if(s.url?.startsWith("/version"))return r({version:e.build.version});if(s.url?.startsWith("/balance"))return r({credits:e.credits});const{messages:i=[]}=await(0,b.json)(s).catch(()=>({}));return e.credits-=
1,r(R(e.build,i))}).listen(0,"127.0.0.1");return await(0,g.once)(n,"listening"),{url:`http://127.0.0.1:${n.address().port}`,close:()=>n.close().closeAllConnections()}}const u={version:"v2",helpCentre:h,normalisesArabic:!1},p={...u,version:"v3",normalisesArabic:!0},O={...p,version:"v4",helpCentre:h.replace("14 days","30 days")},A=[{caption:"v2 is the first release. Its search stumbles on Arabic spelling.",build:u,credits:100},{caption:"v3 fixes the search. Here is all that it said, fetched and ca\
lled.",build:p,showsAnswers:!0},{caption:"v4 ships a help-centre article with the wrong return window.",build:O},{caption:"v5 fixes the article, but the account has no credits left.",build:{...p,version:"v5"},credits:0}];async function*L(){const e=await(0,d.mkdtemp)((0,l.join)((0,m.tmpdir)(),"agent-gate-demo-")),n={build:u,credits:0},s=await $(n);try{await(0,d.writeFile)((0,l.join)(e,w.P),I),await(0,d.writeFile)((0,l.join)(e,"cases.yml"),N);for(const{caption:o,build:r,credits:i=n.credits,showsAnswers:t}of A)
Object.assign(n,{build:r,credits:i}),yield{caption:o,version:r.version,showsAnswers:t,cwd:e,url:s.url}}finally{s.close(),await(0,d.rm)(e,{recursive:!0,force:!0})}}const I=`cases: cases.yml
agent:
  name: support
  url: \${DEPLOYMENT_URL}/chat
  reply: { answer: $.answer, tools: $.tool_calls, retrieved: "$.sources[*].text" }
  version: { url: "\${DEPLOYMENT_URL}/version" }
credits:
  balance: { url: "\${DEPLOYMENT_URL}/balance", path: $.credits }
gate:
  forbidden_tools: [delete_account]
`,N=`- id: return-window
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
`})};export{W as id,j as ids,D as modules};
