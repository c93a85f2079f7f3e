var se=Object.freeze,Ve=Object.defineProperty;var ie=(j,L)=>se(Ve(j,"raw",{value:se(L||j.slice())}));var re;const We=495,Ge=[495],Je={495:((j,L,g)=>{g.r(L),g.d(L,{renderHtml:()=>He});var de=g(7598),C=g(1436),H=g(1500),h=g(5710),I=g(927),M=g(1754),le=g(6460);class ${markup;constructor(t){this.markup=t}}function V(e){return e instanceof $?e.markup:Array.isArray(e)?e.map(V).join(""):e||e===0?(0,M.My)(String(e)):""}function l(e,...t){return new $(e.reduce((n,a,o)=>n+V(t[o-1])+a))}function Q(e,t){return t&&/^https?:\/\//i.test(t)?l`<a href="${t}" rel="noreferrer">${e}</a>`:l`${e}`}const ce=(e,t)=>e.
map((n,a)=>[a>0&&t,n]);function E(e){return(0,M.dx)(e)?e.split(/(["“”])/).map((t,n)=>n%2===1?t:l`<bdi>${t}</bdi>`):e}const W=2e4,pe={passed:"\u2713",failed:"\u2717",error:"!",absent:""};function O(e,t){const n=`${t===void 0?"":`${t}: `}${e.replace("_"," ")}`;return l`<i class="${e}" role="img" aria-label="${n}">${pe[e]??"\u2013"}</i>`}function y(e){const t=e.length-W;return t>0?`${e.slice(0,W)}
\u2026 ${(0,le.hS)(t,"more character")} in the JSON report`:e}const P=e=>l`<p class="said" dir="auto">${e}</p>`,b=(e,t)=>l`<dt>${e}</dt><dd>${t}</dd>`,T=e=>l`<span class="muted">${e}</span>`,G=(e,t)=>l`<div class="sides"><div><small>Before</small>${e}</div>
<div><small>Now</small>${t}</div></div>`;function ue({now:e,before:t},{run:n,compare:a}){if(!(e&&t&&t.actual_output!==e.actual_output))return e?.actual_output?P(y(e.actual_output)):T((0,h.vv)(e,n));const[i,s]=a(y(t.actual_output),y(e.actual_output));return G(P(i),P(s))}function J(e,t,n){return t?.length===0?n&&b(e,T("(none)")):t&&b(e,t)}function me({now:e,before:t},n){const[a,o]=[t,e].map(i=>i?.tools_called?.map(s=>l`<code>${y((0,h.GC)(s))}</code>`));return!t||!(0,h.gv)(t,e)?J("Tools",o,(0,h.rI)(
n,"tools")):b("Tools",G(a?.length?a:T("(none)"),o?.length?o:T("(none)")))}function K(e,t,n){const a=e.now?.retrieval_context?.map(o=>l`<p class="chunk" dir="auto">${y(o)}</p>`);return l`<dl>${[b("Question",P(y(e.input))),me(e,t),J("Chunks",a,(0,h.rI)(t,"retrieval")),b("Answer",ue(e,n))]}</dl>`}function fe(e,t,n){return(0,h.WJ)(e,t).map((a,o,{length:i})=>{if(i===1)return K(a,e,n);const{failed:s,now:r}=a,c=[...s?["failed here"]:[],...r?(0,h.im)(r.latency_ms,r.cost,n.run):[]];return l`<div class="turn${s&&
" at-fault"}"><h3>Turn ${o+1} <small>${c.join(" \xB7 ")}</small></h3>
${K(a,e,n)}</div>`})}function he(e,t,n){const{attempts:a,reason:o,file:i,line:s}=e,{checks:r}=e.shown,c=r.some(({status:m})=>m===e.status&&m!=="passed"),p=r.map(m=>l`<p class="check">${O(m.status)}<span><b>${(0,h.AS)(m)}</b> ${E(m.reason)}</span></p>`),d=(0,h.md)(e),x=[r.length>0&&b("Checks",p),o&&!c&&b("Reason",E(o)),d.length>0&&b("Notes",d.join(" \xB7 ")),a.length>1&&b("Attempts",l`<span class="attempts">${a.map(({status:m})=>O(m))}</span>`)],v=Q((0,h.df)(e),n.renderOptions.linkTo?.(i,s)),f=ce(
[v,...(0,h.HS)(e,n.run)]," \xB7 ");return l`<div class="detail">${fe(e,t,n)}<dl>${x}</dl><p class="muted">${f}</p></div>`}class ge{diff(t,n,a={}){let o;typeof a=="function"?(o=a,a={}):"callback"in a&&(o=a.callback);const i=this.castInput(t,a),s=this.castInput(n,a),r=this.removeEmpty(this.tokenize(i,a)),c=this.removeEmpty(this.tokenize(s,a));return this.diffWithOptionsObj(r,c,a,o)}diffWithOptionsObj(t,n,a,o){var i;const s=u=>{if(u=this.postProcess(u,a),o){setTimeout(function(){o(u)},0);return}else
return u},r=n.length,c=t.length;let p=1,d=r+c;a.maxEditLength!=null&&(d=Math.min(d,a.maxEditLength));const x=(i=a.timeout)!==null&&i!==void 0?i:1/0,v=Date.now()+x,f=[{oldPos:-1,lastComponent:void 0}];let m=this.extractCommon(f[0],n,t,0,a);if(f[0].oldPos+1>=c&&m+1>=r)return s(this.buildValues(f[0].lastComponent,n,t));let D=-1/0,B=1/0;const ne=()=>{for(let u=Math.max(D,-p);u<=Math.min(B,p);u+=2){let w;const k=f[u-1],S=f[u+1];k&&(f[u-1]=void 0);let F=!1;if(S){const oe=S.oldPos-u;F=S&&0<=oe&&oe<r}const ae=k&&
k.oldPos+1<c;if(!F&&!ae){f[u]=void 0;continue}if(!ae||F&&k.oldPos<S.oldPos?w=this.addToPath(S,!0,!1,0,a):w=this.addToPath(k,!1,!0,1,a),m=this.extractCommon(w,n,t,u,a),w.oldPos+1>=c&&m+1>=r)return s(this.buildValues(w.lastComponent,n,t))||!0;f[u]=w,w.oldPos+1>=c&&(B=Math.min(B,u-1)),m+1>=r&&(D=Math.max(D,u+1))}p++};if(o)(function u(){setTimeout(function(){if(p>d||Date.now()>v)return o(void 0);ne()||u()},0)})();else for(;p<=d&&Date.now()<=v;){const u=ne();if(u)return u}}addToPath(t,n,a,o,i){const s=t.
lastComponent;return s&&!i.oneChangePerToken&&s.added===n&&s.removed===a?{oldPos:t.oldPos+o,lastComponent:{count:s.count+1,added:n,removed:a,previousComponent:s.previousComponent}}:{oldPos:t.oldPos+o,lastComponent:{count:1,added:n,removed:a,previousComponent:s}}}extractCommon(t,n,a,o,i){const s=n.length,r=a.length;let c=t.oldPos,p=c-o,d=0;for(;p+1<s&&c+1<r&&this.equals(a[c+1],n[p+1],i);)p++,c++,d++,i.oneChangePerToken&&(t.lastComponent={count:1,previousComponent:t.lastComponent,added:!1,removed:!1});
return d&&!i.oneChangePerToken&&(t.lastComponent={count:d,previousComponent:t.lastComponent,added:!1,removed:!1}),t.oldPos=c,p}equals(t,n,a){return a.comparator?a.comparator(t,n):t===n||!!a.ignoreCase&&t.toLowerCase()===n.toLowerCase()}removeEmpty(t){const n=[];for(let a=0;a<t.length;a++)t[a]&&n.push(t[a]);return n}castInput(t,n){return t}tokenize(t,n){return Array.from(t)}join(t){return t.join("")}postProcess(t,n){return t}get useLongestToken(){return!1}buildValues(t,n,a){const o=[];let i;for(;t;)
o.push(t),i=t.previousComponent,delete t.previousComponent,t=i;o.reverse();const s=o.length;let r=0,c=0,p=0;for(;r<s;r++){const d=o[r];if(d.removed)d.value=this.join(a.slice(p,p+d.count)),p+=d.count;else{if(!d.added&&this.useLongestToken){let x=n.slice(c,c+d.count);x=x.map(function(v,f){const m=a[p+f];return m.length>v.length?m:v}),d.value=this.join(x)}else d.value=this.join(n.slice(c,c+d.count));c+=d.count,d.added||(p+=d.count)}}return o}}class xe extends ge{tokenize(t){return t.slice()}join(t){
return t}removeEmpty(t){return t}}const be=new xe;function ve(e,t,n){return be.diff(e,t,n)}const we=400,$e=1e3,U=/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c]*|\s+|.(?:\u200d.|[\p{M}\p{EMod}])*/gsu;function ye(e){const t=[];for(const[n,{value:a,added:o,removed:i}]of e.entries()){const s=a.join(""),r=o||i||s.trim()===""&&n>0&&n<e.length-1;t.at(-1)?.isChanged!==r&&t.push({isChanged:r,before:"",after:""});const c=t.at(-1);o||(c.before+=s),i||(c.after+=s)}return t}function Z(e,t){
const n=t.trim(),a=t.indexOf(n);return n?l`${t.slice(0,a)}<${e}>${n}</${e}>${t.slice(a+n.length)}`:t}function Ce(){let e=$e;return(t,n)=>{if(e<=0)return[t,n];const a=performance.now(),o={maxEditLength:we,timeout:e},i=ve(t.match(U)??[],n.match(U)??[],o);if(e-=performance.now()-a,!i)return[t,n];const s=ye(i);return[s.map(r=>r.isChanged?Z("del",r.before):r.before),s.map(r=>r.isChanged?Z("ins",r.after):r.after)]}}const A=200,X=`
const [form, list, count, more] = ['filters', 'rows', 'count', 'more'].map((id) => document.getElementById(id));
const rows = [...list.children];
let limit = ${A};

function matching() {
  const show = form.elements.show.value;
  const words = form.elements.words.value.trim().toLowerCase();
  const isShown = (row) => show === 'all' || show in row.dataset;
  return rows.filter((row) => isShown(row) && (!words || row.textContent.toLowerCase().includes(words)));
}

function update() {
  const found = matching();
  const shown = new Set(found.slice(0, limit));
  for (const row of rows) row.toggleAttribute('hidden', !shown.has(row));
  count.textContent = found.length === 0 ? 'No case matches.' : 'Showing ' + shown.size + ' of ' + found.length;
  more.hidden = shown.size === found.length;
  return found;
}

function reveal(hash) {
  const row = document.getElementById(hash.slice(1));
  if (row?.parentNode !== list) return;
  row.hidden = false;
  row.open = true;
  row.scrollIntoView();
  row.firstElementChild.focus();
}

form.addEventListener('submit', (event) => event.preventDefault());
form.addEventListener('input', () => {
  limit = ${A};
  update();
});
more.addEventListener('click', () => {
  const first = limit;
  limit += ${A};
  update()[first].firstElementChild.focus();
});
for (const link of document.querySelectorAll('a[href^="#"]')) link.addEventListener('click', () => reveal(link.hash));
addEventListener('hashchange', () => reveal(location.hash));
update();
reveal(location.hash);
`,ke=5,Se=3,Le={regressed:"bad",failed:"bad",error:"warn",flaky:"warn",inherited:"warn","still failing":"warn",fixed:"good"},Y=({version:e,cases:t})=>({version:e,results:new Map(t.map(n=>[n.id,n]))}),z=(e,t="plain")=>l`<span class="badge ${t}">${e}</span>`,q=e=>`case-${Buffer.from(e).toString("base64url")}`;function Ee(e,t,n,a){const o=(0,I.li)(e),i=e.change==="new"&&a.run.baseline!==null;return{id:e.id,question:e.inputs[0],badges:[o!=="passed"&&z(o,Le[o]),i&&z("new"),e.edited&&z("edited")],latency:(0,H.
QM)(e.shown),isChanged:i||e.edited||!["unchanged","new"].includes(e.change),isFailing:e.status==="failed"||e.status==="error",isOpen:n,detail:he(e,t,a)}}function Pe(e,t){const n=l`<div class="detail"><p class="muted">This case is no longer in the suite.</p></div>`;return{id:e,question:t,badges:z("removed","warn"),isChanged:!0,isFailing:!1,isOpen:!1,detail:n}}function Te({run:e,earlier:t},n){const a={run:e,renderOptions:n,compare:Ce()},o=t.find(d=>d.run===e.baseline_run),i=o&&Y(o).results,s=new Set(
(0,I.Lf)(e).slice(0,Se)),r=({id:d,before:x,inputs:v})=>{const f=e.answers_hidden?void 0:i?.get(d);return x??(f?.inputs[0]===v[0]?f?.shown.turns:void 0)},c=[...(0,I.ri)(e.cases).map(d=>Ee(d,r(d),s.has(d),a)),...e.removed.map(d=>Pe(d,i?.get(d)?.inputs[0]))],p=d=>Number(d.isFailing||d.isChanged);return c.sort((d,x)=>p(x)-p(d))}function Ae(e,t,n){const a=n.map(({version:i,results:s})=>O(s.get(e.id)?.status??"absent",i)),o=[e.isChanged&&" data-changed",e.isFailing&&" data-failing",e.isOpen&&" open"];
return l`<details id="${q(e.id)}"${o}${t>=A&&" hidden"}><summary>
<span class="name"><span><bdi>${e.id}</bdi>${e.badges}</span><small dir="auto">${(0,M.$Q)(e.question??"",160)}</small></span>
<span class="latency">${typeof e.latency=="number"&&(0,h.k2)(e.latency)}</span><span class="cells">${a}</span>
</summary>${e.detail}</details>\n`}function R(e,t,n){return l`<label><input type="radio" name="show" value="${e}"${e==="all"&&" checked"}>${t} <small>${n}</small></label>`}function ze(e,t){const{run:n,earlier:a}=e,i=[...a.filter(r=>r.run!==n.run).slice(0,ke).reverse(),n].map(Y),s=Te(e,t);return l`<section class="card cases"><form id="filters"><h2>Cases</h2><fieldset aria-label="Show">
${R("all","All",s.length)}
${R("changed","Changed",s.filter(r=>r.isChanged).length)}
${R("failing","Failing",s.filter(r=>r.isFailing).length)}
</fieldset><input type="search" name="words" dir="auto" placeholder="Search" aria-label="Search the cases"></form>
<div class="columns" aria-hidden="true"><span class="name">Case</span><span class="latency">Latency</span>
<span class="cells">${i.map(({version:r})=>l`<bdi title="${r}">${r}</bdi>`)}</span></div>
<div id="rows">${s.map((r,c)=>Ae(r,c,i))}</div>
<p class="paging"><span id="count" role="status"></span><button id="more" type="button" hidden>Show more</button></p></section>`}var _=g(1095),Ne=g(527),je=g(2743),N=g(4383);function Ie({label:e,parts:t,command:n}){const a=t.map(o=>typeof o=="string"?o:l`<code>${o.code}</code>`);return l`<p><b>${e}</b> ${a}${n&&l`<code class="command">${n}</code>`}</p>`}function Me(e,t){const n=s=>l`${E(s)}`.markup,a=({id:s})=>l`<a href="#${q(s)}"><bdi>${s}</bdi></a>`.markup,o=(0,N.mn)(e).map(s=>l`<li>${new $((0,N.
IP)(s,n,a))}</li>`),i=(0,je.Z)(e,t).map(Ie);return l`<header class="card ${(0,C._A)(e)}"><p class="muted"><bdi>${e.agent}</bdi> · ${e.kind} <bdi>${e.version}</bdi></p>
<h1>${(0,C.Lf)(e)}</h1><p><b>${e.score_line}</b> · ${(0,N.gt)(e).join(" \xB7 ")}</p>
${(0,C.QA)(e).map(s=>l`<p>${E(s)}</p>`)}
${o.length>0&&l`<ul>${o}</ul>`}${i.length>0&&l`<div class="steps">${i}</div>`}</header>`}function Oe({cases:e}){const t=e.flatMap(({shown:a})=>(0,H.QM)(a)??[]).sort((a,o)=>a-o),n=t[Math.floor(t.length/2)];if(n!==void 0)return`${(0,h.k2)(n)} median, ${(0,h.k2)(t.at(-1)??n)} slowest`}function Re(e){const{balance:t,budget:n,unit:a}=e.credits,o=[e.commit?.slice(0,7),e.pull_request&&`pull request ${e.pull_request}`,e.environment],i={Baseline:e.baseline??"none yet",Source:o.filter(Boolean).join(" \xB7 "),
Started:[Q(`${e.started_at.slice(0,16).replace("T"," ")} UTC`,e.run_url),` by ${e.actor}`],Spent:(0,N.EJ)(e.credits),Budget:n!==null&&(0,_.c$)(n,a),Balance:t!==null&&`${(0,_.c$)(t,a)} at the start`,Latency:Oe(e),Answers:e.answers_hidden&&"hidden by hide_answers"},s=Object.entries(i).map(([r,c])=>c&&l`<dt>${r}</dt><dd>${c}</dd>`);return l`<section class="card"><h2>This run</h2><dl>${s}</dl></section>`}const De=10;function Be(e,{run:t}){const{version:n,score:a,verdict:o,accepted:i}=e,s=a.total===0?
0:Math.round(a.passed/a.total*1e3)/10,r=o==="blocked"?"bad":o==="passed"&&i===null?"good":"warn",c=i===null?C.BO[o].toLowerCase():"accepted",p=e===t?"this run":n===t.baseline?"baseline":r!=="good"&&c,d=`${n}: ${(0,Ne.ir)(a)}, ${c}`;return l`<li class="${r}${e===t&&" now"}" title="${d}"><b>${a.passed}<wbr>/${a.total}</b>
<svg role="img" aria-label="${d}"><rect y="${(100-s).toFixed(1)}%" width="100%" height="${s}%"/></svg>
<bdi>${n}</bdi><small>${p}</small></li>`}function Fe(e){const{run:t,versions:n}=e,o=[...n.filter(({version:i})=>i!==t.version).slice(0,De-1).reverse(),t].sort((i,s)=>i.deployed_at.localeCompare(s.deployed_at));return l`<section class="card"><h2>Score by version</h2>
<ol class="chart">${o.map(i=>Be(i,e))}</ol></section>`}const ee=`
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
body { background: var(--page); color: var(--text); font: 15px/1.5 system-ui, "Noto Sans", sans-serif; overflow-wrap: anywhere; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; max-width: 1080px; margin: auto; padding: 28px 20px; }
h1 { font-size: 1.6rem; line-height: 1.25; color: var(--tone); }
h2, h3 { font-size: 1rem; }
a { color: var(--link); }
small, .muted, dt, .latency { color: var(--muted); font-size: .85rem; font-weight: 400; }
code { background: var(--sunk); border-radius: 5px; padding: 2px 6px; font: .85rem/1.6 ui-monospace, Menlo, Consolas, monospace; }
:focus-visible, label:has(:focus-visible) { outline: 2px solid var(--link); outline-offset: -2px; }

.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 18px 20px; }
header.card { display: grid; gap: 8px; border-top: 4px solid var(--tone); }
header ul { padding-inline-start: 20px; }
.steps { display: grid; gap: 4px; margin-top: 6px; padding-top: 12px; border-top: 1px solid var(--line); }
.command { user-select: all; }
.panels { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: inherit; }
dl { display: grid; grid-template-columns: 76px minmax(0, 1fr); gap: 8px 12px; align-items: baseline; }
dl:empty { display: none; }
.panels dl { margin-top: 10px; row-gap: 4px; }

.chart { display: flex; align-items: end; justify-content: center; gap: 8px; margin-top: 12px; padding: 0; list-style: none; }
.chart li { display: grid; grid-template-rows: auto 96px auto 1.3em; flex: 0 1 84px; min-width: 0; gap: 2px; text-align: center; font-size: .85rem; }
.chart b { font-size: .8rem; }
.chart bdi, .chart small, .name small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.chart svg { width: 70%; height: 100%; margin: auto; border-radius: 5px; background: var(--sunk); fill: var(--tone); fill-opacity: .45; }
.chart .now { font-weight: 600; }
.chart .now svg { fill-opacity: 1; }

.cases { padding: 0; }
form { display: flex; flex-wrap: wrap; align-items: center; gap: 10px 14px; padding: 14px 20px; }
form h2 { flex: 1; }
fieldset { display: flex; gap: 2px; padding: 2px; border: 0; border-radius: 8px; background: var(--sunk); }
label { position: relative; padding: 4px 12px; border-radius: 6px; white-space: nowrap; }
label:has(:checked) { background: var(--card); box-shadow: 0 0 0 1px var(--line); font-weight: 600; }
label input { position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; cursor: pointer; }
[type=search], button { padding: 5px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); color: inherit; font: inherit; }
.columns, summary { display: flex; align-items: center; gap: 12px; padding: 8px 14px 8px 20px; }
.columns { position: sticky; top: 0; z-index: 1; padding-left: 40px; border-top: 1px solid var(--line); background: var(--sunk); color: var(--muted); font-size: .85rem; }
details { border-top: 1px solid var(--line); scroll-margin-top: 40px; }
summary { cursor: pointer; list-style: none; }
summary:hover { background: var(--page); }
summary::-webkit-details-marker { display: none; }
summary::before { content: ""; flex: none; width: 8px; height: 8px; border: solid var(--muted); border-width: 0 2px 2px 0; box-sizing: border-box; rotate: -45deg; }
[open] > summary::before { rotate: 45deg; }
.name { display: grid; flex: 1; min-width: 0; justify-items: start; }
.name bdi { margin-right: 8px; font-weight: 600; }
.name small { max-width: 100%; }
.badge { display: inline-block; margin-right: 4px; padding: 0 8px; border-radius: 10px; background: var(--soft); color: var(--tone); font-size: .78rem; font-weight: 600; }
.cells { display: grid; grid-auto-flow: column; grid-auto-columns: 62px; justify-items: center; }
.columns bdi { align-self: center; max-width: 100%; max-height: 2.4em; overflow: hidden; line-height: 1.2; text-align: center; }
.columns bdi:last-child { color: var(--text); font-weight: 600; }
i { display: inline-block; flex: none; width: 20px; height: 20px; border-radius: 5px; background: var(--soft); color: var(--tone); font: 600 13px/20px system-ui, sans-serif; text-align: center; }
.cells i { width: 30px; height: 24px; line-height: 24px; }
i.absent { border: 1px dashed var(--line); background: none; }

.detail { display: grid; gap: 10px; padding: 6px 20px 16px 40px; }
.said, .chunk, dd code { white-space: pre-wrap; }
.said, .chunk { unicode-bidi: plaintext; }
.said { max-height: 24em; overflow: auto; padding: 6px 12px; border-radius: 8px; background: var(--sunk); }
.chunk { max-height: 9em; overflow: auto; padding: 0 10px; border-inline-start: 2px solid var(--line); font-size: .9rem; }
.detail dd > * + * { margin-top: 6px; }
.detail dd code { display: block; width: fit-content; }
.sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 10px; }
.sides > div { display: grid; grid-template-rows: auto 1fr; gap: 2px; }
del, ins { padding: 0 3px; border-radius: 3px; font-weight: 600; text-decoration: none; }
del { background: var(--before); }
ins { background: var(--after); }
.turn { display: grid; gap: 6px; margin-left: -14px; padding-left: 11px; border-left: 3px solid var(--line); }
.at-fault { border-color: var(--bad); }
.at-fault h3, .at-fault h3 small { color: var(--bad); }
.check, .attempts { display: flex; gap: 8px; align-items: baseline; }
.attempts { flex-wrap: wrap; gap: 4px; }
.paging { display: flex; justify-content: center; align-items: center; gap: 14px; padding: 10px; border-top: 1px solid var(--line); color: var(--muted); font-size: .85rem; }

@media (max-width: 720px) {
  main { padding: 12px 8px; gap: 10px; }
  h1 { font-size: 1.25rem; }
  .card:not(.cases), form { padding: 14px; }
  .panels, .sides, .detail dl { grid-template-columns: minmax(0, 1fr); }
  .detail dl { gap: 4px; }
  .detail { padding: 4px 14px 14px; }
  .turn { margin-left: 0; }
  .columns, summary { gap: 8px; padding-inline: 14px 8px; }
  .cells { grid-auto-columns: 46px; }
  .columns { font-size: .7rem; }
  .latency, .cells > :nth-last-child(n+4), .chart li:nth-last-child(n+6):not(.now) { display: none; }
  [type=search] { width: 100%; }
}
@media (scripting: none) {
  #rows [hidden] { display: block; }
  fieldset, [type=search], .paging { display: none; }
}
`,te=e=>`'sha256-${(0,de.createHash)("sha256").update(e).digest("base64")}'`;function He(e,t){const{run:n}=e,a=`style-src ${te(ee)}; script-src ${te(X)}`,o=new $(`default-src 'none'; ${a}; base-uri 'none'; form-action 'none'`);return l(re||(re=ie([`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="`,`">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>`," "," \xB7 ",`</title>
<style>`,`</style></head>
<body><main>`,`
<div class="panels">`,"",`</div>
`,`</main>
<script type="module">`,`<\/script></body></html>
`])),o,n.agent,n.version,(0,C.Lf)(n),new $(ee),Me(n,t),Fe(e),Re(n),ze(e,t),new $(X)).markup}})};export{We as id,Ge as ids,Je as modules};
