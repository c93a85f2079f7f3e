var $e=Object.freeze,It=Object.defineProperty;var ye=(B,z)=>$e(It(B,"raw",{value:$e(z||B.slice())}));var Se;const zt=2414,Ft=[2414],jt={20033:((B,z,f)=>{f.r(z),f.d(z,{renderHtml:()=>Mt});var ee=f(77598),A=f(14512),te=f(35024),F=f(63416),h=f(75930),P=f(47923),$=f(80206),G=f(56092);class k{markup;constructor(t){this.markup=t}}function ne(e){return e instanceof k?e.markup:Array.isArray(e)?e.map(ne).join(""):e||e===0?(0,$.My)(String(e)):""}function d(e,...t){return new k(e.reduce((n,s,a)=>n+ne(t[a-1])+s))}function se(e,t){return t&&/^https?:\/\//i.test(t)?d`<a href="${t}" rel="noreferrer">${e}</a>`:
d`${e}`}const V=(e,t)=>e.map((n,s)=>[s>0&&t,n]),w=(e,t)=>d`<dt>${e}</dt><dd>${t}</dd>`,j=e=>d`<span class="muted">${e}</span>`,ke=/\p{L}[\p{L}\p{M}]*/gu,[Ce,ae]=["\u200E","\u200F"],Te=1/3;function W(e){if(!(0,$.dx)(e))return!1;const t=e.match(ke)??[];return t.filter($.dx).length>=t.length*Te}const Ee=e=>W(e)?ae:"";function Q(e){return(0,$.dx)(e)?e.replace(/.+/g,t=>{const n=W(t);return n===(0,$.dx)(t.match(/\p{L}/u)?.[0]??"")?t:(n?ae:Ce)+t}):e}function Re(e){const t=[];let[n,s]=[0,0];for(const{0:a,
index:o}of e.matchAll(/["“”]/g)){const r=n===0||a==="\u201C"||/^[\s(…]"[^\s;,.]/.test(e.slice(o-1,o+2));if(n+=r?1:-1,n!==(r?1:0))continue;const i=r?o+1:o;t.push(e.slice(s,i)),s=i}return[...t,e.slice(s)]}function S(e){if(!(0,$.dx)(e))return e;const t=Re(e),n=t.filter((a,o)=>o%2===0).join(" "),s=t.map((a,o)=>o%2===0?a:d`<bdi>${Q(a)}</bdi>`);return d`<bdi dir="${W(n)?"rtl":"ltr"}">${s}</bdi>`}var b=f(97635);function Le(e){const{change:t,record_before:n,doubt:s,blocking:a}=e,o=(0,b.XF)(e.attempts);
if(n&&(0,b.oU)(o)>0&&(a||t==="regressed"||t==="fixed"))return d`<small>${(0,b.rm)(n)} →</small> ${(0,b.rm)(o)}`;const r=[(0,b.MA)((0,G.aE)(e),s),o].find(b.oU);return r&&d`${(0,b.rm)(r)} <small>of ${(0,b.oU)(r)}</small>`}function Ae(e){const{doubt:t,blocked_since:n}=e,s=(0,G.aE)(e);return(0,b.oU)(s)>0&&w("Record",[`passed ${(0,b.O1)(s)} in releases`,t&&d`, then ${(0,b.O1)(t)} since <bdi>${t.since}</bdi>`,n&&d` · blocked since <bdi>${n}</bdi>`])}class Pe{diff(t,n,s={}){let a;typeof s=="function"?
(a=s,s={}):"callback"in s&&(a=s.callback);const o=this.castInput(t,s),r=this.castInput(n,s),i=this.removeEmpty(this.tokenize(o,s)),l=this.removeEmpty(this.tokenize(r,s));return this.diffWithOptionsObj(i,l,s,a)}diffWithOptionsObj(t,n,s,a){var o;const r=u=>{if(u=this.postProcess(u,s),a){setTimeout(function(){a(u)},0);return}else return u},i=n.length,l=t.length;let c=1,p=i+l;s.maxEditLength!=null&&(p=Math.min(p,s.maxEditLength));const x=(o=s.timeout)!==null&&o!==void 0?o:1/0,v=Date.now()+x,m=[{oldPos:-1,
lastComponent:void 0}];let g=this.extractCommon(m[0],n,t,0,s);if(m[0].oldPos+1>=l&&g+1>=i)return r(this.buildValues(m[0].lastComponent,n,t));let C=-1/0,L=1/0;const T=()=>{for(let u=Math.max(C,-c);u<=Math.min(L,c);u+=2){let y;const E=m[u-1],R=m[u+1];E&&(m[u-1]=void 0);let _=!1;if(R){const ve=R.oldPos-u;_=R&&0<=ve&&ve<i}const xe=E&&E.oldPos+1<l;if(!_&&!xe){m[u]=void 0;continue}if(!xe||_&&E.oldPos<R.oldPos?y=this.addToPath(R,!0,!1,0,s):y=this.addToPath(E,!1,!0,1,s),g=this.extractCommon(y,n,t,u,s),y.
oldPos+1>=l&&g+1>=i)return r(this.buildValues(y.lastComponent,n,t))||!0;m[u]=y,y.oldPos+1>=l&&(L=Math.min(L,u-1)),g+1>=i&&(C=Math.max(C,u+1))}c++};if(a)(function u(){setTimeout(function(){if(c>p||Date.now()>v)return a(void 0);T()||u()},0)})();else for(;c<=p&&Date.now()<=v;){const u=T();if(u)return u}}addToPath(t,n,s,a,o){const r=t.lastComponent;return r&&!o.oneChangePerToken&&r.added===n&&r.removed===s?{oldPos:t.oldPos+a,lastComponent:{count:r.count+1,added:n,removed:s,previousComponent:r.previousComponent}}:
{oldPos:t.oldPos+a,lastComponent:{count:1,added:n,removed:s,previousComponent:r}}}extractCommon(t,n,s,a,o){const r=n.length,i=s.length;let l=t.oldPos,c=l-a,p=0;for(;c+1<r&&l+1<i&&this.equals(s[l+1],n[c+1],o);)c++,l++,p++,o.oneChangePerToken&&(t.lastComponent={count:1,previousComponent:t.lastComponent,added:!1,removed:!1});return p&&!o.oneChangePerToken&&(t.lastComponent={count:p,previousComponent:t.lastComponent,added:!1,removed:!1}),t.oldPos=l,c}equals(t,n,s){return s.comparator?s.comparator(t,
n):t===n||!!s.ignoreCase&&t.toLowerCase()===n.toLowerCase()}removeEmpty(t){const n=[];for(let s=0;s<t.length;s++)t[s]&&n.push(t[s]);return n}castInput(t,n){return t}tokenize(t,n){return Array.from(t)}join(t){return t.join("")}postProcess(t,n){return t}get useLongestToken(){return!1}buildValues(t,n,s){const a=[];let o;for(;t;)a.push(t),o=t.previousComponent,delete t.previousComponent,t=o;a.reverse();const r=a.length;let i=0,l=0,c=0;for(;i<r;i++){const p=a[i];if(p.removed)p.value=this.join(s.slice(
c,c+p.count)),c+=p.count;else{if(!p.added&&this.useLongestToken){let x=n.slice(l,l+p.count);x=x.map(function(v,m){const g=s[c+m];return g.length>v.length?g:v}),p.value=this.join(x)}else p.value=this.join(n.slice(l,l+p.count));l+=p.count,p.added||(c+=p.count)}}return a}}class Oe extends Pe{tokenize(t){return t.slice()}join(t){return t}removeEmpty(t){return t}}const Me=new Oe;function Ie(e,t,n){return Me.diff(e,t,n)}const Ne=400,ze=1e3,Fe=20,oe=80,je=120,re=/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c]*|\s+|.(?:\u200d.|[\p{M}\p{EMod}])*/gsu;
function He(e){const t=[];for(const[n,{value:s,added:a,removed:o}]of e.entries()){const r=s.join(""),i=a||o||r.trim()===""&&n>0&&n<e.length-1;t.at(-1)?.isChanged!==i&&t.push({isChanged:i,before:"",after:""});const l=t.at(-1);a||(l.before+=r),o||(l.after+=r)}return t}function ie(e,t){const n=t.trim(),s=t.indexOf(n);return n?d`${t.slice(0,s)}<${e}>${n}</${e}>${t.slice(s+n.length)}`:t}function de(e,t,n,s){const a=t===0?0:le(e,t),o=n===0?e.length:le(e,Math.max(0,e.length-n));if(o-a<je)return e;const r=d`<button type="button" class="fold">${s}</button>`;
return d`${e.slice(0,a)}${Ee(e)}${r}<span hidden>${e.slice(a,o)}</span>${e.slice(o)}`}function le(e,t){const n=e.slice(t,t+30),s=n.search(/\s/);return t+(s>=0?s:Math.max(0,n.search(/[^\p{M}\p{Cs}]/u)))}function De(){let e=ze;return(t,n)=>{const s=performance.now(),a=e>0?Ne:Fe,o=Ie(t.match(re)??[],n.match(re)??[],{maxEditLength:a});if(e-=performance.now()-s,!o)return[t,n];const r=He(o).map((i,l,{length:c})=>{if(i.isChanged)return[ie("del",i.before),ie("ins",i.after)];const p=de(i.after,l===0?0:oe,
l===c-1?0:oe,"unchanged text");return[p,p]});return[r.map(([i])=>i),r.map(([,i])=>i)]}}const Ue=240;function O(e,{longestText:t}){const n=e.length-t,s=n>0?`
\u2026 ${(0,F.hS)(n,"more character")} in the JSON report`:"";return Q(e.slice(0,t))+s}const M=e=>d`<p class="said" dir="auto">${e}</p>`;function J(e,t,{before:n}){return d`<div class="sides"><div><small>Before, on <bdi>${n?.version}</bdi></small>${e}</div><div><small>Now</small>${t}</div></div>`}function Be({now:e,before:t},n){if(!e||!e.actual_output&&!t?.actual_output)return j((0,h.vv)(e,n.run));const s=O(e.actual_output,n);if(!t)return M(s);if(t.actual_output===e.actual_output)return[M(s),d`<p class="muted">same answer as <bdi>${n.
before?.version}</bdi></p>`];const[a,o]=n.compare(O(t.actual_output,n),s);return J(M(a),M(o),n)}const I=e=>e?.length?e:j(e?"(none)":"(not reported)");function ce(e,t,n){return t&&(t.length>0||n)&&w(e,I(t))}function Ge({now:e,before:t},n,s){const a=o=>o?.tools_called?.map(r=>d`<code>${S(O((0,h.oR)(r),s))}</code>`);return!e||!t||!(0,h.gv)(t,e)?ce("Tools",a(e),(0,h.rI)(n,"tools")):w("Tools",J(I(a(t)),I(a(e)),s))}function Ve({now:e,before:t},n,s){const[a,o]=[t?.retrieval_context,e?.retrieval_context],
r=new Set(o?.filter(c=>a?.includes(c))),i=(c,p="")=>c?.map(x=>{const v=de(O(x,s),Ue,0,"the rest");return d`<p class="chunk" dir="auto">${p&&!r.has(x)&&d`<b class="${p}">${p}</b>`}${v}</p>`});return e&&a&&[...a,...o??[]].some(c=>!r.has(c))?w("Chunks",J(I(i(a,"gone")),I(i(o,"new")),s)):ce("Chunks",i(o),(0,h.rI)(n,"retrieval"))}function pe(e,t,n){return d`<dl>${[w(e.now?.simulated?"Simulated user":"Question",M(O(e.input,n))),Ge(e,t,n),Ve(e,t,n),w("Answer",Be(e,n))]}</dl>`}function ue(e,t){return(0,h.
WJ)(e,t.before?.answers??[]).map((n,s,{length:a})=>{if(a===1)return pe(n,e,t);const{failed:o,now:r}=n,i=[...o?["failed here"]:[],...r?(0,h.im)(r.latency_ms,r.cost,t.run):[]];return d`<div class="turn${o&&" at-fault"}"><h3>Turn ${s+1} <small>${i.join(" \xB7 ")}</small></h3>
${pe(n,e,t)}</div>`})}const We={passed:"\u2713",failed:"\u2717",error:"!",absent:""};function H(e,t){const n=`${t===void 0?"":`${t}: `}${e.replace("_"," ")}`;return d`<i class="${e}" role="img" aria-label="${n}">${We[e]??"\u2013"}</i>`}function fe(e,t){const{attempts:n,status:s}=e,{checks:a}=e.shown,o=s!=="passed"&&a.some(c=>c.status===s),r=e.reason??(s==="not_run"?t.reasons[0]?.text:void 0),i=a.map(c=>d`<p class="check">${H(c.status)}<span><b>${(0,h.AS)(c)}</b> ${S(c.reason)}</span></p>`),l=(0,h.
md)(e);return d`<dl>${[a.length>0&&w("Checks",i),r&&!o&&w("Reason",S(r)),l.length>0&&w("Notes",V(l.map(S)," \xB7 ")),n.length>1&&w("Attempts",d`<span class="attempts">${n.map(c=>H(c.status))}</span>`),Ae(e),e.tags&&w("Tags",V(e.tags.map(c=>d`<bdi>${c}</bdi>`),", "))]}</dl>`}function Qe(e,{run:t,columns:n}){const s=n.find(({role:o})=>o==="baseline"),a=s?.results.get(e.id);return e.before?{version:e.was_on??t.baseline??"an earlier version",answers:e.before}:s&&![t,s.run].some(G.kJ)&&a?.inputs[0]===
e.inputs[0]&&a?{version:s.run.version,answers:a.shown.turns}:void 0}function Je(e,t){const{run:n,renderOptions:s}=t,a=se((0,h.df)(e),s.linkTo?.(e.file,e.line));return[ue(e,{...t,before:Qe(e,t)}),fe(e,n),d`<p class="muted">${V([a,...(0,h.HS)(e,n)]," \xB7 ")}</p>`]}function Ke(e,t,n){const s=e.shown.turns.length===0&&e.status!=="error"&&e.status!=="not_run",a=d`<h3>On <bdi>${t.version}</bdi>: ${e.status.replace("_"," ")}</h3>`;return s?d`${a}<p>${j("For its answer, run")} <code>agent-gate show --run ${t.
run}</code></p>`:[a,ue(e,{...n,run:t}),fe(e,t)]}function Xe(e,t){const n=t.columns.flatMap((o,r)=>{const i=o.results.get(e);return i||o.role==="this run"?[{...o,index:r,result:i}]:[]}),s=n.map(({index:o,heading:r,role:i,result:l})=>d`<button type="button" data-column="${o}" aria-pressed="${String(i==="this run")}"><bdi>${r}</bdi>${H(l?.status??"absent")}</button>`),a=n.map(({index:o,run:r,role:i,result:l})=>{const c=l?i==="this run"?Je(l,t):Ke(l,r,t):d`<p class="muted">This case is no longer in the suite.</p>`;
return d`<div class="panel" data-column="${o}"${i!=="this run"&&" hidden"}>${c}</div>`});return d`<div class="detail">${n.length>1&&d`<div class="tabs" role="group" aria-label="Version">${s}</div>`}${a}</div>`}var K=f(88850);const X=8,qe=/[\p{L}\p{N}]+|[^\p{L}\p{N}]+/gu;function Ye({run:e,earlier:t}){const n=(0,K.N)([...t,e]),s=_e(n.map(({version:a})=>a));return n.map(a=>({run:a,heading:s.get(a.version)??a.version,role:a===e?"this run":a.run===e.baseline_run?"baseline":void 0,results:new Map(a.cases.
map(o=>[o.id,o]))}))}function Ze(e){const t=e.split(/(?<=-)/);return e.length<=X||t.length===2&&t.every(({length:n})=>n<=X)}function _e(e){const t=[...new Set(e)].filter(r=>!Ze(r)),n=t.map(r=>r.match(qe)??[]),s=()=>n.every(r=>r.length>1&&r.at(-1)===n[0]?.at(-1));let a="";for(;n.length>1&&s();){for(const r of n)r.pop();a="\u2026"}const o=Math.max(0,...n.map(({length:r})=>r));for(let r=1;r<=o;r++){const i=n.map(l=>{const c=l.slice(-r).map(p=>(0,$.$Q)(p,X));return`${l.length>r?"\u2026":""}${c.join(
"")}${a}`.replace("\u2026\u2026","\u2026")});if(new Set(i).size===t.length)return new Map(t.map((l,c)=>[l,i[c]??l]))}return new Map}var et=f(38522);const tt=5e5,nt=5e5,st=45e5,at=/(?<=>)[^<]{160,}/g;class ot{#t=new Map;#n=[];#e={texts:[],details:[],characters:0};#s=0;#a=0;get isFull(){return this.#a>=st}add(t){if(this.#s+=t.markup.length,this.#s<=tt)return t;this.#e.details.push(t.markup.replace(at,n=>`<!--${this.#r(n)}-->`)),this.#e.characters+=t.markup.length,this.#e.characters>=nt&&this.#o()}render(){
return this.#e.details.length>0&&this.#o(),new k(this.#n.map(t=>`<script type="application/gzip">${t}<\/script>
`).join(""))}#r(t){const n=(0,ee.createHash)("sha256").update(t).digest("base64");return this.#t.has(n)||(this.#t.set(n,this.#t.size),this.#e.texts.push(t)),this.#t.get(n)}#o(){const t=(0,et.gzipSync)(JSON.stringify(this.#e)).toString("base64");this.#n.push(t),this.#a+=t.length,this.#e={texts:[],details:[],characters:0}}}var rt=f(25576);const D=200,it=String(rt.n).replace(/[\u007f-\uffff]/g,e=>`\\u${e.charCodeAt(0).toString(16).padStart(4,"0")}`),he=String.raw`
const [list, count, more, unfilter] = ['rows', 'count', 'more', 'unfilter'].map((id) => document.getElementById(id));
const form = document.querySelector('form');
const { show, tag, search } = form.elements;
const rows = [...list.children];
const headings = [...document.querySelectorAll('.columns .cells > *')];
const thisRun = headings.findIndex((heading) => 'now' in heading.dataset);
let limit = ${D};
// The row that the address names, and the column whose answer it shows.
let current;
let column = thisRun;

// The details that came packed, by row. Each enters the page when its row is first opened.
const packed = new Map();
const texts = [];
const expand = (row) => packed.get(row).replace(/<!--(\d+)-->/g, (_, number) => texts[number]);

async function unpack() {
  const waiting = rows.filter((row) => row.children.length === 1).values();
  const batches = [...document.querySelectorAll('script[type="application/gzip"]')].map(({ textContent }) => {
    const binary = atob(textContent);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream('gzip'))).json();
  });
  for (const batch of await Promise.all(batches)) {
    for (const text of batch.texts) texts.push(text);
    for (const detail of batch.details) packed.set(waiting.next().value, detail);
  }
}

function fill(row) {
  if (packed.has(row)) row.insertAdjacentHTML('beforeend', expand(row));
  packed.delete(row);
}

const foldLetters = (${it})();
const fold = (text) => foldLetters(text).replace(/[*_~\x60]/g, '');
const folded = new Map();
const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ', '#39': "'", '#58': ':', '#91': '[' };

function readText(row) {
  if (!folded.has(row)) {
    const text = (row.innerHTML + (packed.has(row) ? expand(row) : ''))
      .replace(/<(button|dt)\b.*?<\/\1>|<\/?(ins|del)>|<span hidden(="")?>/g, '')
      .replace(/<[^>]*>/g, ' ')
      .replace(/&(#?\w+);/g, (_, name) => ENTITIES[name]);
    folded.set(row, fold(text));
  }
  return folded.get(row);
}

function findRows() {
  const words = fold(search.value).match(/\S+/g) ?? [];
  const searched = rows.filter((row) => words.every((word) => readText(row).includes(word)));
  const found = searched.filter(
    ({ dataset }) =>
      (show.value === 'all' || show.value in dataset) &&
      (tag.selectedIndex < 1 || dataset.tags?.split(' ').includes(String(tag.selectedIndex))),
  );
  return { found, filteredOut: words.length > 0 ? searched.length - found.length : 0 };
}

function showRows({ found, filteredOut } = findRows()) {
  const page = found.slice(0, limit);
  const shown = new Set([...page, current]);
  for (const row of rows) row.hidden = !shown.has(row);
  count.textContent =
    (found.length === 0 ? 'No case matches.' : 'Showing ' + page.length + ' of ' + found.length + '.') +
    (filteredOut > 0 ? ' The filter hides ' + filteredOut + (filteredOut === 1 ? ' match.' : ' matches.') : '');
  more.hidden = page.length === found.length;
  unfilter.hidden = filteredOut === 0;
  return found;
}

function openRow(row, wanted) {
  fill(row);
  current = row;
  column = row.querySelector('.panel[data-column="' + wanted + '"]') ? wanted : thisRun;
  row.open = true;
  for (const part of row.querySelectorAll('[data-column]')) {
    const isChosen = Number(part.dataset.column) === column;
    if (part.matches('button')) part.setAttribute('aria-pressed', isChosen);
    else part.hidden = !isChosen;
  }
}

function writeAddress(method) {
  const on = current && column !== thisRun ? headings[column].title : '';
  const state = { show: show.value === 'all' ? '' : show.value, tag: tag.value, search: search.value, on };
  const query = String(new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
  const hash = '#' + encodeURIComponent(current?.dataset.id ?? '') + (query && '?' + query);
  if (hash !== (location.hash || '#')) history[method](null, '', hash);
}

function readAddress() {
  const [, id, query] = /^#?([^?]*)\??(.*)/.exec(location.hash);
  const state = new URLSearchParams(query);
  form.reset();
  show.value = state.get('show') ?? 'all';
  tag.selectedIndex = Math.max(0, [...tag.options].findIndex(({ value }) => value === state.get('tag')));
  search.value = state.get('search') ?? '';
  // Read as a query is, since that never throws on a stray percent sign.
  const wanted = new URLSearchParams('id=' + id.replace(/[+&]/g, encodeURIComponent)).get('id');
  const row = rows.find(({ dataset }) => dataset.id === wanted);
  if (current && current !== row) current.open = false;
  current = undefined;
  if (row) openRow(row, headings.findIndex(({ title }) => title === state.get('on')));
  showRows();
  row?.scrollIntoView();
  row?.firstElementChild.focus({ preventScroll: true });
}

function applyFilters() {
  limit = ${D};
  const result = findRows();
  if (!result.found.includes(current)) current = undefined;
  showRows(result);
  writeAddress('replaceState');
}

function unfold(button) {
  const text = button.closest('.sides:has(.said)') ?? button.parentElement;
  const holder = button.parentElement;
  for (const each of text.querySelectorAll('.fold')) {
    each.nextElementSibling.hidden = false;
    each.remove();
  }
  holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}

function onRowClick(event) {
  const { target } = event;
  const [row, cell, tab] = ['details', '.cells i', '.tabs button'].map((selector) => target.closest(selector));
  if (target.matches('.fold')) return unfold(target);
  if (!tab && !target.closest('summary')) return;
  event.preventDefault();
  const wasCurrent = row === current;
  if (tab) openRow(row, Number(tab.dataset.column));
  else if (cell) openRow(row, [...cell.parentElement.children].indexOf(cell));
  else if (!row.open) openRow(row, thisRun);
  else {
    row.open = false;
    if (wasCurrent) current = undefined;
  }
  writeAddress(wasCurrent && row.open ? 'replaceState' : 'pushState');
}

form.addEventListener('submit', (event) => event.preventDefault());
await unpack();
for (const row of rows) if (row.open) fill(row);
// What was typed while the details were being unpacked counts.
if (location.hash) readAddress();
else applyFilters();

list.addEventListener('click', onRowClick);
// Firefox leaves a row where it is while any of it shows below the header.
list.addEventListener('keyup', ({ key, target }) => key === 'Tab' && target.scrollIntoView({ block: 'nearest' }));
form.addEventListener('input', applyFilters);
addEventListener('popstate', readAddress);
unfilter.addEventListener('click', () => {
  show.value = 'all';
  tag.value = '';
  applyFilters();
  search.focus();
});
more.addEventListener('click', () => {
  const first = limit;
  limit += ${D};
  showRows()[first].firstElementChild.focus();
});
`,dt=3,lt=2e4,ct=150,pt={regressed:"bad",failed:"bad",error:"warn",flaky:"warn",inherited:"warn","still failing":"warn",fixed:"good"},N=(e,t="plain")=>d`<span class="badge ${t}">${e}</span>`;function ut(e,t){const n=(0,P.li)(e),s=e.change==="new"&&t.baseline!==null;return{id:e.id,result:e,badges:[n!=="passed"&&N(n,pt[n]),e.doubt&&N("less reliable","warn"),s&&N("new"),e.edited&&N("edited")],isChanged:s||e.edited||e.doubt!==void 0||!["unchanged","new"].includes(e.change),isFailing:e.status==="fail\
ed"||e.status==="error"}}function ft(e){const t=[...(0,P.ri)(e.cases).map(s=>ut(s,e)),...e.removed.map(s=>({id:s,badges:N("removed","warn"),isChanged:!0,isFailing:!1}))],n=s=>Number(s.isFailing||s.isChanged);return t.sort((s,a)=>n(a)-n(s))}function ht({id:e,result:t,badges:n},s){const a=(t??s.map(({results:i})=>i.get(e)).findLast(Boolean))?.inputs[0]??"",o=t?(0,te.QM)(t.shown):null,r=s.map(({heading:i,results:l})=>H(l.get(e)?.status??"absent",i));return d`<summary><span class="name"><span><bdi>${e}</bdi>${n}</span><small dir="auto">${Q(
(0,$.$Q)(a,160))}</small></span>
<span class="rate">${t&&Le(t)}</span><span class="latency">${o!==null&&(0,h.k2)(o)}</span><span class="cells">${r}</span></summary>`}function mt(e,t){const n=(a,o,r)=>d`<label><input type="radio" name="show" value="${a}"${a==="all"&&" checked"}>${o} <small>${r}</small></label>`,s=[...t].map(([a,o])=>d`<option value="${a}">${a} (${o})</option>`);return d`<form autocomplete="off"><h2>Cases</h2><fieldset aria-label="Show">
${n("all","All",e.length)}
${n("changed","Changed",e.filter(a=>a.isChanged).length)}
${n("failing","Failing",e.filter(a=>a.isFailing).length)}
</fieldset><select name="tag" aria-label="Tag"${t.size===0&&" hidden"}><option value="">Any tag</option>${s}</select>
<input type="search" name="search" dir="auto" placeholder="Search" aria-label="Search the cases"></form>`}function gt({cases:e}){const t=new Map;for(const n of e.flatMap(({tags:s=[]})=>s).sort())t.set(n,(t.get(n)??0)+1);return t}function wt(e){const t=e.map(({run:n,heading:s,role:a})=>d`<span title="${n.version}"${a==="this run"&&" data-now"}><bdi>${s}</bdi><small>${a}</small></span>`);return d`<div class="columns"><span class="name">Case</span><span class="rate">Pass rate</span><span class="latency">Latency</span>
<span class="cells">${t}</span></div>`}function bt(e,t){const{run:n}=e,[s,a,o]=[Ye(e),ft(n),gt(n)],r=new Map([...o.keys()].map((g,C)=>[g,C+1])),i=new Set((0,P.Lf)(n).slice(0,dt)),[l,c]=[new ot,De()];let p=0;const x=a.map((g,C)=>{const{id:L,result:T}=g;p+=Number(l.isFull);const u=l.isFull?ct:lt,y=l.add(Xe(L,{run:n,columns:s,renderOptions:t,compare:c,longestText:u})),E=[g.isChanged&&" data-changed",g.isFailing&&" data-failing",T?.tags&&d` data-tags="${T.tags.map(R=>r.get(R)).join(" ")}"`,T&&i.has(
T)&&" open",C>=D&&" hidden"];return d`<details data-id="${L}"${E}>${ht(g,s)}${y}</details>\n`}),v=l.render(),m=[p>0&&d`<p>To keep this page small, long texts are cut short in the last ${(0,F.hS)(p,"case")}. The JSON report has them whole.</p>`,v.markup&&d`<noscript><p>In a report of this size, only the first cases open without scripts.</p></noscript>`];return d`<section class="card cases">${mt(a,o)}${wt(s)}
<div id="rows">${x}</div>
<p class="paging"><span id="count" role="status"></span><button id="unfilter" type="button" hidden>Search all cases</button>
<button id="more" type="button" hidden>Show more</button></p><div class="notices">${m}</div></section>
${v}`}var q=f(62459),xt=f(35587),Y=f(54931),me=f(93098);const Z=3,vt=200;function $t({label:e,parts:t,command:n}){const s=t.map(a=>typeof a=="string"?a:d`<code>${a.code}</code>`);return d`<p><b>${e}</b> ${s}${n&&d`<code class="command">${n}</code>`}</p>`}function U({id:e}){return d`<a href="#${encodeURIComponent(Buffer.from(e).toString())}"><bdi>${e}</bdi></a>`}function yt(e){const t=(0,P.Lf)(e).filter(({status:a})=>a==="failed"),n=t.length-Z;return[t.slice(0,Z).map(a=>d`<p class="cause">${U(a)} ${S(
(0,$.$Q)(a.reason??"",vt))}</p>`),n>0&&d`<p class="muted">… ${(0,h.v)(n)}, under Cases.</p>`]}function St({cases:e}){return(0,P.nU)(e.filter(({status:n})=>n==="error")).sort((n,s)=>s.alike.length-n.alike.length).slice(0,Z).map(({result:n,alike:s})=>{const a=s.length>0&&` and ${(0,F.hS)(s.length,"more case")}`;return d`<p class="cause warn">${S(n.reason??"")} <small>In ${U(n)}${a}.</small></p>`})}function kt(e,t){const n=r=>d`${S(r)}`.markup,s=r=>U(r).markup,a=(0,Y.mn)(e).map(r=>d`<li>${new k((0,Y.
IP)(r,n,s))}</li>`),o=(0,xt.Z)(e,t).map($t);return d`<header class="card ${(0,A._A)(e)}"><p class="muted"><bdi>${e.agent}</bdi> · ${e.kind} <bdi>${e.version}</bdi></p>
<h1>${(0,A.Lf)(e)}</h1><p><b>${e.score_line}</b> · ${(0,Y.gt)(e).join(" \xB7 ")}</p>
${(0,A.QA)(e).map(r=>d`<p>${S(r)}</p>`)}${yt(e)}${St(e)}
${a.length>0&&d`<ul>${a}</ul>`}${o.length>0&&d`<div class="steps">${o}</div>`}</header>`}function Ct({cases:e}){const t=e.map(s=>({result:s,ms:(0,te.QM)(s.shown)??0})),[n]=t.sort((s,a)=>a.ms-s.ms);return n&&n.ms>0&&d`${(0,h.k2)(n.ms)}, in ${U(n.result)}`}function Tt(e){const{balance:t,budget:n,unit:s}=e.credits,a=[e.commit?.slice(0,7),e.pull_request&&`pull request ${e.pull_request}`,e.environment],o={Baseline:e.baseline??"none yet",Source:a.filter(Boolean).join(" \xB7 "),Started:[se(`${(0,$.Ht)(
e.started_at)} UTC`,e.run_url),` by ${e.actor}`],Spent:(0,me.EJ)(e.credits),Budget:n!==null&&(0,q.c$)(n,s),Balance:t!==null&&`${(0,q.c$)(t,s)} at the start`,Slowest:Ct(e),Answers:e.answers_hidden?"hidden by hide_answers":e.pruned&&"dropped by history prune"},r=Object.entries(o).map(([i,l])=>l&&w(i,l));return d`<section class="card"><h2>This run</h2><dl>${r}</dl></section>`}const ge=`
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

.trends { width: 100%; margin-top: 6px; border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums; }
.trends th, .trends td { padding: 5px 6px; text-align: left; font-weight: 400; vertical-align: top; }
.trends thead th { color: var(--muted); vertical-align: bottom; overflow-wrap: normal; }
.trends tbody th { width: 26%; }
.trends td { width: 17%; vertical-align: bottom; overflow-wrap: normal; }
.trends th + td { width: 23%; }
.trends svg { display: block; width: 100%; height: 6px; border-radius: 3px; }
.trends rect { fill: var(--tone); }
.trends .measure { fill: var(--link); fill-opacity: .55; }
.trends line { stroke: var(--muted); stroke-dasharray: 2 4; stroke-width: 2; }
.trends [data-now] { background: var(--sunk); }
[data-now] bdi { color: var(--text); font-weight: 600; }

.cases { padding: 0; }
form { display: flex; flex-wrap: wrap; align-items: center; gap: 10px 14px; padding: 14px 20px; }
form h2 { flex: 1; }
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
.check, .attempts { display: flex; gap: 8px; align-items: baseline; }
.attempts { flex-wrap: wrap; gap: 4px; }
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
`;var Et=f(66099);const Rt=9,Lt=[{title:"Passed at first attempt",read:({measures:e})=>{const t=e?(0,b.oU)(e.first_attempts):0;return e&&t>0?e.first_attempts.passes/t:null},describe:e=>`${Math.floor(e*100+1e-9)}%`,full:1},{title:"Cost of a case",read:({measures:e})=>e?.cost,describe:(e,{credits:t})=>(0,me.sm)(t)?(0,F.hS)(Number(e.toFixed(1)),"answer"):(0,q.c$)(e,t.unit)},{title:"Median latency",read:({measures:e})=>e?.latency_ms,describe:h.k2}];function we(e){let t=0;const n=Object.entries(e).map(
([s,a])=>{const[o,r]=[t,a].map(i=>`${(i*100).toFixed(1)}%`);return t+=a,a>0?s==="not-run"?d`<line x1="${o}" x2="100%" y1="50%" y2="50%"/>`:d`<rect class="${s}" x="${o}" width="${r}" height="100%"/>`:!1});return d`<svg aria-hidden="true">${n}</svg>`}function At(e){const{passed:t,total:n,errors:s,not_run:a}=e,o=n-t-s-a,r={good:t/n,bad:o/n,warn:s/n,"not-run":a/n},i=a===n&&n>0?d`<b>not run</b>`:d`<b>${t}/${n}</b> <small>${(0,Et.Xr)(e)}</small>`;return d`<td>${i}${we(r)}</td>`}function Pt({read:e,describe:t,
full:n},s,a){const o=e(s);if(o==null)return d`<td>${j("\u2013")}</td>`;const r=a.filter(({credits:l})=>l.unit===s.credits.unit),i=n??Math.max(...r.map(l=>e(l)??0));return d`<td>${t(o,s)}${we({measure:o/i})}</td>`}function Ot({run:e,versions:t,earlier:n}){const s=(0,K.N)([...(0,K.e)(e,t,n,Rt),e]),a=Lt.filter(({read:i})=>s.some(l=>typeof i(l)=="number")),o=s.map(i=>{const{version:l,verdict:c,accepted:p}=i,x=i===e?"this run":i.run===e.baseline_run&&"baseline",v=p!==null?"accepted":c!=="passed"&&A.BO[c].
toLowerCase();return d`<tr${i===e&&" data-now"}><th scope="row"><bdi>${l}</bdi> <small>${[x,v].filter(Boolean).join(", ")}</small></th>
${At(i.score)}${a.map(m=>Pt(m,i,s))}</tr>`}),r=["Version","Score",...a.map(({title:i})=>i)];return d`<section class="card"><h2>Versions</h2><table class="trends">
<thead><tr>${r.map(i=>d`<th scope="col">${i}</th>`)}</tr></thead><tbody>${o}</tbody></table></section>`}const be=e=>`'sha256-${(0,ee.createHash)("sha256").update(e).digest("base64")}'`;function Mt(e,t){const{run:n}=e,s=`style-src ${be(ge)}; script-src ${be(he)}`,a=new k(`default-src 'none'; ${s}; base-uri 'none'; form-action 'none'`);return d(Se||(Se=ye([`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="`,`">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>`," "," \xB7 ",`</title>
<style>`,`</style></head>
<body><main>`,`
<div class="panels">`,"",`</div>
`,`</main>
<script type="module">`,`<\/script></body></html>
`])),a,n.agent,n.version,(0,A.Lf)(n),new k(ge),kt(n,t),Ot(e),Tt(n),bt(e,t),new k(he)).markup}})};export{zt as id,Ft as ids,jt as modules};
