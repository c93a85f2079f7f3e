const S=2998,b=[2998],x={42998:(function(R,$,d){d.r($),d.d($,{renderJunit:()=>A,renderRefusalJunit:()=>J,writeJunit:()=>k});var O=d(87634),f=d(75930),T=d(14512),g=d(47923),p=d(80206);const h=2e3,E=1e5;function u(t,e){const n=Object.entries(e).map(([i,s])=>` ${i}="${(0,p.My)((0,p.wh)(`${s}`))}"`);return`<${t}${n.join("")}`}const m=(t,e,n="")=>`${u(t,e)}${n?`>${n}</${t}>`:"/>"}`,y=(t,e)=>t.length>0?`${t.map(n=>`
${e}  ${n}`).join("")}
${e}`:"",_=t=>(Math.max(0,t||0)/1e3).toFixed(3);function D(t,e){if(t.status==="passed"&&!t.blocking)return;const n=(0,g.li)(t),i=t.reason??n,s=(0,f.md)(t),o=t.shown.checks.map(l=>(0,f.ZI)(`${(0,f.AS)(l)} (${l.status})`,l)),c=[i,...s,...o].join(`
`),a=t.status==="failed"&&t.change==="flaky";return(t.excuse||a)&&!e?{kind:"skipped",type:n,message:[i,...s].join("; "),detail:c}:{kind:t.status==="failed"||t.blocking?"failure":t.status==="error"?"error":"skipped",type:n,message:i,detail:c}}function v(t,e,n){const{id:i,file:s,line:o,status:c,blocking:a}=t;return{attributes:{name:i,classname:s,file:s,line:o,time:_((0,O.QM)(t.shown)??0)},blocking:a,fault:D(t,n),transcript:()=>(c==="not_run"?[]:(0,f.nJ)(t,e)).map(({label:r,text:l})=>`${r}: ${l}`).
join(`
`)}}function P(t,e){const n=t.verdict==="blocked"?"failure":"error";if(t.verdict==="passed"||e.some(({fault:s})=>s?.kind===n))return[];const i=t.reasons.map(({text:s})=>s).join(`
`);return[M({kind:n,type:t.verdict,message:(0,T.Lf)(t),detail:i})]}function M(t){return{attributes:{name:"verdict",classname:"agent-gate",time:_(0)},fault:t}}function L({attributes:t,fault:e,transcript:n,blocking:i}){const s=i?[m("properties",{},m("property",{name:"blocking",value:"true"}))]:[];if(e){const c={message:(0,p.$Q)(e.message,h),...e.kind!=="skipped"&&{type:e.type}};s.push(m(e.kind,c,(0,p.My)((0,p.$Q)(e.detail,E))))}const o=n?.();return o&&s.push(m("system-out",{},(0,p.My)((0,p.$Q)(o,E)))),
m("testcase",t,y(s,"    "))}function*j(t,e,n,i){const s=a=>i.filter(({fault:r})=>r?.kind===a).length,o={tests:i.length,failures:s("failure"),errors:s("error"),skipped:s("skipped"),time:_(e)},c=Object.entries(n).flatMap(([a,r])=>r===null?[]:[m("property",{name:a,value:r})]);yield`<?xml version="1.0" encoding="UTF-8"?>
${u("testsuites",{name:"agent-gate",...o})}>`,yield`
  ${u("testsuite",{...null,...t,...o})}>`,yield`
    ${m("properties",{},y(c,"    "))}`;for(const a of i)yield`
    ${L(a)}`;yield`
  </testsuite>
</testsuites>
`}const A=t=>[...k(t)].join("");function k(t){const e=new Set((0,g.Lf)(t)),n=t.cases.map(r=>v(r,t,e.has(r))),{version:i,verdict:s,score_line:o,baseline:c,commit:a}=t;return j({name:t.agent,timestamp:t.started_at.slice(0,19)},Date.parse(t.finished_at)-Date.parse(t.started_at),{version:i,verdict:s,score_line:o,baseline:c,commit:a},[...n,...P(t,n)])}function J(t,e){const n={kind:"error",type:t,message:e[0]??t,detail:e.join(`
`)};return[...j({name:"agent-gate"},0,{verdict:t},[M(n)])].join("")}})};export{S as id,b as ids,x as modules};
