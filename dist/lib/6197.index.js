var Pe=Object.freeze,hn=Object.defineProperty;var Ue=(Q,z)=>Pe(hn(Q,"raw",{value:Pe(z||Q.slice())}));var je;const gn=6197,bn=[6197],$n={46197:((Q,z,h)=>{h.r(z),h.d(z,{renderHtml:()=>pn});var K=h(3454),M=h(14512),L=h(87634),E=h(71670),v=h(75930),C=h(47923),T=h(80206),F=h(28638),b=h(88850),r=h(77586);const j=/\p{L}[\p{L}\p{M}]*/gu,[P,Z]=["\u200E","\u200F"],De=1/3;function ie(e){if(!(0,T.dx)(e))return!1;const t=e.match(j)??[];return t.filter(T.dx).length>=t.length*De}const Ge=e=>ie(e)?Z:"",Ve=/(?:\+\p{Nd}{1,4}|(?<!\p{Nd})\p{Nd}{2,4})(?:[ -]\p{Nd}{2,4}){2,6}/gu;function _(e){return(0,T.dx)(e)?e.replace(
/.+/g,t=>{const n=ie(t),s=t.replace(Ve,a=>a.replace(/^|[ -]/g,`${P}$&${P}`));return s===t&&n===(0,T.dx)(t.match(/\p{L}/u)?.[0]??"")?t:(n?Z:P)+s}):e}function We(e){const t=[];let[n,s]=[0,0];for(const{0:a,index:o}of e.matchAll(/["“”]/g)){const i=n===0||a==="\u201C"||/^[\s(…]"[^\s;,.]/.test(e.slice(o-1,o+2));if(n+=i?1:-1,n!==(i?1:0))continue;const d=i?o+1:o;t.push(e.slice(s,d)),s=d}return[...t,e.slice(s)]}function H(e){if(!(0,T.dx)(e))return e;const t=We(e),n=t.filter((a,o)=>o%2===0).join(" "),
s=t.map((a,o)=>o%2===0?a:(0,r.qy)`<bdi class="quote">${_(a)}</bdi>`);return(0,r.qy)`<bdi dir="${ie(n)?"rtl":"ltr"}">${s}</bdi>`}var N=h(56029);function Qe(e){const{status:t,change:n,record_before:s,doubt:a,blocking:o}=e,i=(0,N.XF)(e.attempts);if((0,N.oU)(i)===0)return!1;if(s&&(o||t==="failed"||n==="fixed"))return(0,r.qy)`<small>${(0,N.rm)(s)} →</small> ${(0,N.rm)(i)}`;const d=[(0,N.MA)(e.record,a),i].find(N.oU);return d&&(0,r.qy)`${(0,N.rm)(d)} <small>of ${(0,N.oU)(d)}</small>`}function Ke(e){
const{doubt:t,blocked_since:n}=e,s=e.record;return(0,N.oU)(s)>0&&(0,r.f_)("Record",[`passed ${(0,N.O1)(s)} in releases`,t&&(0,r.qy)`, then ${(0,N.O1)(t)} since <bdi>${t.since}</bdi>`,n&&(0,r.qy)` · blocked since <bdi>${n}</bdi>`])}var Je=h(88965);const Xe=400,Ye=1e3,Ze=20,xe=80,_e=120,ye=/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c]*|\s+|.(?:\u200d.|[\p{M}\p{EMod}])*/gsu;function et(e){const t=[];for(const[n,{value:s,added:a,removed:o}]of e.entries()){const i=s.
join(""),d=a||o||i.trim()===""&&n>0&&n<e.length-1;t.at(-1)?.isChanged!==d&&t.push({isChanged:d,before:"",after:""});const l=t.at(-1);a||(l.before+=i),o||(l.after+=i)}return t}function ve(e,t){const n=t.trim(),s=t.indexOf(n);return n?(0,r.qy)`${t.slice(0,s)}<${e}>${n}</${e}>${t.slice(s+n.length)}`:t}function we(e,t,n,s){const a=t===0?0:Se(e,t),o=n===0?e.length:Se(e,Math.max(0,e.length-n));if(o-a<_e)return e;const i=(0,r.qy)`<button type="button" class="fold">${s}</button>`;return(0,r.qy)`${e.slice(
0,a)}${Ge(e)}${i}<span hidden>${e.slice(a,o)}</span>${e.slice(o)}`}function Se(e,t){const n=e.slice(t,t+30),s=n.search(/\s/);return t+(s>=0?s:Math.max(0,n.search(/[^\p{M}\p{Cs}]/u)))}function tt(){let e=Ye;return(t,n)=>{const s=performance.now(),a=e>0?Xe:Ze,o=(0,Je.E)(t.match(ye)??[],n.match(ye)??[],{maxEditLength:a});if(e-=performance.now()-s,!o)return[t,n];const i=et(o).map((d,l,{length:p})=>{if(d.isChanged)return[ve("del",d.before),ve("ins",d.after)];const u=we(d.after,l===0?0:xe,l===p-1?0:xe,
"unchanged text");return[u,u]});return[i.map(([d])=>d),i.map(([,d])=>d)]}}const nt=240;function D(e,{longestText:t}){const n=e.length-t,s=n>0?`
\u2026 ${(0,E.hS)(n,"more character")} in the JSON report`:"";return _(e.slice(0,t))+s}const U=e=>(0,r.qy)`<p class="said" dir="auto">${e}</p>`;function ee(e,t,{before:n}){return(0,r.qy)`<div class="sides"><div><small>Before, on <bdi>${n?.version}</bdi></small>${e}</div><div><small>Now</small>${t}</div></div>`}function st({now:e,before:t},n){if(!e||!e.actual_output&&!t?.actual_output)return(0,r.SU)((0,v.vv)(e,n.run));const s=D(e.actual_output,n);if(!t)return U(s);if(t.actual_output===e.actual_output)
return[U(s),(0,r.qy)`<p class="muted">same answer as <bdi>${n.before?.version}</bdi></p>`];const[a,o]=n.compare(D(t.actual_output,n),s);return ee(U(a),U(o),n)}const J=e=>e?.length?e:(0,r.SU)(e?"(none)":"(not reported)");function ke(e,t,n){return t&&(t.length>0||n)&&(0,r.f_)(e,J(t))}function at({now:e,before:t},n,s){const a=o=>o?.tools_called?.map(i=>(0,r.qy)`<code>${H(D((0,v.oR)(i),s))}</code>`);return!e||!t||!(0,v.gv)(t,e)?ke("Tools",a(e),(0,v.rI)(n,"tools")):(0,r.f_)("Tools",ee(J(a(t)),J(a(e)),
s))}function ot({now:e,before:t},n,s){const[a,o]=[t?.retrieval_context,e?.retrieval_context],i=new Set(o?.filter(p=>a?.includes(p))),d=(p,u="")=>p?.map($=>{const w=we(D($,s),nt,0,"the rest");return(0,r.qy)`<p class="chunk" dir="auto">${u&&!i.has($)&&(0,r.qy)`<b class="${u}">${u}</b>`}${w}</p>`});return e&&a&&[...a,...o??[]].some(p=>!i.has(p))?(0,r.f_)("Chunks",ee(J(d(a,"gone")),J(d(o,"new")),s)):ke("Chunks",d(o),(0,v.rI)(n,"retrieval"))}function Te(e,t,n){const{renderFile:s}=n,[a,o]=[D(e.input,n),
e.before?.input],[i,d]=o===void 0||o===e.input?[]:n.compare(D(o,n),a);return(0,r.qy)`<dl>${[(0,r.f_)(e.now?.simulated?"Simulated user":"Question",i?ee(U(i),U(d),n):U(a)),s&&e.now?.attachments?.length?(0,r.f_)("Files",e.now.attachments.map(s)):void 0,at(e,t,n),ot(e,t,n),(0,r.f_)("Answer",st(e,n))]}</dl>`}function de(e,t){return(0,v.WJ)(e,t.before?.answers??[]).map((n,s,{length:a})=>{if(a===1)return Te(n,e,t);const{failed:o,now:i}=n,d=[...o?["failed here"]:[],...i?(0,v.im)(i.latency_ms,i.cost,t.run):
[]];return(0,r.qy)`<div class="turn${o&&" at-fault"}"><h3>Turn ${s+1} <small>${d.join(" \xB7 ")}</small></h3>
${Te(n,e,t)}</div>`})}const rt={passed:"\u2713",failed:"\u2717",error:"!",absent:""};function te(e,t){const n=`${t===void 0?"":`${t}: `}${e.replace("_"," ")}`;return(0,r.qy)`<i class="${e}" role="img" aria-label="${n}">${rt[e]??"\u2013"}</i>`}function qe({status:e,checks:t,reason:n}){const s=t.some(o=>o.status===e),a=t.map(o=>(0,r.qy)`<p class="check">${te(o.status)}<span><b>${(0,v.AS)(o)}</b> ${H(o.reason)}</span></p>`);return[t.length>0&&(0,r.f_)("Checks",a),n&&!s&&(0,r.f_)("Reason",H(n))]}function Ee(e,t){
const{status:n,shown:s,fixed_in:a}=e,o=s.reason??(n==="not_run"?t.reasons[0]?.text:void 0),i=[...(0,v.md)(e),...a?[`Fixed in ${a}`]:[]];return(0,r.qy)`<dl>${[qe({...s,reason:o}),i.length>0&&(0,r.f_)("Notes",(0,r.oR)(i.map(H)," \xB7 ")),Ke(e),e.tags&&(0,r.f_)("Tags",(0,r.oR)(e.tags.map(d=>(0,r.qy)`<bdi>${d}</bdi>`),", "))]}</dl>`}function it(e,{run:t,columns:n}){const s=n.find(({role:o})=>o==="baseline"),a=s?.results.get(e.id);return e.before?{version:e.was_on??t.baseline??"an earlier version",answers:e.
before}:s&&![t,s.run].some(F.kJ)&&a?.inputs[0]===e.inputs[0]&&a?{version:s.run.version,answers:a.shown.turns}:void 0}const Ae=(e,t)=>e.attempts.includes(t)?`Attempt ${e.attempts.indexOf(t)+1} of ${e.attempts.length}`:t.asked?.target?"On the old version":"Set aside";function dt(e,t){const n=[...e.attempts,...e.other_attempts??[]].filter(s=>s!==e.shown&&s.asked?.target!=="stored");return t.run.cases.length>b.R1&&n.every(({status:s})=>s==="passed")&&e.status==="passed"?!1:n.map(s=>{const a=[...s.turns.
map(({input:i})=>i),...e.inputs.slice(s.turns.length)],o=de({...e,inputs:a,shown:s},{...t,renderFile:void 0});return(0,r.qy)`<details class="attempt"><summary>${te(s.status)}${Ae(e,s)}: ${s.status.replace("_"," ")}</summary>
${o}<dl>${qe(s)}</dl></details>`})}function lt(e,t){const{run:n,renderOptions:s}=t,a=(0,r.Y3)((0,v.df)(e),s.linkTo?.(e.file,e.line)),{attempts:o,shown:i}=e;return[o.length>1&&o.includes(i)&&(0,r.qy)`<h3>${Ae(e,i)}: ${i.status.replace("_"," ")}</h3>`,de(e,{...t,before:it(e,t)}),Ee(e,n),dt(e,t),(0,r.qy)`<p class="muted">${(0,r.oR)([a,...(0,v.HS)(e,n)]," \xB7 ")}</p>`]}function ct(e,t,n){const s=e.shown.turns.length===0&&e.status!=="error"&&e.status!=="not_run",a=(0,r.qy)`<h3>On <bdi>${t.version}</bdi>: ${e.
status.replace("_"," ")}</h3>`;return s?(0,r.qy)`${a}<p>${(0,r.SU)("For its answer, run")} <code>agent-gate show --run ${t.run}</code></p>`:[a,de(e,{...n,run:t,renderFile:void 0}),Ee(e,t)]}function pt(e,t){const n=t.columns.flatMap((o,i)=>{const d=o.results.get(e);return d||o.role==="this run"?[{...o,index:i,result:d}]:[]}),s=n.map(({index:o,heading:i,role:d,result:l})=>(0,r.qy)`<button type="button" data-column="${o}" aria-pressed="${String(d==="this run")}"><bdi>${i}</bdi>${te(l?.status??"abse\
nt")}</button>`),a=n.map(({index:o,run:i,role:d,result:l})=>{const p=l?d==="this run"?lt(l,t):ct(l,i,t):(0,r.qy)`<p class="muted">This case is no longer in the suite.</p>`;return(0,r.qy)`<div class="panel" data-column="${o}"${d!=="this run"&&" hidden"}>${p}</div>`});return(0,r.qy)`<div class="detail">${n.length>1&&(0,r.qy)`<div class="tabs" role="group" aria-label="Version">${s}</div>`}${a}</div>`}var ut=h(28028);const le=8,ft=/[\p{L}\p{N}]+|[^\p{L}\p{N}]+/gu;function ht({run:e,earlier:t}){const n=(0,b.
N9)([...t,e]),s=bt(n.map(({version:a})=>a));return n.map(a=>({run:a,heading:s.get(a.version)??a.version,role:a===e?"this run":a.run===e.baseline_run?"baseline":void 0,results:new Map(a.cases.map(o=>[o.id,o]))}))}function mt(e){const t=e.split(/(?<=-)/);return e.length<=le||t.length===2&&t.every(({length:n})=>n<=le)}const gt=/^v?\d{4}[-.]?(\d\d)[-.]?(\d\d)(?:[T _-]?(\d\d)[:.-]?(\d\d)(?:[:.-]?(\d\d))?[\d.:+Z-]*)?$/;function ce(e){const t=[...new Set(e)].flatMap(a=>{const[,o,i,...d]=gt.exec(a)??[];
return o?{name:a,day:`${o}-${i}`,time:d.filter(Boolean)}:[]}),n=a=>t.map(({name:o,day:i,time:d})=>[o,`${i} ${d.slice(0,a).join(":")}`.trim()]),s=[0,2,3].map(n).find(a=>new Set(a.map(([,o])=>o)).size===a.length);return new Map([...e.filter(ut.EX).map(a=>[a,a.slice(0,7)]),...s??[]])}function bt(e){const t=ce(e);return new Map([...t,...$t([...new Set(e)].filter(n=>!mt(n)&&!t.has(n)))])}function $t(e){const t=e.map(o=>o.match(ft)??[]),n=()=>t.every(o=>o.length>1&&o.at(-1)===t[0]?.at(-1));let s="";for(;t.
length>1&&n();){for(const o of t)o.pop();s="\u2026"}const a=Math.max(0,...t.map(({length:o})=>o));for(let o=1;o<=a;o++){const i=t.map(d=>{const l=d.slice(-o).map(p=>(0,T.$Q)(p,le));return`${d.length>o?"\u2026":""}${l.join("")}${s}`.replace("\u2026\u2026","\u2026")});if(new Set(i).size===e.length)return new Map(e.map((d,l)=>[d,i[l]??d]))}return new Map}var xt=h(77598),yt=h(38522);const Ce=5e5,vt=5e5,wt=45e5,St=/(?<=>)[^<]{160,}/g;class kt{#t=new Map;#a=[];#e={rows:[],details:[],texts:[]};#n=0;#s=0;#o=0;get isFull(){
return this.#o>=wt}get hasPackedDetails(){return this.#s>Ce}add(t,n){this.#s+=n.markup.length;const s=this.#s<=Ce;return this.#e.rows.push(t),s||this.#e.details.push(n.markup.replace(St,a=>`<!--${this.#i(a)}-->`)),this.#n+=n.markup.length,this.#n>=vt&&this.#r(),s?n:void 0}render(){return this.#e.rows.length>0&&this.#r(),new r.Ed(this.#a.map(t=>`<script type="application/gzip">${t}<\/script>
`).join(""))}#i(t){const n=(0,xt.createHash)("sha256").update(t).digest("base64");return this.#t.has(n)||(this.#t.set(n,this.#t.size),this.#e.texts.push(t)),this.#t.get(n)}#r(){const t=(0,yt.gzipSync)(JSON.stringify(this.#e),{level:3}).toString("base64");this.#a.push(t),this.#o+=t.length,this.#e={rows:[],details:[],texts:[]},this.#n=0}}var Tt=h(73024),qt=h(76760),Et=h(27154),At=h(25823);const Ct=6*2**20;function Rt({path:e,hash:t},n){try{const s=(0,Tt.readFileSync)((0,qt.resolve)(n,e));return(0,At.
q)(s)===t?s.toString("base64"):void 0}catch{return}}function Mt(e){let t=Ct;return n=>{const{media_type:s,bytes:a}=n,i=e!==void 0&&/^image\/(png|jpeg|gif|webp)$/.test(s)&&a<=t?Rt(n,e):void 0;i&&(t-=a);const d=i&&(0,r.qy)`<img alt="" src="data:${s};base64,${i}">`;return(0,r.qy)`<span class="file">${d}<bdi>${(0,Et.x)(n)}</bdi></span>`}}const Re=200,Lt=3,Nt=2e4,Ot=150,It={regressed:"bad",failed:"bad",error:"warn",flaky:"warn",inherited:"warn","still failing":"warn",fixed:"good"},G=(e,t="plain")=>(0,r.
qy)`<span class="badge ${t}">${e}</span>`;function Ft(e,t){const n=(0,C.li)(e),s=e.change==="new"&&t.baseline!==null;return{id:e.id,result:e,badges:[n!=="passed"&&G(n,It[n]),n!=="flaky"&&(0,C.nG)(e)>0&&G("flaky before","warn"),e.doubt&&G("less reliable","warn"),s&&G("new"),e.edited&&G("edited")],isChanged:s||e.edited||e.doubt!==void 0||!["unchanged","new"].includes(e.change),isFailing:e.status==="failed"||e.status==="error"}}function zt(e){const t=[...(0,C.ri)(e.cases).map(s=>Ft(s,e)),...e.removed.
map(s=>({id:s,badges:G("removed","warn"),isChanged:!0,isFailing:!1}))],n=s=>Number(s.isFailing||s.isChanged);return t.sort((s,a)=>n(a)-n(s))}function Ht({id:e,result:t,badges:n},s){const a=(t??s.map(({results:l})=>l.get(e)).findLast(Boolean))?.inputs[0]??"",o=(0,v.Ic)({id:e,inputs:[a]}),i=t?(0,L.QM)(t.shown):null,d=s.map(({heading:l,results:p})=>te(p.get(e)?.status??"absent",l));return(0,r.qy)`<summary><span class="name"><span><bdi>${_(o)}</bdi>${n}</span><small dir="auto">${o===e?_((0,T.$Q)(a,160)):
e}</small></span>
<span class="rate">${t&&Qe(t)}</span><span class="latency">${i!==null&&(0,v.k2)(i)}</span><span class="cells">${d}</span></summary>`}function Bt(e,t){const n=(a,o,i)=>(0,r.qy)`<label><input type="radio" name="show" value="${a}"${a==="all"&&" checked"}>${o} <small>${i}</small></label>`,s=[...t].map(([a,o])=>(0,r.qy)`<option value="${a}">${a} (${o})</option>`);return(0,r.qy)`<form autocomplete="off"><h2>Cases</h2><fieldset aria-label="Show">
${n("all","All",e.length)}
${n("changed","Changed",e.filter(a=>a.isChanged).length)}
${n("failing","Failing",e.filter(a=>a.isFailing).length)}
${n("flaky","Flaky",e.filter(({result:a})=>a&&(0,C.nG)(a)>0).length)}
</fieldset><select name="tag" aria-label="Tag"${t.size===0&&" hidden"}><option value="">Any tag</option>${s}</select>
<select name="sort" aria-label="Order"><option value="">Most pressing</option><option value="flakiness">Flakiest</option><option value="latency">Slowest</option></select>
<input type="search" name="search" dir="auto" placeholder="Search" aria-label="Search the questions, answers and ids"></form>`}function Pt({cases:e}){const t=new Map;for(const n of e.flatMap(({tags:s=[]})=>s).sort())t.set(n,(t.get(n)??0)+1);return t}function Ut(e){const t=e.map(({run:n,heading:s,role:a})=>(0,r.qy)`<span title="${n.version}"${a==="this run"&&" data-now"}><bdi>${s}</bdi><small>${a}</small></span>`);return(0,r.qy)`<div class="columns"><span class="name">Case</span><span class="rate">Pass rate</span><span class="latency">Latency</span>
<span class="cells">${t}</span></div>`}function jt({id:e,result:t,isChanged:n,isFailing:s},a){const i=(t?[t.shown,...t.attempts].flatMap(d=>d.turns):[]).flatMap(({actual_output:d,tools_called:l})=>[d,...(l??[]).map(p=>(0,v.oR)({...p,result:void 0}))]);return{id:(0,T.g$)(e),isChanged:n,isFailing:s,tags:t?.tags?.map(T.g$)??[],flakiness:t?(0,C.nG)(t):0,latency:(t&&(0,L.QM)(t.shown))??0,questions:t?.inputs.join(`
`).slice(0,a)??"",answers:[...new Set(i)].join(`
`).slice(0,a)}}function Dt(e,t){const{run:n}=e,[s,a,o]=[ht(e),zt(n),Pt(n)],i=new Set((0,C.Lf)(n).slice(0,Lt)),[d,l,p]=[new kt,tt(),Mt(e.folder)];let u=0;const $=a.map((x,R)=>{const{id:O,result:V}=x;u+=Number(d.isFull);const W=d.isFull?Ot:Nt,X=d.add(jt(x,W),pt(O,{run:n,columns:s,renderOptions:t,compare:l,renderFile:p,longestText:W})),I=[V&&i.has(V)&&" open",R>=Re&&" hidden"];return(0,r.qy)`<details data-id="${O}"${I}>${Ht(x,s)}${X}</details>\n`}),w=[u>0&&(0,r.qy)`<p>To keep this page small, long texts are cut short in the last ${(0,E.
hS)(u,"case")}. The JSON report has them whole.</p>`,d.hasPackedDetails&&(0,r.qy)`<noscript><p>In a report of this size, only the first cases open without scripts.</p></noscript>`];return{grid:(0,r.qy)`<section class="card cases">${Bt(a,o)}<p id="notice" class="warn" role="alert" hidden></p>${Ut(s)}
<div id="rows">${$}</div>
<p class="paging"><span id="count" role="status"></span><button id="unfilter" type="button" hidden>Search all cases</button>
<button id="more" type="button" hidden>Show more</button></p><div class="notices">${w}</div></section>`,data:d.render()}}var pe=h(55745),ue=h(56900),Gt=h(35587),fe=h(54931),Me=h(93098);const ne=3,Vt=200;function Wt({label:e,parts:t,command:n}){const s=t.map(a=>typeof a=="string"?a:"code"in a?(0,r.qy)`<code>${a.code}</code>`:a.link);return(0,r.qy)`<p><b>${e}</b> ${s}${n&&(0,r.qy)`<code class="command">${n}</code>`}</p>`}function se({id:e,result:t}){return(0,r.qy)`<a href="#${encodeURIComponent(Buffer.
from(e).toString())}"><bdi>${t?(0,v.Ic)(t):e}</bdi></a>`}function Qt(e){const t=(0,C.Lf)(e).filter(({status:o})=>o==="failed"),n=(0,ue.w)(t,ne),s=(0,ue.m)(n.slice(ne));return[n.slice(0,ne).map(({result:o,alike:i,cause:d})=>{const l=i.length>0&&(0,r.qy)`<b>${i.length+1} cases ${d}.</b> The first: `;return(0,r.qy)`<p class="cause">${l}${se({id:o.id,result:o})} ${H((0,T.$Q)(o.reason??"",Vt))}</p>`}),s>0&&(0,r.qy)`<p class="muted">… ${(0,v.wA)(s)}, under Cases.</p>`]}function Kt({cases:e}){return(0,ue.
w)(e.filter(({status:n})=>n==="error"),6).sort((n,s)=>s.alike.length-n.alike.length).slice(0,ne).map(({result:n,alike:s})=>{const a=s.length>0&&` and ${(0,E.hS)(s.length,"more case")}`;return(0,r.qy)`<p class="cause warn">${H(n.reason??"")} <small>In ${se({id:n.id,result:n})}${a}.</small></p>`})}function Jt({run:e,versions:t},n){const s=[...ce([e,...t].map(({version:u})=>u))].sort(([u],[$])=>$.length-u.length),a=u=>s.reduce(($,[w,g])=>$.replaceAll(w,g),u),o=u=>(0,r.qy)`${H(u)}`.markup,i=u=>se(u).
markup,d=(0,fe.mn)(e).map(u=>(0,r.qy)`<li>${new r.Ed((0,fe.IP)(u,o,i))}</li>`),l=(0,Gt.B)(e,n).map(({parts:u,...$})=>Wt({...$,parts:u.map(w=>typeof w=="string"?a(w):w)})),p=e.rollback_to&&e.verdict!=="passed"&&l.shift();return(0,r.qy)`<header class="card ${(0,M._A)(e)}"><p class="muted"><bdi>${e.agent}</bdi> · ${e.kind} <bdi>${e.version}</bdi></p>
<h1>${a((0,M.Lf)(e))}</h1>${p}<p><b>${a(e.score_line)}</b> · ${(0,fe.gt)(e).join(" \xB7 ")}</p>
${(0,M.QC)(e).map(u=>(0,r.qy)`<p>${H(u)}</p>`)}${Qt(e)}${Kt(e)}
${d.length>0&&(0,r.qy)`<ul>${d}</ul>`}${l.length>0&&(0,r.qy)`<div class="steps">${l}</div>`}</header>`}function Xt({cases:e}){const t=e.map(s=>({result:s,ms:(0,L.QM)(s.shown)??0})),[n]=t.sort((s,a)=>a.ms-s.ms);return n&&n.ms>0&&(0,r.qy)`${(0,v.k2)(n.ms)}, in ${se({...n,id:n.result.id})}`}function Yt(e){const{balance:t,budget:n,unit:s}=e.credits,a=[e.commit?.slice(0,7),e.pull_request&&`pull request ${e.pull_request}`,e.environment],o={Baseline:e.baseline??"none yet",Source:a.filter(Boolean).join(
" \xB7 "),Started:[(0,r.Y3)(`${(0,T.Ht)(e.started_at)} UTC`,e.run_url),` by ${e.actor}`],Spent:(0,Me.EJ)(e.credits),Budget:n!==null&&(0,pe.c$)(n,s),Balance:t!==null&&`${(0,pe.c$)(t,s)} at the start`,Slowest:Xt(e),Answers:e.answers_hidden?"hidden by hide_answers":e.pruned&&"dropped by history prune"},i=Object.entries(o).map(([d,l])=>l&&(0,r.f_)(d,l));return(0,r.qy)`<section class="card"><h2>This run</h2><dl>${i}</dl></section>`}var Zt=h(99799),he=h(43789);const _t=9,en=3,Le=30,me=12,Ne=[{title:"P\
assed at first attempt",read:({measures:e})=>{const t=e?(0,N.oU)(e.first_attempts):0;return e&&t>0?e.first_attempts.passes/t:null},describe:e=>`${Math.floor(e*100+1e-9)}%`,full:1},{title:"Agent's cost a case",read:({measures:e})=>e?.cost,describe:(e,{credits:t})=>(0,Me.sm)(t)?(0,E.hS)(Number(e.toFixed(1)),"answer"):(0,pe.c$)(e,t.unit)},{title:"Median latency",read:({measures:e})=>e?.latency_ms,describe:v.k2}],tn={title:"Score",read:({score:e})=>e.total>0?e.passed/e.total:null,describe:(e,{score:t})=>`${t.
passed}/${t.total}`,full:1},ge=({read:e},t)=>t.score.not_run===0?e(t)??void 0:void 0,nn=({kind:e,version:t,started_at:n})=>e==="monitor"?`${t}, monitored ${(0,T.Ht)(n)}`:t;function sn(e,t,n){const s=t.flatMap((l,p)=>{const u=ge(e,l);return u===void 0||!e.full&&l.credits.unit!==n?[]:{summary:l,place:p,value:u}}),a=s.at(-1);if(!a||s.length<2)return!1;const o=e.full??(Math.max(...s.map(({value:l})=>l))||1),i=s.map(l=>({...l,x:(4+132*l.place/(t.length-1)).toFixed(1),y:(40-36*l.value/o).toFixed(1)})),
d=i.map(({summary:l,value:p,x:u,y:$})=>{const w=`${l.verdict==="blocked"?"bad":"measure"} ${l.kind}`;return(0,r.qy)`<circle class="${w}" cx="${u}" cy="${$}" r="2.5"><title>${nn(l)}: ${e.describe(p,l)}</title></circle>`});return(0,r.qy)`<figure><svg viewBox="0 0 140 44" role="img" aria-label="${e.title} over ${(0,E.hS)(i.length,"run")}"><path d="M0 40H140"/>
<polyline points="${i.map(({x:l,y:p})=>`${l},${p}`).join(" ")}"/>${d}</svg>
<figcaption>${e.title} <b>${e.describe(a.value,a.summary)}</b></figcaption></figure>`}function Oe(e){let t=0;const n=Object.entries(e).map(([s,a])=>{const[o,i]=[t,a].map(d=>`${(d*100).toFixed(1)}%`);return t+=a,a>0?s==="not-run"?(0,r.qy)`<line x1="${o}" x2="100%" y1="50%" y2="50%"/>`:(0,r.qy)`<rect class="${s}" x="${o}" width="${i}" height="100%"/>`:!1});return(0,r.qy)`<svg aria-hidden="true">${n}</svg>`}function Ie(e){const{passed:t,total:n,errors:s,not_run:a}=e,o=n-t-s-a,i={good:t/n,bad:o/n,warn:s/
n,"not-run":a/n},d=a===n&&n>0?(0,r.qy)`<b>not run</b>`:(0,r.qy)`<b>${t}/${n}</b> <small>${(0,he.Xr)(e)}</small>`;return(0,r.qy)`<td>${d}${Oe(i)}</td>`}function an(e,t,n){const{describe:s,full:a}=e,o=ge(e,t);if(o===void 0)return(0,r.qy)`<td>${(0,r.SU)("\u2013")}</td>`;const i=n.filter(({credits:l})=>l.unit===t.credits.unit),d=a??Math.max(...i.map(l=>ge(e,l)??0));return(0,r.qy)`<td>${s(o,t)}${Oe({measure:o/d})}</td>`}function on({run:e,versions:t,earlier:n,monitoring:s=[]}){const a=g=>(0,b.N9)(g.map(
x=>x.kind==="monitor"&&x!==e?{...x,deployed_at:x.started_at}:x)),o=s.filter(({verdict:g})=>g==="blocked").slice(-en),i=a([...(0,b.eg)(e,t,n,_t),...o,e]),d=a([...(0,b.eg)(e,t,n,Le),...s.slice(-Le),e]),l=[tn,...Ne].map(g=>sn(g,d,e.credits.unit)),p=ce(i.map(({version:g})=>g)),u=Ne.filter(({read:g})=>i.some(x=>typeof g(x)=="number")),$=i.map(g=>{const{version:x,verdict:R,accepted:O}=g,V=g.kind==="monitor"&&`monitored ${(0,T.Ht)(g.started_at)}`,W=g===e?"this run":g.run===e.baseline_run?"baseline":V,X=O!==
null?"accepted":R!=="passed"&&M.BO[R].toLowerCase();return(0,r.qy)`<tr${g===e&&" data-now"}><th scope="row"><bdi title="${x}">${p.get(x)??x}</bdi> <small>${[W,X].filter(Boolean).join(", ")}</small></th>
${Ie(g.score)}${u.map(I=>an(I,g,i))}</tr>`}),w=["Version","Score",...u.map(({title:g})=>g)];return(0,r.qy)`<section class="card"><h2>Versions</h2>${l.some(Boolean)&&(0,r.qy)`<div class="charts">${l}</div>`}<table class="trends">
<thead><tr>${w.map(g=>(0,r.qy)`<th scope="col">${g}</th>`)}</tr></thead><tbody>${$}</tbody></table></section>`}function rn({run:e,earlier:t}){const n=new Map(t.find(l=>l.run===e.baseline_run)?.cases.map(l=>[l.id,l])),s=[...new Set(e.cases.flatMap(({id:l,tags:p=[]})=>p.filter(u=>u!==l)))],a=s.map(l=>{const p=e.cases.filter(u=>u.tags?.includes(l));return{tag:l,score:(0,he.Es)(p),before:(0,he.Es)(p.flatMap(({id:u})=>n.get(u)??[]))}}),o=({passed:l,total:p})=>p>0?l/p:1,i=a.sort((l,p)=>o(l.score)-o(p.
score)).slice(0,me).map(({tag:l,score:p,before:u})=>{const $=u.total>0&&o(u)!==o(p)&&`was ${u.passed}/${u.total}`;return(0,r.qy)`<tr><th scope="row"><bdi>${l}</bdi> <small>${$}</small></th>${Ie(p)}</tr>`}),d=s.length>me?`The ${me} lowest of ${s.length} tags`:"Tags";return s.length>0&&(0,r.qy)`<section class="card"><h2>${d}</h2><table class="tags"><tbody>${i}</tbody></table></section>`}function dn(e){const t=o=>e(o).replace(/[*_~`]/g,"").replace(/\s+/g," ").trim(),n=new Map,s=(o="")=>/[\p{L}\p{N}]/u.
test(o);function a(o,i){if(o===i)return 8;let d=0;for(let l=o.indexOf(i);l!==-1&&d<4;l=o.indexOf(i,l+1))d=s(o[l-1])||s(o[l+i.length])?1:4;return d}return(o,i)=>{const d=Array.from(t(o).matchAll(/"([^"]+)"|[^\s"]+/g),([p,u])=>u??p),l=p=>{n.has(p)||n.set(p,[p.id,p.questions,p.answers].map(t));const[u="",$="",w=""]=n.get(p)??[],g=R=>Math.max(2*a(u,R),2*a($,R),a(w,R)),x=d.map(g);return x.includes(0)?0:x.reduce((R,O)=>R+O,d.length*g(d.join(" ")))};return new Map(i.map(p=>[p,d.length===0?1:l(p)]))}}async function ln(e,t){
const n=c=>document.querySelector(c),[s,a,o]=[n("#rows"),n("#count"),n("#notice")],[i,d,l]=[n("#more"),n("#unfilter"),n("form")],[p,u]=[n("[name=tag]"),n("[name=sort]")],[$,w]=[l.elements.namedItem("show"),n("[name=search]")],g=[...document.querySelectorAll(".columns .cells > *")],x=g.findIndex(c=>"now"in c.dataset),R={all:()=>!0,changed:c=>c.isChanged,failing:c=>c.isFailing,flaky:c=>c.flakiness>0};l.addEventListener("submit",c=>c.preventDefault());const O=await Promise.all(Array.from(document.querySelectorAll(
'script[type="application/gzip"]'),({textContent:c})=>{const m=Uint8Array.from(atob(c??""),f=>f.charCodeAt(0));return new Response(new Blob([m]).stream().pipeThrough(new DecompressionStream("gzip"))).json()})),[V,W]=[O.flatMap(c=>c.texts),O.flatMap(c=>c.details).values()],X=[...s.children],I=O.flatMap(c=>c.rows).map((c,m)=>{const f=X[m];return{...c,element:f,detail:f.children.length===1?W.next().value:void 0}});let A,[ae,oe]=[x,t];function Fe(c){const m=c.detail?.replace(/<!--(\d+)-->/g,(f,S)=>V[Number(
S)]??"");m&&c.element.insertAdjacentHTML("beforeend",m),c.detail=void 0}function ze(){const c=e(w.value,I),m=I.filter(y=>c.get(y)),f=y=>Y=>y===""||Y.tags.includes(y),[S,k]=[m.filter(R[$.value]??(()=>!0)),m.filter(f(p.value))];for(const y of $)y.nextElementSibling.textContent=`${k.filter(R[y.value]??(()=>!0)).length}`;for(const y of[...p.options].slice(1))y.textContent=`${y.value} (${S.filter(f(y.value)).length})`;const q=y=>u.value==="flakiness"||u.value==="latency"?y[u.value]:c.get(y)??0,B=S.filter(
f(p.value)).sort((y,Y)=>q(Y)-q(y));return{found:B,hidden:w.value.trim()===""?0:m.length-B.length}}function be({found:c,hidden:m}=ze()){const f=c.slice(0,oe),S=new Set([...f,...A?[A]:[]]);for(const y of I)y.element.hidden=!S.has(y);const k=[...S].map(({element:y})=>y),q=[...s.querySelectorAll(":scope > :not([hidden])")];k.some((y,Y)=>y!==q[Y])&&s.prepend(...k);const B=m>0?` The filter hides ${m} ${m===1?"match":"matches"}.`:"";return a.textContent=(c.length===0?"No case matches.":`Showing ${f.length}\
 of ${c.length}.`)+B,i.hidden=f.length===c.length,d.hidden=m===0,c}function re(c,m){Fe(c),A=c,ae=c.element.querySelector(`.panel[data-column="${m}"]`)?m:x,c.element.open=!0;for(const f of c.element.querySelectorAll("[data-column]")){const S=Number(f.dataset.column)===ae;f.matches("button")?f.setAttribute("aria-pressed",`${S}`):f.hidden=!S}}function He(c){const m=A&&ae!==x&&g[ae]?.title||"",f={show:$.value==="all"?"":$.value,tag:p.value,sort:u.value,search:w.value,on:m},S=String(new URLSearchParams(
Object.entries(f).filter(([,q])=>q))),k=`#${encodeURIComponent(A?.id??"")}${S&&`?${S}`}`;o.hidden=!0,k!==(location.hash||"#")&&history[c](null,"",k)}function Be(){const[,c="",m]=/^#?([^?]*)\??(.*)/.exec(location.hash)??[],f=new URLSearchParams(m);l.reset(),$.value=f.get("show")??"all";for(const q of[p,u])q.selectedIndex=Math.max(0,[...q.options].findIndex(({value:B})=>B===f.get(q.name)));w.value=f.get("search")??"";const S=new URLSearchParams(`id=${c.replace(/[+&]/g,encodeURIComponent)}`).get("i\
d"),k=I.find(q=>q.id===S);A&&A!==k&&(A.element.open=!1),A=void 0,k&&re(k,g.findIndex(({title:q})=>q===f.get("on"))),o.hidden=!S||k!==void 0,o.textContent=o.hidden?"":`This report has no case with the id "${S}".`,be(),(k?.element??(o.hidden?void 0:o))?.scrollIntoView(),k?.element.querySelector("summary")?.focus({preventScroll:!0})}function $e(){oe=t;const c=ze();A&&!c.found.includes(A)&&(A=void 0),be(c),He("replaceState")}function un(c){const m=c.parentElement;for(const f of(c.closest(".sides:has\
(.said)")??m).querySelectorAll(".fold"))f.nextElementSibling.hidden=!1,f.remove();m.tabIndex=-1,m.focus({preventScroll:!0})}function fn(c){const m=c.target,f=I.find(({element:B})=>B.contains(m)),[S,k]=[m.closest(".cells i"),m.closest(".tabs button")];if(m.matches(".fold")&&un(m),!f||!(k??m.closest("#rows > * > summary")))return;c.preventDefault();const q=f===A;k?re(f,Number(k.dataset.column)):S?re(f,[...S.parentElement?.children??[]].indexOf(S)):f.element.open?(f.element.open=!1,q&&(A=void 0)):re(
f,x),He(q&&f.element.open?"replaceState":"pushState")}for(const c of I)c.element.open&&Fe(c);location.hash?Be():$e(),s.addEventListener("click",fn),s.addEventListener("keyup",({key:c,target:m})=>c==="Tab"&&m.scrollIntoView({block:"nearest"})),l.addEventListener("input",$e),addEventListener("popstate",Be),d.addEventListener("click",()=>{$.value="all",p.value="",$e(),w.focus()}),i.addEventListener("click",()=>{const c=oe;oe+=t,be()[c]?.element.querySelector("summary")?.focus()})}const cn=`(${ln})(\
(${dn})((${K.n$})()), ${Re});`.replace(/[\u007f-\uffff]/g,e=>`\\u${e.charCodeAt(0).toString(16).padStart(4,"0")}`);function pn(e,t){const{run:n}=e,{grid:s,data:a}=Dt(e,t),o=(0,r.qy)`${Jt(e,t)}
<div class="panels">${on(e)}<div class="stack">${Yt(n)}${rn(e)}</div></div>
${s}`;return(0,Zt.D)(`${n.agent} ${n.version} \xB7 ${(0,M.Lf)(n)}`,o,{data:a,script:cn})}}),99799:((Q,z,h)=>{h.d(z,{D:()=>v});var K=h(77598);const M=`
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
`;var L=h(77586);const E=C=>`'sha256-${(0,K.createHash)("sha256").update(C).digest("base64")}'`;function v(C,T,F){const b=`style-src ${E(M)}${F?`; script-src ${E(F.script)}`:""}`,r=new L.Ed(`default-src 'none'; ${b}; img-src data:; base-uri 'none'; form-action 'none'`);return(0,L.qy)`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="agent-gate">
<meta http-equiv="Content-Security-Policy" content="${r}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${C}</title>
<style>${new L.Ed(M)}</style></head>
<body><main>${T}</main>
${F&&(0,L.qy)(je||(je=Ue(["",'<script type="module">',"<\/script>"])),F.data,new L.Ed(F.script))}</body></html>
`.markup}}),77586:((Q,z,h)=>{h.d(z,{Ed:()=>M,SU:()=>F,Y3:()=>v,f_:()=>T,oR:()=>C,qy:()=>E});var K=h(80206);class M{markup;constructor(r){this.markup=r}}function L(b){return b instanceof M?b.markup:Array.isArray(b)?b.map(L).join(""):b||b===0?(0,K.My)(String(b)):""}function E(b,...r){return new M(b.reduce((j,P,Z)=>j+L(r[Z-1])+P))}function v(b,r){return r&&/^https?:\/\//i.test(r)?E`<a href="${r}" rel="noreferrer">${b}</a>`:E`${b}`}const C=(b,r)=>b.map((j,P)=>[P>0&&r,j]),T=(b,r)=>E`<dt>${b}</dt><dd>${r}</dd>`,
F=b=>E`<span class="muted">${b}</span>`})};export{gn as id,bn as ids,$n as modules};
