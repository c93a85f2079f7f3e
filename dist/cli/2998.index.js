const S=2998,U=[2998],x={42998:((J,E,d)=>{d.r(E),d.d(E,{renderJunit:()=>I,renderRefusalJunit:()=>R,writeJunit:()=>O});var T=d(35024),h=d(56092),f=d(75930),k=d(14512),$=d(47923),m=d(80206);const D=2e3,g=1e5;function _(t,e){const n=Object.entries(e).map(([i,s])=>` ${i}="${(0,m.My)((0,m.wh)(`${s}`))}"`);return`<${t}${n.join("")}`}const p=(t,e,n="")=>`${_(t,e)}${n?`>${n}</${t}>`:"/>"}`,M=(t,e)=>t.length>0?`${t.map(n=>`
${e}  ${n}`).join("")}
${e}`:"",u=t=>(Math.max(0,t||0)/1e3).toFixed(3);function v(t,e){if(t.status==="passed"&&!t.blocking)return;const n=(0,$.li)(t),i=t.reason??n,s=(0,f.md)(t),o=t.shown.checks.map(l=>(0,f.ZI)(`${(0,f.AS)(l)} (${l.status})`,l)),r=[i,...s,...o].join(`
`),a=t.status==="failed"&&t.change==="flaky";return((0,h.Ix)(t)||t.inherited_from||a)&&!e?{kind:"skipped",type:n,message:[i,...s].join("; "),detail:r}:{kind:t.status==="failed"||t.blocking?"failure":t.status==="error"?"error":"skipped",type:n,message:i,detail:r}}function P(t,e,n){const{id:i,file:s,line:o,status:r,blocking:a}=t;return{attributes:{name:i,classname:s,file:s,line:o,time:u((0,T.QM)(t.shown)??0)},blocking:a,fault:v(t,n),transcript:()=>(r==="not_run"?[]:(0,f.nJ)(t,e)).map(({label:c,text:l})=>`${c}\
: ${l}`).join(`
`)}}function L(t,e){const n=t.verdict==="blocked"?"failure":"error";if(t.verdict==="passed"||e.some(({fault:s})=>s?.kind===n))return[];const i=t.reasons.map(({text:s})=>s).join(`
`);return[j({kind:n,type:t.verdict,message:(0,k.Lf)(t),detail:i})]}function j(t){return{attributes:{name:"verdict",classname:"agent-gate",time:u(0)},fault:t}}function A({attributes:t,fault:e,transcript:n,blocking:i}){const s=i?[p("properties",{},p("property",{name:"blocking",value:"true"}))]:[];if(e){const r={message:(0,m.$Q)(e.message,D),...e.kind!=="skipped"&&{type:e.type}};s.push(p(e.kind,r,(0,m.My)((0,m.$Q)(e.detail,g))))}const o=n?.();return o&&s.push(p("system-out",{},(0,m.My)((0,m.$Q)(o,g)))),
p("testcase",t,M(s,"    "))}function*y(t,e,n,i){const s=a=>i.filter(({fault:c})=>c?.kind===a).length,o={tests:i.length,failures:s("failure"),errors:s("error"),skipped:s("skipped"),time:u(e)},r=Object.entries(n).flatMap(([a,c])=>c===null?[]:[p("property",{name:a,value:c})]);yield`<?xml version="1.0" encoding="UTF-8"?>
${_("testsuites",{name:"agent-gate",...o})}>`,yield`
  ${_("testsuite",{...t,...o})}>`,yield`
    ${p("properties",{},M(r,"    "))}`;for(const a of i)yield`
    ${A(a)}`;yield`
  </testsuite>
</testsuites>
`}const I=t=>[...O(t)].join("");function O(t){const e=new Set((0,$.Lf)(t)),n=t.cases.map(c=>P(c,t,e.has(c))),{version:i,verdict:s,score_line:o,baseline:r,commit:a}=t;return y({name:t.agent,timestamp:t.started_at.slice(0,19)},Date.parse(t.finished_at)-Date.parse(t.started_at),{version:i,verdict:s,score_line:o,baseline:r,commit:a},[...n,...L(t,n)])}function R(t,e){const n={kind:"error",type:t,message:e[0]??t,detail:e.join(`
`)};return[...y({name:"agent-gate"},0,{verdict:t},[j(n)])].join("")}})};export{S as id,U as ids,x as modules};
