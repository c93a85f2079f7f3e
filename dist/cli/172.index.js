var ie=Object.freeze,Fe=Object.defineProperty;var re=(L,y)=>ie(Fe(L,"raw",{value:ie(y||L.slice())}));var de;const Ve=172,We=[172],Ge={3172:((L,y,f)=>{f.r(y),f.d(y,{renderHtml:()=>Be});var j=f(7598),w=f(4512),z=f(2677),A=f(8132),E=f(206);class k{markup;constructor(t){this.markup=t}}function G(e){return e instanceof k?e.markup:Array.isArray(e)?e.map(G).join(""):e||e===0?(0,A.M)(String(e)):""}function l(e,...t){return new k(e.reduce((n,a,o)=>n+G(t[o-1])+a))}function Y(e,t){return t&&/^https?:\/\//i.test(t)?l`<a href="${t}" rel="noreferrer">${e}</a>`:l`${e}`}const le=(e,t)=>e.map((n,a)=>[a>0&&t,n]);
function T(e){return(0,E.dx)(e)?e.split(/(["“”])/).map((t,n)=>n%2===1?t:l`<bdi>${t}</bdi>`):e}const ce=10;function pe(e,{run:t}){const{version:n,score:a,verdict:o,accepted:i}=e,s=a.total===0?0:Math.round(a.passed/a.total*1e3)/10,r=o==="blocked"?"bad":o==="passed"&&i===null?"good":"warn",c=i===null?w.BO[o].toLowerCase():"accepted",p=e===t?"this run":n===t.baseline?"baseline":r!=="good"&&c,d=`${n}: ${(0,z.ir)(a)}, ${c}`;return l`<li class="${r}${e===t&&" now"}" title="${d}"><b>${a.passed}<wbr>/${a.
total}</b>
<svg role="img" aria-label="${d}"><rect y="${(100-s).toFixed(1)}%" width="100%" height="${s}%"/></svg>
<bdi>${n}</bdi><small>${p}</small></li>`}function ue(e){const{run:t,versions:n}=e,o=[...n.filter(({version:i})=>i!==t.version).slice(0,ce-1).reverse(),t].sort((i,s)=>i.deployed_at.localeCompare(s.deployed_at));return l`<section class="card"><h2>Score by version</h2>
<ol class="chart">${o.map(i=>pe(i,e))}</ol></section>`}var g=f(5930),D=f(1676),fe=f(896);const K=2e4,me={passed:"\u2713",failed:"\u2717",error:"!",absent:""};function R(e,t){const n=`${t===void 0?"":`${t}: `}${e.replace("_"," ")}`;return l`<i class="${e}" role="img" aria-label="${n}">${me[e]??"\u2013"}</i>`}function C(e){const t=e.length-K;return t>0?`${e.slice(0,K)}
\u2026 ${(0,fe.h)(t,"more character")} in the JSON report`:e}const O=e=>l`<p class="said" dir="auto">${e}</p>`,v=(e,t)=>l`<dt>${e}</dt><dd>${t}</dd>`,B=e=>l`<span class="muted">${e}</span>`;function he(e,t,{run:n,compare:a}){const o=e.actual_output;if(o===null)return B((0,g.Z4)(e,n));if(t===void 0||t===o)return o===""?B("(empty)"):O(C(o));const[i,s]=a(C(t),C(o));return l`<div class="sides"><div><small>Before</small>${O(i)}</div>
<div><small>Now</small>${O(s)}</div></div>`}function Q(e,t,n){return t?.length===0?n&&v(e,B("(none)")):t&&v(e,t)}function U(e,t,n,a){const o=e.tools_called?.map(s=>l`<code>${C((0,g.GC)(s))}</code>`),i=e.retrieval_context?.map(s=>l`<p class="chunk" dir="auto">${C(s)}</p>`);return[v("Question",O(C(e.input))),Q("Tools",o,(0,g.rI)(t,"tools")),Q("Chunks",i,(0,g.rI)(t,"retrieval")),v("Answer",he(e,n,a))]}function ge(e,t,n){const{turns:a}=e;return a?a.map((o,i)=>{const s=(0,g.Yg)(e,i+1),r=[...s?["faile\
d here"]:[],...(0,g.d6)(o,n.run)].join(" \xB7 ");return l`<div class="turn${s&&" at-fault"}"><h3>Turn ${i+1} <small>${r}</small></h3>
<dl>${U(o,e,i===a.length-1?t:void 0,n)}</dl></div>`}):l`<dl>${U(e,e,t,n)}</dl>`}function xe(e,t,n){const{checks:a,outcomes:o,reason:i,file:s,line:r}=e,c=a.some(({status:m})=>m===e.status&&m!=="passed"),p=a.map(m=>l`<p class="check">${R(m.status)}<span><b>${(0,g.Tq)(m)}</b> ${T(m.reason)}</span></p>`),d=(0,g.rc)(e),x=[a.length>0&&v("Checks",p),i&&!c&&v("Reason",T(i)),d.length>0&&v("Notes",d.join(" \xB7 ")),o.length>1&&v("Attempts",l`<span class="attempts">${o.map(m=>R(m))}</span>`)],b=Y((0,g.$t)(
e),n.venue.linkTo?.(s,r)),h=le([b,...(0,g.d6)(e,n.run)]," \xB7 ");return l`<div class="detail">${ge(e,t,n)}<dl>${x}</dl><p class="muted">${h}</p></div>`}class be{diff(t,n,a={}){let o;typeof a=="function"?(o=a,a={}):"callback"in a&&(o=a.callback);const i=this.castInput(t,a),s=this.castInput(n,a),r=this.removeEmpty(this.tokenize(i,a)),c=this.removeEmpty(this.tokenize(s,a));return this.diffWithOptionsObj(r,c,a,o)}diffWithOptionsObj(t,n,a,o){var i;const s=u=>{if(u=this.postProcess(u,a),o){setTimeout(
function(){o(u)},0);return}else return u},r=n.length,c=t.length;let p=1,d=r+c;a.maxEditLength!=null&&(d=Math.min(d,a.maxEditLength));const x=(i=a.timeout)!==null&&i!==void 0?i:1/0,b=Date.now()+x,h=[{oldPos:-1,lastComponent:void 0}];let m=this.extractCommon(h[0],n,t,0,a);if(h[0].oldPos+1>=c&&m+1>=r)return s(this.buildValues(h[0].lastComponent,n,t));let H=-1/0,V=1/0;const ae=()=>{for(let u=Math.max(H,-p);u<=Math.min(V,p);u+=2){let $;const P=h[u-1],S=h[u+1];P&&(h[u-1]=void 0);let W=!1;if(S){const se=S.
oldPos-u;W=S&&0<=se&&se<r}const oe=P&&P.oldPos+1<c;if(!W&&!oe){h[u]=void 0;continue}if(!oe||W&&P.oldPos<S.oldPos?$=this.addToPath(S,!0,!1,0,a):$=this.addToPath(P,!1,!0,1,a),m=this.extractCommon($,n,t,u,a),$.oldPos+1>=c&&m+1>=r)return s(this.buildValues($.lastComponent,n,t))||!0;h[u]=$,$.oldPos+1>=c&&(V=Math.min(V,u-1)),m+1>=r&&(H=Math.max(H,u+1))}p++};if(o)(function u(){setTimeout(function(){if(p>d||Date.now()>b)return o(void 0);ae()||u()},0)})();else for(;p<=d&&Date.now()<=b;){const u=ae();if(u)
return u}}addToPath(t,n,a,o,i){const s=t.lastComponent;return s&&!i.oneChangePerToken&&s.added===n&&s.removed===a?{oldPos:t.oldPos+o,lastComponent:{count:s.count+1,added:n,removed:a,previousComponent:s.previousComponent}}:{oldPos:t.oldPos+o,lastComponent:{count:1,added:n,removed:a,previousComponent:s}}}extractCommon(t,n,a,o,i){const s=n.length,r=a.length;let c=t.oldPos,p=c-o,d=0;for(;p+1<s&&c+1<r&&this.equals(a[c+1],n[p+1],i);)p++,c++,d++,i.oneChangePerToken&&(t.lastComponent={count:1,previousComponent:t.
lastComponent,added:!1,removed:!1});return d&&!i.oneChangePerToken&&(t.lastComponent={count:d,previousComponent:t.lastComponent,added:!1,removed:!1}),t.oldPos=c,p}equals(t,n,a){return a.comparator?a.comparator(t,n):t===n||!!a.ignoreCase&&t.toLowerCase()===n.toLowerCase()}removeEmpty(t){const n=[];for(let a=0;a<t.length;a++)t[a]&&n.push(t[a]);return n}castInput(t,n){return t}tokenize(t,n){return Array.from(t)}join(t){return t.join("")}postProcess(t,n){return t}get useLongestToken(){return!1}buildValues(t,n,a){
const o=[];let i;for(;t;)o.push(t),i=t.previousComponent,delete t.previousComponent,t=i;o.reverse();const s=o.length;let r=0,c=0,p=0;for(;r<s;r++){const d=o[r];if(d.removed)d.value=this.join(a.slice(p,p+d.count)),p+=d.count;else{if(!d.added&&this.useLongestToken){let x=n.slice(c,c+d.count);x=x.map(function(b,h){const m=a[p+h];return m.length>b.length?m:b}),d.value=this.join(x)}else d.value=this.join(n.slice(c,c+d.count));c+=d.count,d.added||(p+=d.count)}}return o}}class ve extends be{tokenize(t){
return t.slice()}join(t){return t}removeEmpty(t){return t}}const we=new ve;function $e(e,t,n){return we.diff(e,t,n)}const ye=400,ke=1e3,Z=/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c]*|\s+|.(?:\u200d.|[\p{M}\p{EMod}])*/gsu;function Ce(e){const t=[];for(const[n,{value:a,added:o,removed:i}]of e.entries()){const s=a.join(""),r=o||i||s.trim()===""&&n>0&&n<e.length-1;t.at(-1)?.isChanged!==r&&t.push({isChanged:r,before:"",after:""});const c=t.at(-1);o||(c.before+=s),i||
(c.after+=s)}return t}function J(e,t){const n=t.trim(),a=t.indexOf(n);return n?l`${t.slice(0,a)}<${e}>${n}</${e}>${t.slice(a+n.length)}`:t}function Ee(){let e=ke;return(t,n)=>{if(e<=0)return[t,n];const a=performance.now(),o={maxEditLength:ye,timeout:e},i=$e(t.match(Z)??[],n.match(Z)??[],o);if(e-=performance.now()-a,!i)return[t,n];const s=Ce(i);return[s.map(r=>r.isChanged?J("del",r.before):r.before),s.map(r=>r.isChanged?J("ins",r.after):r.after)]}}const I=200,X=`
const [form, list, count, more] = ['filters', 'rows', 'count', 'more'].map((id) => document.getElementById(id));
const rows = [...list.children];
let limit = ${I};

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
  limit = ${I};
  update();
});
more.addEventListener('click', () => {
  const first = limit;
  limit += ${I};
  update()[first].firstElementChild.focus();
});
for (const link of document.querySelectorAll('a[href^="#"]')) link.addEventListener('click', () => reveal(link.hash));
addEventListener('hashchange', () => reveal(location.hash));
update();
reveal(location.hash);
`,Pe=5,Se=3,Le={regressed:"bad",failed:"bad",error:"warn",flaky:"warn",inherited:"warn","still failing":"warn",fixed:"good"},q=({version:e,cases:t})=>({version:e,results:new Map(t.map(n=>[n.id,n]))}),M=(e,t="plain")=>l`<span class="badge ${t}">${e}</span>`,_=e=>`case-${Buffer.from(e).toString("base64url")}`;function Te(e,t,n,a){const o=(0,D.YP)(e),i=e.change==="new"&&a.run.baseline!==null;return{id:e.id,question:e.input,badges:[o!=="passed"&&M(o,Le[o]),i&&M("new"),e.edited&&M("edited")],latency:e.
latency_ms,isChanged:i||e.edited||!["unchanged","new"].includes(e.change),isFailing:e.status==="failed"||e.status==="error",isOpen:n,detail:xe(e,t,a)}}function Oe(e,t){const n=l`<div class="detail"><p class="muted">This case is no longer in the suite.</p></div>`;return{id:e,question:t,badges:M("removed","warn"),isChanged:!0,isFailing:!1,isOpen:!1,detail:n}}function Ie({run:e,earlier:t},n){const a={run:e,venue:n,compare:Ee()},o=t.find(d=>d.run===e.baseline_run),i=o&&q(o).results,s=new Set((0,D.Et)(
e).slice(0,Se)),r=({id:d,previous_output:x,input:b})=>{const h=e.answers_hidden?void 0:i?.get(d);return x??(h?.input===b?h.actual_output??void 0:void 0)},c=[...(0,D.k7)(e.cases).map(d=>Te(d,r(d),s.has(d),a)),...e.removed.map(d=>Oe(d,i?.get(d)?.input))],p=d=>Number(d.isFailing||d.isChanged);return c.sort((d,x)=>p(x)-p(d))}function Me(e,t,n){const a=n.map(({version:i,results:s})=>R(s.get(e.id)?.status??"absent",i)),o=[e.isChanged&&" data-changed",e.isFailing&&" data-failing",e.isOpen&&" open"];return l`<details id="${_(
e.id)}"${o}${t>=I&&" hidden"}><summary>
<span class="name"><span><bdi>${e.id}</bdi>${e.badges}</span><small dir="auto">${(0,E.$Q)(e.question??"",160)}</small></span>
<span class="latency">${typeof e.latency=="number"&&(0,g.k2)(e.latency)}</span><span class="cells">${a}</span>
</summary>${e.detail}</details>\n`}function F(e,t,n){return l`<label><input type="radio" name="show" value="${e}"${e==="all"&&" checked"}>${t} <small>${n}</small></label>`}function Ne(e,t){const{run:n,earlier:a}=e,i=[...a.filter(r=>r.run!==n.run).slice(0,Pe).reverse(),n].map(q),s=Ie(e,t);return l`<section class="card cases"><form id="filters"><h2>Cases</h2><fieldset aria-label="Show">
${F("all","All",s.length)}
${F("changed","Changed",s.filter(r=>r.isChanged).length)}
${F("failing","Failing",s.filter(r=>r.isFailing).length)}
</fieldset><input type="search" name="words" dir="auto" placeholder="Search" aria-label="Search the cases"></form>
<div class="columns" aria-hidden="true"><span class="name">Case</span><span class="latency">Latency</span>
<span class="cells">${i.map(({version:r})=>l`<bdi title="${r}">${r}</bdi>`)}</span></div>
<div id="rows">${s.map((r,c)=>Me(r,c,i))}</div>
<p class="paging"><span id="count" role="status"></span><button id="more" type="button" hidden>Show more</button></p></section>`}var ee=f(8868),je=f(5587),N=f(4931);function ze({label:e,parts:t,command:n}){const a=t.map(o=>typeof o=="string"?o:l`<code>${o.code}</code>`);return l`<p><b>${e}</b> ${a}${n&&l`<code class="command">${n}</code>`}</p>`}function Ae(e,t){const n=s=>l`${T(s)}`.markup,a=({id:s})=>l`<a href="#${_(s)}"><bdi>${s}</bdi></a>`.markup,o=(0,N.h$)(e).map(s=>l`<li>${new k((0,N.IP)(s,
n,a))}</li>`),i=(0,je.Z)(e,t).map(ze);return l`<header class="card ${(0,w.YV)(e)}"><p class="muted"><bdi>${e.agent}</bdi> · ${e.kind} <bdi>${e.version}</bdi></p>
<h1>${(0,w.gD)(e)}</h1><p><b>${e.score_line}</b> · ${(0,N.xS)(e).join(" \xB7 ")}</p>
${(0,w.QA)(e).map(s=>l`<p>${T(s)}</p>`)}
${o.length>0&&l`<ul>${o}</ul>`}${i.length>0&&l`<div class="steps">${i}</div>`}</header>`}function De({cases:e}){const t=e.flatMap(({latency_ms:a})=>a??[]).sort((a,o)=>a-o),n=t[Math.floor(t.length/2)];if(n!==void 0)return`${(0,g.k2)(n)} median, ${(0,g.k2)(t.at(-1)??n)} slowest`}function Re(e){const{balance:t,budget:n,unit:a}=e.credits,o=[e.commit?.slice(0,7),e.pull_request&&`pull request ${e.pull_request}`,e.environment],i={Baseline:e.baseline??"none yet",Source:o.filter(Boolean).join(" \xB7 "),Started:[
Y(`${e.started_at.slice(0,16).replace("T"," ")} UTC`,e.run_url),` by ${e.actor}`],Spent:(0,N.EJ)(e.credits),Budget:n!==null&&(0,ee.c$)(n,a),Balance:t!==null&&`${(0,ee.c$)(t,a)} at the start`,Latency:De(e),Answers:e.answers_hidden&&"hidden by hide_answers"},s=Object.entries(i).map(([r,c])=>c&&l`<dt>${r}</dt><dd>${c}</dd>`);return l`<section class="card"><h2>This run</h2><dl>${s}</dl></section>`}const te=`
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
`,ne=e=>`'sha256-${(0,j.createHash)("sha256").update(e).digest("base64")}'`;function Be(e,t){const{run:n}=e,a=`style-src ${ne(te)}; script-src ${ne(X)}`,o=new k(`default-src 'none'; ${a}; base-uri 'none'; form-action 'none'`);return l(de||(de=re([`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="`,`">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>`," "," \xB7 ",`</title>
<style>`,`</style></head>
<body><main>`,`
<div class="panels">`,"",`</div>
`,`</main>
<script type="module">`,`<\/script></body></html>
`])),o,n.agent,n.version,(0,w.gD)(n),new k(te),Ae(n,t),ue(e),Re(n),Ne(e,t),new k(X)).markup}}),8132:((L,y,f)=>{f.d(y,{M:()=>z});var j=f(206);const w={"&":"&amp;","<":"&lt;",">":"&gt;",'"':"&quot;","'":"&#39;","::":":&#58;","##[":"##&#91;"};function z(A){return(0,j.g$)(A).replace(/[&<>"']|::|##\[/g,E=>w[E]??E)}})};export{Ve as id,We as ids,Ge as modules};
