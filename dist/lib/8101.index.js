var E=Object.freeze,O=Object.defineProperty;var z=(k,w)=>E(O(k,"raw",{value:E(w||k.slice())}));var M;const D=8101,S=[8101],P={48101:(function(k,w,p){p.d(w,{renderDocumentHtml:()=>y,renderDocumentMarkdown:()=>h,renderDocumentText:()=>d});var m=p(99799),o=p(77586),i=p(19587),l=p(80206),v=p(87496);const x=200,$={good:"\u2705",bad:"\u274C",warn:"\u26A0\uFE0F"};function g({sections:n}){return n.flatMap(({heading:u="",lines:f=[],items:e=[],table:a=[]})=>{const r=Math.max(e.length,a.length-1)-x,c={heading:u,lines:r>0?[...f,`The first ${x} are shown. --json has the other ${r}.`]:f,items:e.slice(0,x),table:a.
length>1?a.slice(0,x+1):[]};return f.length+e.length+c.table.length>0?c:[]})}const t=n=>`${n.filter(Boolean).join(`

`)}
`;function d(n,{colour:u}){const f=(0,v.XG)(u),e=g(n).map(({heading:a,lines:r,items:c,table:b})=>[a&&f("bold",(0,l.wh)(a)),...r.map(l.wh),...c.map(s=>`\u2022 ${(0,l.wh)(s)}`),(0,l.bo)(b)].filter(Boolean).join(`
`));return t([f(n.tone,(0,l.wh)(n.title)),...e])}function h(n){const u=g(n).flatMap(({heading:f,lines:e,items:a,table:r})=>{const[c,...b]=r.map(s=>s.map(_=>(0,i.CS)(_)));return[f&&`#### ${(0,i.CS)(f)}`,...e.map(s=>(0,i.CS)(s)),a.map(s=>`- ${(0,i.CS)(s)}`).join(`
`),c?[(0,i.PP)(c),...b.map(i.jD)].join(`
`):""]});return t([`### ${$[n.tone]} ${(0,i.CS)(n.title)}`,...u])}function y(n){const u=g(n).map(({heading:e,lines:a,items:r,table:[c,...b]})=>(0,o.qy)`<section class="card document">${e&&(0,o.qy)`<h2>${e}</h2>`}${a.map(s=>(0,o.qy)`<p>${s}</p>`)}
${r.length>0&&(0,o.qy)`<ul>${r.map(s=>(0,o.qy)`<li>${s}</li>`)}</ul>`}
${c&&(0,o.qy)`<table><thead><tr>${c.map(s=>(0,o.qy)`<th scope="col">${s}</th>`)}</tr></thead>
<tbody>${b.map(s=>(0,o.qy)`<tr>${s.map(_=>(0,o.qy)`<td dir="auto">${_}</td>`)}</tr>\n`)}</tbody></table>`}</section>`),f=(0,o.qy)`<header class="card ${n.tone}"><h1>${n.title}</h1></header>`;return(0,m.s)(n.title,[f,u]).join("")}}),99799:(function(k,w,p){p.d(w,{s:()=>v});var m=p(77598);const o=`
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --sunk: #f3f5f7; --line: #dde1e6; --text: #1b2026; --muted: #59636e; --link: #0b5cd5;
  --good: #146c34; --good-soft: #ddf4e4; --bad: #bd1f2d; --bad-soft: #fde5e6; --warn: #855800; --warn-soft: #fcf0cd;
  --before: #cfe2ff; --after: #ffe08a;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e1116; --card: #161b22; --sunk: #1f252e; --line: #30363f; --text: #e6edf3; --muted: #9ba6b2; --link: #6cb0ff;
    --good: #5fd07f; --good-soft: #173423; --bad: #ff8a8a; --bad-soft: #451d22; --warn: #e8bd58; --warn-soft: #3a2f12;
    --before: #24467a; --after: #634b0c;
  }
}
.good, i.passed { --tone: var(--good); --soft: var(--good-soft); }
.bad, i.failed { --tone: var(--bad); --soft: var(--bad-soft); }
.warn, i.error { --tone: var(--warn); --soft: var(--warn-soft); }
.plain, i { --tone: var(--muted); --soft: var(--sunk); }

* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
html { scroll-padding-top: 64px; }
body { background: var(--page); color: var(--text); font: 15px/1.5 system-ui, "Noto Sans", sans-serif; overflow-wrap: anywhere; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; max-width: 1080px; margin: auto; padding: 28px 20px; }
h1 { font-size: 1.6rem; line-height: 1.25; color: var(--tone); }
h2, h3 { font-size: 1rem; }
a { color: var(--link); }
small, .muted, dt, .latency, .rate { color: var(--muted); font-size: .85rem; font-weight: 400; }
code { background: var(--sunk); border-radius: 5px; padding: 2px 6px; font: .85rem/1.6 ui-monospace, Menlo, Consolas, monospace; }
:focus-visible, label:has(:focus-visible) { outline: 2px solid var(--link); outline-offset: -2px; }

.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 18px 20px; }
header.card { display: grid; gap: 8px; border-top: 4px solid var(--tone); }
header ul { padding-inline-start: 20px; }
.steps { display: grid; gap: 4px; margin-top: 6px; padding-top: 12px; border-top: 1px solid var(--line); }
.cause { padding: 6px 12px; border-left: 3px solid var(--tone); background: var(--sunk); }
.cause > a { margin-right: 4px; font-weight: 600; }
.command { user-select: all; }
.steps code:not(.command) { white-space: nowrap; }
.panels { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 1fr); gap: inherit; }
dl { display: grid; grid-template-columns: 76px minmax(0, 1fr); gap: 8px 12px; align-items: baseline; }
dl:empty { display: none; }
.panels dl { margin-top: 10px; row-gap: 4px; }

.trends, .tags { width: 100%; margin-top: 6px; border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums; }
:is(.trends, .tags) :is(th, td) { padding: 5px 6px; text-align: left; font-weight: 400; vertical-align: top; }
.trends thead th { color: var(--muted); vertical-align: bottom; overflow-wrap: normal; }
.trends tbody th { width: 26%; }
.trends td { width: 17%; vertical-align: bottom; overflow-wrap: normal; }
.trends th + td { width: 23%; }
:is(.trends, .tags) svg { display: block; width: 100%; height: 6px; border-radius: 3px; }
rect { fill: var(--tone); }
.trends .measure { fill: var(--link); fill-opacity: .55; }
line { stroke: var(--muted); stroke-dasharray: 2 4; stroke-width: 2; }
.trends [data-now] { background: var(--sunk); }
[data-now] bdi { color: var(--text); font-weight: 600; }

.stack { display: grid; gap: inherit; align-content: start; grid-template-columns: minmax(0, 1fr); }
.tags th { width: 60%; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(120px, 1fr)); gap: 8px 16px; margin: 10px 0; }
.charts svg { display: block; width: 100%; max-height: 64px; }
.charts path { stroke: var(--line); }
.charts polyline { fill: none; stroke: var(--muted); }
.charts circle { fill: var(--tone); stroke: var(--tone); }
.charts .measure { --tone: var(--link); }
.charts .monitor { fill: var(--card); }
figcaption { color: var(--muted); font-size: .78rem; }
figcaption b { color: var(--text); }

.document { display: grid; gap: 8px; }
.document ul { display: grid; gap: 4px; padding-inline-start: 20px; }
.document table { border-collapse: collapse; font-size: .9rem; }
.document th, .document td { padding: 5px 10px 5px 0; border-top: 1px solid var(--line); text-align: start; vertical-align: top; }
.document th { border: 0; color: var(--muted); font-weight: 400; }

.cases { padding: 0; }
form { display: flex; flex-wrap: wrap; align-items: center; gap: 10px 14px; padding: 14px 20px; }
form h2 { flex: 1 0 auto; }
fieldset { display: flex; gap: 2px; padding: 2px; border: 0; border-radius: 8px; background: var(--sunk); }
label { position: relative; padding: 4px 12px; border-radius: 6px; white-space: nowrap; }
label:has(:checked) { background: var(--card); box-shadow: 0 0 0 1px var(--line); font-weight: 600; }
label input { position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; cursor: pointer; }
[type=search], select, button { padding: 5px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); color: inherit; font: inherit; }
select { max-width: 200px; }
button { cursor: pointer; }
.columns, summary { display: flex; align-items: center; gap: 12px; padding: 8px 14px 8px 20px; }
.columns { position: sticky; top: 0; z-index: 1; padding-left: 40px; border-top: 1px solid var(--line); background: var(--sunk); color: var(--muted); font-size: .85rem; }
details { border-top: 1px solid var(--line); }
summary { cursor: pointer; list-style: none; }
summary:hover { background: var(--page); }
summary::-webkit-details-marker { display: none; }
summary::before { content: ""; flex: none; width: 8px; height: 8px; border: solid var(--muted); border-width: 0 2px 2px 0; box-sizing: border-box; rotate: -45deg; }
[open] > summary::before { rotate: 45deg; }
.name { display: grid; flex: 1; min-width: 0; justify-items: start; }
.name bdi { margin-right: 8px; font-weight: 600; }
.name small { max-width: 100%; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.rate, .latency { flex: none; width: 64px; text-align: right; white-space: nowrap; }
.rate { width: 84px; color: var(--text); }
.columns .rate { color: inherit; }
.rate small { font-size: .75rem; }
.badge { display: inline-block; margin-right: 4px; padding: 0 8px; border-radius: 10px; background: var(--soft); color: var(--tone); font-size: .78rem; font-weight: 600; }
.cells { display: grid; grid-auto-flow: column; grid-auto-columns: 62px; justify-items: center; }
.columns .cells > * { display: grid; align-content: start; max-width: 100%; line-height: 1.2; text-align: center; }
.columns bdi { max-height: 2.4em; overflow: hidden; }
.columns small { font-size: .7rem; }
i { display: inline-block; flex: none; width: 20px; height: 20px; border-radius: 5px; background: var(--soft); color: var(--tone); font: 600 13px/20px system-ui, sans-serif; text-align: center; }
.cells i { width: 30px; height: 24px; line-height: 24px; }
i.absent { border: 1px dashed var(--line); background: none; }
.cells i:not(.absent):hover { box-shadow: 0 0 0 2px var(--tone); }

.detail, .panel { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
.detail { padding: 2px 20px 16px 40px; }
.tabs { display: flex; flex-wrap: wrap; gap: 4px; }
.tabs button { display: flex; align-items: center; gap: 6px; padding: 3px 4px 3px 10px; color: var(--muted); font-size: .85rem; }
.tabs [aria-pressed=true] { border-color: var(--text); color: var(--text); font-weight: 600; }
.fold { margin: 0 4px; padding: 0 8px; color: var(--muted); font-size: .78rem; line-height: 22px; white-space: nowrap; }
.fold::before { content: "\u2026 "; }
.said, .chunk, dd code { white-space: pre-wrap; }
.said, .chunk { unicode-bidi: plaintext; }
.said { padding: 6px 12px; border-radius: 8px; background: var(--sunk); }
.chunk { padding: 0 10px; border-inline-start: 2px solid var(--line); font-size: .9rem; }
.chunk b { float: inline-end; margin-inline-start: 6px; padding: 0 6px; border-radius: 3px; font-size: .78rem; }
.detail dd > * + * { margin-top: 6px; }
.detail dd code { display: block; width: fit-content; }
.sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 10px; }
.sides > div { display: flex; flex-direction: column; gap: 4px; }
.sides .said { flex: 1; }
del, ins { padding: 0 3px; border-radius: 3px; font-weight: 600; text-decoration: none; }
del, .gone { background: var(--before); }
ins, .new { background: var(--after); }
.turn { display: grid; gap: 6px; margin-left: -14px; padding-left: 11px; border-left: 3px solid var(--line); }
.at-fault { border-color: var(--bad); }
.at-fault h3, .at-fault h3 small { color: var(--bad); }
.check { display: flex; gap: 8px; align-items: baseline; }
.quote { display: inline-block; max-width: 100%; vertical-align: top; }
.attempt { border: 0; }
.attempt > summary { padding: 4px 0; gap: 8px; font-size: .9rem; }
.attempt > :not(summary) { margin-block: 6px; }
.file { display: inline-grid; margin-right: 12px; font-size: .85rem; }
.file img { max-width: 160px; max-height: 120px; border: 1px solid var(--line); border-radius: 6px; }
#notice { margin: 0 20px 12px; padding: 6px 12px; border-radius: 8px; background: var(--soft); color: var(--tone); }
.notices p { padding: 0 20px 10px; color: var(--muted); font-size: .85rem; text-align: center; }
.paging { display: flex; flex-wrap: wrap; justify-content: center; align-items: center; gap: 14px; padding: 10px; border-top: 1px solid var(--line); color: var(--muted); font-size: .85rem; }

@media (max-width: 720px) {
  main { padding: 12px 8px; gap: 10px; }
  h1 { font-size: 1.25rem; }
  .card:not(.cases), form { padding: 14px; }
  .panels, .sides, .detail dl { grid-template-columns: minmax(0, 1fr); }
  .detail dl { gap: 4px; }
  .detail { padding: 4px 14px 14px; }
  .turn { margin-left: 0; }
  label { padding-inline: 7px; }
  .columns, summary { flex-wrap: wrap; gap: 2px 8px; padding-inline: 14px 8px; }
  summary .name { flex-basis: calc(100% - 16px); }
  .columns .name, .latency { display: none; }
  .rate { width: 72px; text-align: left; }
  .cells { flex: 1; grid-auto-columns: minmax(0, 46px); justify-content: end; }
  .cells i { width: min(30px, 90%); }
  .columns, .columns .rate { font-size: .7rem; }
  .columns small { font-size: .6rem; white-space: nowrap; }
  .trends { font-size: .75rem; }
  .trends small { font-size: inherit; }
  .trends th, .trends td { padding-inline: 3px; }
  [type=search] { flex: 1; min-width: 120px; }
}
@media (scripting: none) {
  #rows [hidden] { display: revert !important; }
  fieldset, select, [type=search], .paging, .tabs, .fold { display: none; }
}
`;var i=p(77586);const l=x=>`'sha256-${(0,m.createHash)("sha256").update(x).digest("base64")}'`;function v(x,$,g){const t=`style-src ${l(o)}${g?`; script-src ${l(g.script)}`:""}`,d=new i.Ed(`default-src 'none'; ${t}; img-src data:; base-uri 'none'; form-action 'none'`),h=(0,i.qy)`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="agent-gate">
<meta http-equiv="Content-Security-Policy" content="${d}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${x}</title>
<style>${new i.Ed(o)}</style></head>
<body><main>${$}</main>
`,y=(0,i.qy)`${g&&(0,i.qy)(M||(M=z(['<script type="module">',"<\/script>"])),new i.Ed(g.script))}</body></html>\n`;return[h,...g?.data??[],y].map(({markup:n})=>n)}}),77586:(function(k,w,p){p.d(w,{Ed:()=>o,SU:()=>g,Y3:()=>v,f_:()=>$,oR:()=>x,qy:()=>l});var m=p(80206);class o{markup;constructor(d){this.markup=d}}function i(t){return t instanceof o?t.markup:Array.isArray(t)?t.map(i).join(""):t||t===0?(0,m.My)(String(t)):""}function l(t,...d){return new o(t.reduce((h,y,n)=>h+i(d[n-1])+y))}function v(t,d){
return d&&/^https?:\/\//i.test(d)?l`<a href="${d}" rel="noreferrer">${t}</a>`:l`${t}`}const x=(t,d)=>t.map((h,y)=>[y>0&&d,h]),$=(t,d)=>l`<dt>${t}</dt><dd>${d}</dd>`,g=t=>l`<span class="muted">${t}</span>`}),19587:(function(k,w,p){p.d(w,{CS:()=>g,OF:()=>t,PP:()=>f,jD:()=>u,ky:()=>y,nf:()=>n,ti:()=>d});var m=p(80206);const o=600,i=/[\\`*[\]|~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|^[-+#>/]|(?<=^\d+)[.)](?= |$)|#$/gu,l=/@|#(?=\d)|\bGH-(?=\d)|www(?=\.)|:(?=\/\/|[\w+\\-]+:)/gi,v="&NoBreak;",x=e=>(0,m.
dx)(e)?`\u2068${e}\u2069`:e,$=e=>/\$(?!\d)/.test(e.slice(e.indexOf("$")+1))?e.replaceAll("$",`${v}\\$`):e;function g(e,a=o){const r=(0,m.wh)((0,m.$Q)(e,a)).trim().replace(i,"\\$&").replace(l,`$&${v}`).replaceAll("<","&lt;");return $(r).replace(/[^"“”]+/g,x)}function t(e,a){const r=a.map(m.wh).join(`
`),c=(r.match(/`+/g)??[]).reduce((s,_)=>Math.max(s,_.length),2),b="`".repeat(c+1);return`${b}${e}
${r.replace(/(?<=│ ).+/g,x)}
${b}`}function d(e){const a="`".repeat(1+Math.max(0,...(e.match(/`+/g)??[]).map(({length:r})=>r)));return a.length>1?`${a} ${(0,m.wh)(e)} ${a}`:`\`${(0,m.wh)(e)}\``}const h=/.{1,84}(?: |$)|.{84}/gu;function y(e){return(0,m.y1)(e.trim()).flatMap(a=>a.match(h)?.map(r=>r.trimEnd())??[""])}function n(e,a){if(!a||!/^https?:\/\//i.test(a))return e;const r=c=>Buffer.from(c).toString("hex").toUpperCase().replace(/../g,"%$&");return`[${e}](${a.replace(/[^\w%#&+,./:=?@~-]/gu,r)})`}const u=e=>`| ${e.join("\
 | ")} |`;function f(e,a=0){const r=e.map((c,b)=>b>=e.length-a?"--:":":--");return`${u(e)}
${u(r)}`}})};export{D as id,S as ids,P as modules};
