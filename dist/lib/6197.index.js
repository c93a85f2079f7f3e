var De=Object.freeze,$n=Object.defineProperty;var Ge=(J,H)=>De($n(J,"raw",{value:De(H||J.slice())}));var We;const xn=6197,yn=[6197],vn={46197:(function(J,H,h){h.r(H),h.d(H,{renderHtml:()=>hn,writeHtml:()=>He});var X=h(3454),L=h(14512),C=h(87634),q=h(71670),v=h(75930),M=h(47923),T=h(80206),I=h(28638),$=h(88850),o=h(77586);const P=/\p{L}[\p{L}\p{M}]*/gu,F="\u200E",G="\u200F",Qe=1/3;function le(e){if(!(0,T.dx)(e))return!1;const t=e.match(P)??[];return t.filter(T.dx).length>=t.length*Qe}const Ve=e=>le(e)?G:"",Ke=/(?:\+\p{Nd}{1,4}|(?<!\p{Nd})\p{Nd}{2,4})(?:[ -]\p{Nd}{2,4}){2,6}/gu;function te(e){return(0,T.
dx)(e)?e.replace(/.+/g,t=>{const n=le(t),a=t.replace(Ke,s=>s.replace(/^|[ -]/g,`${F}$&${F}`));return a===t&&n===(0,T.dx)(t.match(/\p{L}/u)?.[0]??"")?t:(n?G:F)+a}):e}function Je(e){const t=[];let[n,a]=[0,0];for(const{0:s,index:r}of e.matchAll(/["“”]/g)){const i=n===0||s==="\u201C"||/^[\s(…]"[^\s;,.]/.test(e.slice(r-1,r+2));if(n+=i?1:-1,n!==(i?1:0))continue;const d=i?r+1:r;t.push(e.slice(a,d)),a=d}return[...t,e.slice(a)]}function U(e){if(!(0,T.dx)(e))return e;const t=Je(e),n=t.filter((s,r)=>r%
2===0).join(" "),a=t.map((s,r)=>r%2===0?s:(0,o.qy)`<bdi class="quote">${te(s)}</bdi>`);return(0,o.qy)`<bdi dir="${le(n)?"rtl":"ltr"}">${a}</bdi>`}var E=h(56029);function Xe(e){const{status:t,change:n,record_before:a,doubt:s,blocking:r}=e,i=(0,E.XF)(e.attempts);if((0,E.oU)(i)===0)return!1;if(a&&(r||t==="failed"||n==="fixed"))return(0,o.qy)`<small>${(0,E.rm)(a)} →</small> ${(0,E.rm)(i)}`;const d=[(0,E.MA)(e.record,s),i].find(E.oU);return d&&(0,o.qy)`${(0,E.rm)(d)} <small>of ${(0,E.oU)(d)}</small>`}
function Ye({record:e,doubt:t,blocked_since:n}){return(0,E.oU)(e)>0&&(0,o.f_)("Record",[`passed ${(0,E.O1)(e)} in releases`,t&&(0,o.qy)`, then ${(0,E.O1)(t)} since <bdi>${t.since}</bdi>`,n&&(0,o.qy)` · blocked since <bdi>${n}</bdi>`])}var Ze=h(88965);const _e=400,et=1e3,tt=20,ve=80,nt=120,we=/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c]*|\s+|.(?:\u200d.|[\p{M}\p{EMod}])*/gsu;function st(e){const t=[];for(const[n,{value:a,added:s,removed:r}]of e.entries()){const i=a.
join(""),d=s||r||i.trim()===""&&n>0&&n<e.length-1;t.at(-1)?.isChanged!==d&&t.push({isChanged:d,before:"",after:""});const l=t.at(-1);s||(l.before+=i),r||(l.after+=i)}return t}function Se(e,t){const n=t.trim(),a=t.indexOf(n);return n?(0,o.qy)`${t.slice(0,a)}<${e}>${n}</${e}>${t.slice(a+n.length)}`:t}function ke(e,t,n,a){const s=t===0?0:Te(e,t),r=n===0?e.length:Te(e,Math.max(0,e.length-n));if(r-s<nt)return e;const i=(0,o.qy)`<button type="button" class="fold">${a}</button>`;return(0,o.qy)`${e.slice(
0,s)}${Ve(e)}${i}<span hidden>${e.slice(s,r)}</span>${e.slice(r)}`}function Te(e,t){const n=e.slice(t,t+30),a=n.search(/\s/);return t+(a>=0?a:Math.max(0,n.search(/[^\p{M}\p{Cs}]/u)))}function at(){let e=et;return(t,n)=>{const a=performance.now(),s=e>0?_e:tt,r=(0,Ze.E)(t.match(we)??[],n.match(we)??[],{maxEditLength:s});if(e-=performance.now()-a,!r)return[t,n];const i=st(r).map((d,l,{length:p})=>{if(d.isChanged)return[Se("del",d.before),Se("ins",d.after)];const u=ke(d.after,l===0?0:ve,l===p-1?0:ve,
"unchanged text");return[u,u]});return[i.map(([d])=>d),i.map(([,d])=>d)]}}const rt=240;function W(e,{longestText:t}){const n=e.length-t,a=n>0?`
\u2026 ${(0,q.hS)(n,"more character")} in the JSON report`:"";return te(e.slice(0,t))+a}const B=e=>(0,o.qy)`<p class="said" dir="auto">${e}</p>`;function ne(e,t,{before:n}){return(0,o.qy)`<div class="sides"><div><small>Before, on <bdi>${n?.version}</bdi></small>${e}</div><div><small>Now</small>${t}</div></div>`}function ot({now:e,before:t},n){if(!e||!e.actual_output&&!t?.actual_output)return(0,o.SU)((0,v.vv)(e,n.run));const a=W(e.actual_output,n);if(!t)return B(a);if(t.actual_output===e.actual_output)
return[B(a),(0,o.qy)`<p class="muted">same answer as <bdi>${n.before?.version}</bdi></p>`];const[s,r]=n.compare(W(t.actual_output,n),a);return ne(B(s),B(r),n)}const Y=e=>e?.length?e:(0,o.SU)(e?"(none)":"(not reported)");function qe(e,t,n){return t&&(t.length>0||n)&&(0,o.f_)(e,Y(t))}function it({now:e,before:t},n,a){const s=r=>r?.tools_called?.map(i=>(0,o.qy)`<code>${U(W((0,v.oR)(i),a))}</code>`);return!e||!t||!(0,v.gv)(t,e)?qe("Tools",s(e),(0,v.rI)(n,"tools")):(0,o.f_)("Tools",ne(Y(s(t)),Y(s(e)),
a))}function dt({now:e,before:t},n,a){const[s,r]=[t?.retrieval_context,e?.retrieval_context],i=new Set(r?.filter(p=>s?.includes(p))),d=(p,u="")=>p?.map(b=>{const w=ke(W(b,a),rt,0,"the rest");return(0,o.qy)`<p class="chunk" dir="auto">${u&&!i.has(b)&&(0,o.qy)`<b class="${u}">${u}</b>`}${w}</p>`});return e&&s&&[...s,...r??[]].some(p=>!i.has(p))?(0,o.f_)("Chunks",ne(Y(d(s,"gone")),Y(d(r,"new")),a)):qe("Chunks",d(r),(0,v.rI)(n,"retrieval"))}function Ee(e,t,n){const{renderFile:a}=n,s=W(e.input,n),r=e.
before?.input,[i,d]=r===void 0||r===e.input?[]:n.compare(W(r,n),s);return(0,o.qy)`<dl>${[(0,o.f_)(e.now?.simulated?"Simulated user":"Question",i?ne(B(i),B(d),n):B(s)),a&&e.now?.attachments?.length?(0,o.f_)("Files",e.now.attachments.map(a)):void 0,it(e,t,n),dt(e,t,n),(0,o.f_)("Answer",ot(e,n))]}</dl>`}function ce(e,t){return(0,v.WJ)(e,t.before?.answers??[]).map((n,a,{length:s})=>{if(s===1)return Ee(n,e,t);const{failed:r,now:i}=n,d=[...r?["failed here"]:[],...i?(0,v.im)(i.latency_ms,i.cost,t.run):
[]];return(0,o.qy)`<div class="turn${r&&" at-fault"}"><h3>Turn ${a+1} <small>${d.join(" \xB7 ")}</small></h3>
${Ee(n,e,t)}</div>`})}const lt={passed:"\u2713",failed:"\u2717",error:"!",absent:""},se=e=>e.replace("_"," ");function ae(e,t){const n=`${t===void 0?"":`${t}: `}${se(e)}`;return(0,o.qy)`<i class="${e}" role="img" aria-label="${n}">${lt[e]??"\u2013"}</i>`}function Re({status:e,checks:t,reason:n}){const a=t.some(r=>r.status===e),s=t.map(r=>(0,o.qy)`<p class="check">${ae(r.status)}<span><b>${(0,v.AS)(r)}</b> ${U(r.reason)}</span></p>`);return[t.length>0&&(0,o.f_)("Checks",s),n&&!a&&(0,o.f_)("Reason",
U(n))]}function Ae(e,t){const{status:n,shown:a,fixed_in:s}=e,r=a.reason??(n==="not_run"?t.reasons[0]?.text:void 0),i=[...(0,v.md)(e),...s?[`Fixed in ${s}`]:[]],d=e.tags?.map(l=>(0,o.qy)`<bdi>${l}</bdi>`);return(0,o.qy)`<dl>${[Re({...null,...a,reason:r}),i.length>0&&(0,o.f_)("Notes",(0,o.oR)(i.map(U)," \xB7 ")),Ye(e),d&&(0,o.f_)("Tags",(0,o.oR)(d,", "))]}</dl>`}function ct(e,{run:t,columns:n}){const a=n.find(({role:r})=>r==="baseline"),s=a?.results.get(e.id);return e.before?{version:e.was_on??t.baseline??
"an earlier version",answers:e.before}:a&&![t,a.run].some(I.kJ)&&s?.inputs[0]===e.inputs[0]&&s?{version:a.run.version,answers:s.shown.turns}:void 0}function Ce({attempts:e},t){return e.includes(t)?`Attempt ${e.indexOf(t)+1} of ${e.length}`:t.asked?.target?"On the old version":"Set aside"}function pt(e,t){const n=[...e.attempts,...e.other_attempts??[]].filter(s=>s!==e.shown&&s.asked?.target!=="stored");return[e,...n].every(({status:s})=>s==="passed")&&t.run.cases.length>$.R1?!1:n.map(s=>{const r=[
...s.turns.map(({input:d})=>d),...e.inputs.slice(s.turns.length)],i=ce({...null,...e,inputs:r,shown:s},{...null,...t,renderFile:void 0});return(0,o.qy)`<details class="attempt"><summary>${ae(s.status)}${Ce(e,s)}: ${se(s.status)}</summary>
${i}<dl>${Re(s)}</dl></details>`})}function ut(e,t){const{run:n,renderOptions:a}=t,s=(0,o.Y3)((0,v.df)(e),a.linkTo?.(e.file,e.line)),{attempts:r,shown:i}=e;return[r.length>1&&r.includes(i)&&(0,o.qy)`<h3>${Ce(e,i)}: ${se(i.status)}</h3>`,ce(e,{...null,...t,before:ct(e,t)}),Ae(e,n),pt(e,t),(0,o.qy)`<p class="muted">${(0,o.oR)([s,...(0,v.HS)(e,n)]," \xB7 ")}</p>`]}function ft(e,t,n){const a=e.shown.turns.length===0&&e.status!=="error"&&e.status!=="not_run",s=(0,o.qy)`<h3>On <bdi>${t.version}</bdi>: ${se(e.
status)}</h3>`;return a&&(0,I.kJ)(t)?(0,o.qy)`${s}<p>${(0,o.SU)(`Its answer is ${t.answers_hidden?"hidden":"pruned"}.`)}</p>`:a?(0,o.qy)`${s}<p>${(0,o.SU)("For its answer, run")} <code>agent-gate show --run ${t.run}</code></p>`:[s,ce(e,{...null,...n,run:t,renderFile:void 0}),Ae(e,t)]}function ht(e,t){const n=t.columns.flatMap((r,i)=>{const d=r.results.get(e);return d||r.role==="this run"?[{...null,...r,index:i,result:d}]:[]}),a=n.map(({index:r,heading:i,role:d,result:l})=>(0,o.qy)`<button type="button" data-column="${r}" aria-pressed="${String(
d==="this run")}"><bdi>${i}</bdi>${ae(l?.status??"absent")}</button>`),s=n.map(({index:r,run:i,role:d,result:l})=>{const p=l?d==="this run"?ut(l,t):ft(l,i,t):(0,o.qy)`<p class="muted">This case is no longer in the suite.</p>`;return(0,o.qy)`<div class="panel" data-column="${r}"${d!=="this run"&&" hidden"}>${p}</div>`});return(0,o.qy)`<div class="detail">${n.length>1&&(0,o.qy)`<div class="tabs" role="group" aria-label="Version">${a}</div>`}${s}</div>`}var mt=h(28028);const pe=8,gt=/[\p{L}\p{N}]+|[^\p{L}\p{N}]+/gu;
function $t({run:e,earlier:t}){const n=(0,$.N9)([...t,e]),a=yt(n.map(({version:s})=>s));return n.map(s=>({run:s,heading:a.get(s.version)??s.version,role:s===e?"this run":s.run===e.baseline_run?"baseline":void 0,results:new Map(s.cases.map(r=>[r.id,r]))}))}function bt(e){const t=e.split(/(?<=-)/);return e.length<=pe||t.length===2&&t.every(({length:n})=>n<=pe)}const xt=/^v?\d{4}[-.]?(\d\d)[-.]?(\d\d)(?:[T _-]?(\d\d)[:.-]?(\d\d)(?:[:.-]?(\d\d))?[\d.:+Z-]*)?$/;function ue(e){const t=[...new Set(e)].
flatMap(s=>{const[,r,i,...d]=xt.exec(s)??[];return r?{name:s,day:`${r}-${i}`,time:d.filter(Boolean)}:[]}),n=s=>t.map(({name:r,day:i,time:d})=>[r,`${i} ${d.slice(0,s).join(":")}`.trim()]),a=[0,2,3].map(n).find(s=>new Set(s.map(([,r])=>r)).size===s.length);return new Map([...e.filter(mt.EX).map(s=>[s,s.slice(0,7)]),...a??[]])}function yt(e){const t=ue(e);return new Map([...t,...vt([...new Set(e)].filter(n=>!bt(n)&&!t.has(n)))])}function vt(e){const t=e.map(r=>r.match(gt)??[]),n=()=>t.every(r=>r.length>
1&&r.at(-1)===t[0]?.at(-1));let a="";for(;t.length>1&&n();){for(const r of t)r.pop();a="\u2026"}const s=Math.max(0,...t.map(({length:r})=>r));for(let r=1;r<=s;r++){const i=t.map(d=>{const l=d.slice(-r).map(p=>(0,T.$Q)(p,pe));return`${d.length>r?"\u2026":""}${l.join("")}${a}`.replace("\u2026\u2026","\u2026")});if(new Set(i).size===e.length)return new Map(e.map((d,l)=>[d,i[l]??d]))}return new Map}var wt=h(77598),St=h(38522);const Me=5e5,kt=5e5,Tt=45e5,qt=/(?<=>)[^<]{160,}/g;class Et{#t=new Map;#a=[];#e={
rows:[],details:[],texts:[]};#n=0;#s=0;#r=0;get isFull(){return this.#r>=Tt}get hasPackedDetails(){return this.#s>Me}add(t,n){this.#s+=n.markup.length;const a=this.#s<=Me;return this.#e.rows.push(t),a||this.#e.details.push(n.markup.replace(qt,s=>`<!--${this.#i(s)}-->`)),this.#n+=n.markup.length,this.#n>=kt&&this.#o(),a?n:void 0}render(){return this.#e.rows.length>0&&this.#o(),this.#a.map(t=>new o.Ed(`<script type="application/gzip">${t}<\/script>
`))}#i(t){const n=(0,wt.createHash)("sha256").update(t).digest("base64");return this.#t.has(n)||(this.#t.set(n,this.#t.size),this.#e.texts.push(t)),this.#t.get(n)}#o(){const t=(0,St.gzipSync)(JSON.stringify(this.#e),{level:3}).toString("base64");this.#a.push(t),this.#r+=t.length,this.#e={rows:[],details:[],texts:[]},this.#n=0}}var Rt=h(73024),At=h(76760),Ct=h(27154),Mt=h(25823);const Lt=6*2**20;function Ot({path:e,hash:t},n){try{const a=(0,Rt.readFileSync)((0,At.resolve)(n,e));return(0,Mt.q)(a)===
t?a.toString("base64"):void 0}catch{return}}function Nt(e){let t=Lt;return n=>{const{media_type:a,bytes:s}=n,i=e!==void 0&&/^image\/(png|jpeg|gif|webp)$/.test(a)&&s<=t?Ot(n,e):void 0;i&&(t-=s);const d=i&&(0,o.qy)`<img alt="" src="data:${a};base64,${i}">`;return(0,o.qy)`<span class="file">${d}<bdi>${(0,Ct.x)(n)}</bdi></span>`}}const Le=200,It=3,Ft=2e4,zt=150,Ht={regressed:"bad",failed:"bad",error:"warn",flaky:"warn",inherited:"warn","still failing":"warn",fixed:"good"},Q=(e,t="plain")=>(0,o.qy)`<span class="badge ${t}">${e}</span>`;
function Pt(e,t){const n=(0,M.li)(e),a=e.change==="new"&&t.baseline!==null;return{id:e.id,result:e,badges:[n!=="passed"&&Q(n,Ht[n]),n!=="flaky"&&(0,M.nG)(e)>0&&Q("flaky before","warn"),e.doubt&&Q("less reliable","warn"),a&&Q("new"),e.edited&&Q("edited")],isChanged:a||e.edited||e.doubt!==void 0||!["unchanged","new"].includes(e.change),isFailing:e.status==="failed"||e.status==="error"}}function Ut(e){const t=[...(0,M.ri)(e.cases).map(a=>Pt(a,e)),...e.removed.map(a=>({id:a,badges:Q("removed","warn"),
isChanged:!0,isFailing:!1}))],n=a=>Number(a.isFailing||a.isChanged);return t.sort((a,s)=>n(s)-n(a))}function jt({id:e,result:t,badges:n},a){const s=(t??a.map(({results:l})=>l.get(e)).findLast(Boolean))?.inputs[0]??"",r=(0,v.Ic)({id:e,inputs:[s]}),i=t?(0,C.QM)(t.shown):null,d=a.map(({heading:l,results:p})=>ae(p.get(e)?.status??"absent",l));return(0,o.qy)`<summary><span class="name"><span><bdi>${te(r)}</bdi>${n}</span><small dir="auto">${r===e?te((0,T.$Q)(s,160)):e}</small></span>
<span class="rate">${t&&Xe(t)}</span><span class="latency">${i!==null&&(0,v.k2)(i)}</span><span class="cells">${d}</span></summary>`}function Bt(e,t){const n=(s,r,i)=>(0,o.qy)`<label><input type="radio" name="show" value="${s}"${s==="all"&&" checked"}>${r} <small>${i}</small></label>`,a=[...t].map(([s,r])=>(0,o.qy)`<option value="${s}">${s} (${r})</option>`);return(0,o.qy)`<form autocomplete="off"><h2>Cases</h2><fieldset aria-label="Show">
${n("all","All",e.length)}
${n("changed","Changed",e.filter(s=>s.isChanged).length)}
${n("failing","Failing",e.filter(s=>s.isFailing).length)}
${n("flaky","Flaky",e.filter(({result:s})=>s&&(0,M.nG)(s)>0).length)}
</fieldset><select name="tag" aria-label="Tag"${t.size===0&&" hidden"}><option value="">Any tag</option>${a}</select>
<select name="sort" aria-label="Order"><option value="">Most pressing</option><option value="flakiness">Flakiest</option><option value="latency">Slowest</option></select>
<input type="search" name="search" dir="auto" placeholder="Search" aria-label="Search the questions, answers and ids"></form>`}function Dt({cases:e}){const t=new Map;for(const n of e.flatMap(({tags:a=[]})=>a).sort())t.set(n,(t.get(n)??0)+1);return t}function Gt(e){const t=e.map(({run:n,heading:a,role:s})=>(0,o.qy)`<span title="${n.version}"${s==="this run"&&" data-now"}><bdi>${a}</bdi><small>${s}</small></span>`);return(0,o.qy)`<div class="columns"><span class="name">Case</span><span class="rate">Pass rate</span><span class="latency">Latency</span>
<span class="cells">${t}</span></div>`}function Wt({id:e,result:t,isChanged:n,isFailing:a},s){const i=(t?[t.shown,...t.attempts].flatMap(d=>d.turns):[]).flatMap(({actual_output:d,tools_called:l})=>[d,...(l??[]).map(p=>(0,v.oR)({...null,...p,result:void 0}))]);return{id:(0,T.g$)(e),isChanged:n,isFailing:a,tags:t?.tags?.map(T.g$)??[],flakiness:t?(0,M.nG)(t):0,latency:(t&&(0,C.QM)(t.shown))??0,questions:t?.inputs.join(`
`).slice(0,s)??"",answers:[...new Set(i)].join(`
`).slice(0,s)}}function Qt(e,t){const{run:n}=e,[a,s,r]=[$t(e),Ut(n),Dt(n)],i=new Set((0,M.Lf)(n).slice(0,It)),[d,l,p]=[new Et,at(),Nt(e.folder)];let u=0;const b=s.map((y,O)=>{const{id:z,result:j}=y;u+=Number(d.isFull);const V=d.isFull?zt:Ft,_=d.add(Wt(y,V),ht(z,{run:n,columns:a,renderOptions:t,compare:l,renderFile:p,longestText:V})),ee=[j&&i.has(j)&&" open",O>=Le&&" hidden"];return(0,o.qy)`<details data-id="${z}"${ee}>${jt(y,a)}${_}</details>\n`}),w=[u>0&&(0,o.qy)`<p>To keep this page small, long texts are cut short in the last ${(0,q.
hS)(u,"case")}. The JSON report has them whole.</p>`,d.hasPackedDetails&&(0,o.qy)`<noscript><p>In a report of this size, only the first cases open without scripts.</p></noscript>`];return{grid:(0,o.qy)`<section class="card cases">${Bt(s,r)}<p id="notice" class="warn" role="alert" hidden></p>${Gt(a)}
<div id="rows">${b}</div>
<p class="paging"><span id="count" role="status"></span><button id="unfilter" type="button" hidden>Search all cases</button>
<button id="more" type="button" hidden>Show more</button></p><div class="notices">${w}</div></section>`,data:d.render()}}var fe=h(55745),he=h(56900),Vt=h(35587),me=h(54931),Oe=h(93098);const Z=3,Kt=200;function Jt({label:e,parts:t,command:n}){const a=t.map(s=>typeof s=="string"?s:"code"in s?(0,o.qy)`<code>${s.code}</code>`:s.link);return(0,o.qy)`<p><b>${e}</b> ${a}${n&&(0,o.qy)`<code class="command">${n}</code>`}</p>`}function re({id:e,result:t}){return(0,o.qy)`<a href="#${encodeURIComponent(Buffer.
from(e).toString())}"><bdi>${t?(0,v.Ic)(t):e}</bdi></a>`}function Xt(e){const t=(0,M.Lf)(e).filter(({status:r})=>r==="failed"),n=(0,he.w)(t,Z),a=(0,he.m)(n.slice(Z));return[n.slice(0,Z).map(({result:r,alike:i,cause:d})=>{const l=i.length>0&&(0,o.qy)`<b>${i.length+1} cases ${d}.</b> The first: `;return(0,o.qy)`<p class="cause">${l}${re({id:r.id,result:r})} ${U((0,T.$Q)(r.reason??"",Kt))}</p>`}),a>0&&(0,o.qy)`<p class="muted">… ${(0,v.wA)(a)}, under Cases.</p>`]}function Yt({cases:e}){const t=e.
filter(({status:n})=>n==="error");return(0,he.w)(t,2*Z).sort((n,a)=>a.alike.length-n.alike.length).slice(0,Z).map(({result:n,alike:a})=>{const s=a.length>0&&` and ${(0,q.hS)(a.length,"more case")}`;return(0,o.qy)`<p class="cause warn">${U(n.reason??"")} <small>In ${re({id:n.id,result:n})}${s}.</small></p>`})}function Zt({run:e,versions:t},n){const a=[...ue([e,...t].map(({version:u})=>u))].sort(([u],[b])=>b.length-u.length),s=u=>a.reduce((b,[w,g])=>b.replaceAll(w,g),u),r=u=>(0,o.qy)`${U(u)}`.markup,
i=u=>re(u).markup,d=(0,me.mn)(e).map(u=>(0,o.qy)`<li>${new o.Ed((0,me.IP)(u,r,i))}</li>`),l=(0,Vt.B)(e,n).map(({parts:u,...b})=>Jt({...null,...b,parts:u.map(w=>typeof w=="string"?s(w):w)})),p=e.rollback_to&&e.verdict!=="passed"&&l.shift();return(0,o.qy)`<header class="card ${(0,L._A)(e)}"><p class="muted"><bdi>${e.agent}</bdi> · ${e.kind} <bdi>${e.version}</bdi></p>
<h1>${s((0,L.Lf)(e))}</h1>${p}<p><b>${s(e.score_line)}</b> · ${(0,me.gt)(e).join(" \xB7 ")}</p>
${(0,L.QC)(e).map(u=>(0,o.qy)`<p>${U(u)}</p>`)}${Xt(e)}${Yt(e)}
${d.length>0&&(0,o.qy)`<ul>${d}</ul>`}${l.length>0&&(0,o.qy)`<div class="steps">${l}</div>`}</header>`}function _t({cases:e}){const t=e.map(r=>({result:r,ms:(0,C.QM)(r.shown)??0})),[n]=t.sort((r,i)=>i.ms-r.ms);if(!n?.ms)return!1;const{result:a,ms:s}=n;return(0,o.qy)`${(0,v.k2)(s)}, in ${re({id:a.id,result:a})}`}function en(e){const{balance:t,budget:n,unit:a}=e.credits,s=[e.commit?.slice(0,7),e.pull_request&&`pull request ${e.pull_request}`,e.environment],r={Baseline:e.baseline??"none yet",Source:s.
filter(Boolean).join(" \xB7 "),Started:[(0,o.Y3)(`${(0,T.Ht)(e.started_at)} UTC`,e.run_url),` by ${e.actor}`],Spent:(0,Oe.EJ)(e.credits),Budget:n!==null&&(0,fe.c$)(n,a),Balance:t!==null&&`${(0,fe.c$)(t,a)} at the start`,Slowest:_t(e),Answers:e.answers_hidden?"hidden by hide_answers":e.pruned&&"dropped by history prune"},i=Object.entries(r).map(([d,l])=>l&&(0,o.f_)(d,l));return(0,o.qy)`<section class="card"><h2>This run</h2><dl>${i}</dl></section>`}var tn=h(99799),ge=h(43789);const nn=9,sn=3,Ne=30,
$e=12,Ie=[{title:"Passed at first attempt",read:({measures:e})=>{const t=e?(0,E.oU)(e.first_attempts):0;return e&&t>0?e.first_attempts.passes/t:null},describe:(e,{measures:t})=>(0,E.rm)(t?.first_attempts??E.RQ),full:1},{title:"Agent's cost a case",read:({measures:e})=>e?.cost,describe:(e,{credits:t})=>(0,Oe.sm)(t)?(0,q.hS)(Number(e.toFixed(1)),"answer"):(0,fe.c$)(e,t.unit)},{title:"Median latency",read:({measures:e})=>e?.latency_ms,describe:v.k2}],an={title:"Score",read:({score:e})=>e.total>0?e.
passed/e.total:null,describe:(e,{score:t})=>`${t.passed}/${t.total}`,full:1},be=({read:e},t)=>t.score.not_run===0?e(t)??void 0:void 0,rn=({kind:e,version:t,started_at:n})=>e==="monitor"?`${t}, monitored ${(0,T.Ht)(n)}`:t;function on(e,t,n){const a=t.flatMap((l,p)=>{const u=be(e,l);return u===void 0||!e.full&&l.credits.unit!==n?[]:{summary:l,place:p,value:u}}),s=a.at(-1);if(!s||a.length<2)return!1;const r=e.full??(Math.max(...a.map(({value:l})=>l))||1),i=a.map(l=>({...null,...l,x:(4+132*l.place/(t.length-
1)).toFixed(1),y:(40-36*l.value/r).toFixed(1)})),d=i.map(({summary:l,value:p,x:u,y:b})=>{const w=`${l.verdict==="blocked"?"bad":"measure"} ${l.kind}`;return(0,o.qy)`<circle class="${w}" cx="${u}" cy="${b}" r="2.5"><title>${rn(l)}: ${e.describe(p,l)}</title></circle>`});return(0,o.qy)`<figure><svg viewBox="0 0 140 44" role="img" aria-label="${e.title} over ${(0,q.hS)(i.length,"run")}"><path d="M0 40H140"/>
<polyline points="${i.map(({x:l,y:p})=>`${l},${p}`).join(" ")}"/>${d}</svg>
<figcaption>${e.title} <b>${e.describe(s.value,s.summary)}</b></figcaption></figure>`}function Fe(e){let t=0;const n=Object.entries(e).map(([a,s])=>{const[r,i]=[t,s].map(d=>`${(d*100).toFixed(1)}%`);return t+=s,s>0?a==="not-run"?(0,o.qy)`<line x1="${r}" x2="100%" y1="50%" y2="50%"/>`:(0,o.qy)`<rect class="${a}" x="${r}" width="${i}" height="100%"/>`:!1});return(0,o.qy)`<svg aria-hidden="true">${n}</svg>`}function ze(e){const{passed:t,total:n,errors:a,not_run:s}=e,r=n-t-a-s,i={good:t/n,bad:r/n,warn:a/
n,"not-run":s/n},d=s===n&&n>0?(0,o.qy)`<b>not run</b>`:(0,o.qy)`<b>${t}/${n}</b> <small>${(0,ge.Xr)(e)}</small>`;return(0,o.qy)`<td>${d}${Fe(i)}</td>`}function dn(e,t,n){const{describe:a,full:s}=e,r=be(e,t);if(r===void 0)return(0,o.qy)`<td>${(0,o.SU)("\u2013")}</td>`;const i=n.filter(({credits:l})=>l.unit===t.credits.unit),d=s??Math.max(...i.map(l=>be(e,l)??0));return(0,o.qy)`<td>${a(r,t)}${Fe({measure:r/d})}</td>`}function ln({run:e,versions:t,earlier:n,monitoring:a=[]}){const s=g=>(0,$.N9)(g.map(
y=>y.kind==="monitor"&&y!==e?{...null,...y,deployed_at:y.started_at}:y)),r=a.filter(({verdict:g})=>g==="blocked").slice(-sn),i=s([...(0,$.eg)(e,t,n,nn),...r,e]),d=s([...(0,$.eg)(e,t,n,Ne),...a.slice(-Ne),e]),l=[an,...Ie].map(g=>on(g,d,e.credits.unit)),p=ue(i.map(({version:g})=>g)),u=Ie.filter(({read:g})=>i.some(y=>typeof g(y)=="number")),b=i.map(g=>{const{version:y,verdict:O,accepted:z}=g,j=g.kind==="monitor"&&`monitored ${(0,T.Ht)(g.started_at)}`,V=g===e?"this run":g.run===e.baseline_run?"baseline":j,_=z!==
null?"accepted":O!=="passed"&&L.BO[O].toLowerCase();return(0,o.qy)`<tr${g===e&&" data-now"}><th scope="row"><bdi title="${y}">${p.get(y)??y}</bdi> <small>${[V,_].filter(Boolean).join(", ")}</small></th>
${ze(g.score)}${u.map(ee=>dn(ee,g,i))}</tr>`}),w=["Version","Score",...u.map(({title:g})=>g)];return(0,o.qy)`<section class="card"><h2>Versions</h2>${l.some(Boolean)&&(0,o.qy)`<div class="charts">${l}</div>`}<table class="trends">
<thead><tr>${w.map(g=>(0,o.qy)`<th scope="col">${g}</th>`)}</tr></thead><tbody>${b}</tbody></table></section>`}function cn({run:e,earlier:t}){const n=new Map(t.find(l=>l.run===e.baseline_run)?.cases.map(l=>[l.id,l])),a=[...new Set(e.cases.flatMap(({id:l,tags:p=[]})=>p.filter(u=>u!==l)))],s=a.map(l=>{const p=e.cases.filter(u=>u.tags?.includes(l));return{tag:l,score:(0,ge.Es)(p),before:(0,ge.Es)(p.flatMap(({id:u})=>n.get(u)??[]))}}),r=({passed:l,total:p})=>p>0?l/p:1,i=s.sort((l,p)=>r(l.score)-r(p.
score)).slice(0,$e).map(({tag:l,score:p,before:u})=>{const b=u.total>0&&r(u)!==r(p)&&`was ${u.passed}/${u.total}`;return(0,o.qy)`<tr><th scope="row"><bdi>${l}</bdi> <small>${b}</small></th>${ze(p)}</tr>`}),d=a.length>$e?`The ${$e} lowest of ${a.length} tags`:"Tags";return a.length>0&&(0,o.qy)`<section class="card"><h2>${d}</h2><table class="tags"><tbody>${i}</tbody></table></section>`}function pn(e){const t=r=>e(r).replace(/[*_~`]/g,"").replace(/\s+/g," ").trim(),n=new Map,a=(r="")=>/[\p{L}\p{N}]/u.
test(r);function s(r,i){if(r===i)return 8;let d=0;for(let l=r.indexOf(i);l!==-1&&d<4;l=r.indexOf(i,l+1))d=a(r[l-1])||a(r[l+i.length])?1:4;return d}return(r,i)=>{const d=Array.from(t(r).matchAll(/"([^"]+)"|[^\s"]+/g),([p,u])=>u??p),l=p=>{n.has(p)||n.set(p,[p.id,p.questions,p.answers].map(t));const[u="",b="",w=""]=n.get(p)??[],g=O=>Math.max(2*s(u,O),2*s(b,O),s(w,O)),y=d.map(g);return y.includes(0)?0:y.reduce((O,z)=>O+z,d.length*g(d.join(" ")))};return new Map(i.map(p=>[p,d.length===0?1:l(p)]))}}async function un(e,t){
const n=c=>document.querySelector(c),[a,s,r]=[n("#rows"),n("#count"),n("#notice")],[i,d,l]=[n("#more"),n("#unfilter"),n("form")],[p,u]=[n("[name=tag]"),n("[name=sort]")],[b,w]=[l.elements.namedItem("show"),n("[name=search]")],g=[...document.querySelectorAll(".columns .cells > *")],y=g.findIndex(c=>"now"in c.dataset),O={changed:c=>c.isChanged,failing:c=>c.isFailing,flaky:c=>c.flakiness>0},z=c=>O[c]??(()=>!0);l.addEventListener("submit",c=>c.preventDefault());const j=await Promise.all(Array.from(document.
querySelectorAll('script[type="application/gzip"]'),({textContent:c})=>{const m=Uint8Array.from(atob(c??""),f=>f.charCodeAt(0));return new Response(new Blob([m]).stream().pipeThrough(new DecompressionStream("gzip"))).json()})),[V,_]=[j.flatMap(c=>c.texts),j.flatMap(c=>c.details).values()],ee=[...a.children],K=j.flatMap(c=>c.rows).map((c,m)=>{const f=ee[m];return{...null,...c,element:f,detail:f.children.length===1?_.next().value:void 0}});let R,[oe,ie]=[y,t];function Pe(c){const m=c.detail?.replace(/<!--(\d+)-->/g,
(f,S)=>V[Number(S)]??"");m&&c.element.insertAdjacentHTML("beforeend",m),c.detail=void 0}function Ue(){const c=e(w.value,K),m=K.filter(x=>c.get(x)),f=x=>D=>x===""||D.tags.includes(x),S=m.filter(z(b.value)),k=m.filter(f(p.value));for(const x of b)x.nextElementSibling.textContent=`${k.filter(z(x.value)).length}`;for(const x of[...p.options].slice(1))x.textContent=`${x.value} (${S.filter(f(x.value)).length})`;const N=x=>u.value==="flakiness"||u.value==="latency"?x[u.value]:c.get(x)??0,A=S.filter(f(p.
value)).sort((x,D)=>N(D)-N(x));return{found:A,hidden:w.value.trim()===""?0:m.length-A.length}}function xe({found:c,hidden:m}=Ue()){const f=c.slice(0,ie),S=new Set([...f,...R?[R]:[]]);for(const x of K)x.element.hidden=!S.has(x);const k=[...S].map(({element:x})=>x),N=[...a.querySelectorAll(":scope > :not([hidden])")];k.some((x,D)=>x!==N[D])&&a.prepend(...k);const A=m>0?` The filter hides ${m} ${m===1?"match":"matches"}.`:"";return s.textContent=(c.length===0?"No case matches.":`Showing ${f.length}\
 of ${c.length}.`)+A,i.hidden=f.length===c.length,d.hidden=m===0,c}function de(c,m){Pe(c),R=c,oe=c.element.querySelector(`.panel[data-column="${m}"]`)?m:y,c.element.open=!0;for(const f of c.element.querySelectorAll("[data-column]")){const S=Number(f.dataset.column)===oe;f.matches("button")?f.setAttribute("aria-pressed",`${S}`):f.hidden=!S}}function je(c){const m=R&&oe!==y&&g[oe]?.title||"",f={show:b.value==="all"?"":b.value,tag:p.value,sort:u.value,search:w.value,on:m},S=String(new URLSearchParams(
Object.entries(f).filter(([,N])=>N))),k=`#${encodeURIComponent(R?.id??"")}${S&&`?${S}`}`;r.hidden=!0,k!==(location.hash||"#")&&history[c](null,"",k)}function Be(){const[,c="",m]=/^#?([^?]*)\??(.*)/.exec(location.hash)??[],f=new URLSearchParams(m);l.reset(),b.value=f.get("show")??"all";for(const A of[p,u]){const x=[...A.options].findIndex(({value:D})=>D===f.get(A.name));A.selectedIndex=Math.max(0,x)}w.value=f.get("search")??"";const S=new URLSearchParams(`id=${c.replace(/[+&]/g,encodeURIComponent)}`).
get("id"),k=K.find(A=>A.id===S);R&&R!==k&&(R.element.open=!1),R=void 0;const N=g.findIndex(({title:A})=>A===f.get("on"));k&&de(k,N),r.hidden=!S||k!==void 0,r.textContent=r.hidden?"":`This report has no case with the id "${S}".`,xe(),(k?.element??(r.hidden?void 0:r))?.scrollIntoView(),k?.element.querySelector("summary")?.focus({preventScroll:!0})}function ye(){ie=t;const c=Ue();R&&!c.found.includes(R)&&(R=void 0),xe(c),je("replaceState")}function mn(c){const m=c.parentElement;for(const f of(c.closest(
".sides:has(.said)")??m).querySelectorAll(".fold"))f.nextElementSibling.hidden=!1,f.remove();m.tabIndex=-1,m.focus({preventScroll:!0})}function gn(c){const m=c.target,f=K.find(({element:A})=>A.contains(m)),[S,k]=[m.closest(".cells i"),m.closest(".tabs button")];if(m.matches(".fold")&&mn(m),!f||!(k??m.closest("#rows > * > summary")))return;c.preventDefault();const N=f===R;k?de(f,Number(k.dataset.column)):S?de(f,[...S.parentElement?.children??[]].indexOf(S)):f.element.open?(f.element.open=!1,N&&(R=
void 0)):de(f,y),je(N&&f.element.open?"replaceState":"pushState")}for(const c of K)c.element.open&&Pe(c);location.hash?Be():ye(),a.addEventListener("click",gn),a.addEventListener("keyup",({key:c,target:m})=>c==="Tab"&&m.scrollIntoView({block:"nearest"})),l.addEventListener("input",ye),addEventListener("popstate",Be),d.addEventListener("click",()=>{b.value="all",p.value="",ye(),w.focus()}),i.addEventListener("click",()=>{const c=ie;ie+=t,xe()[c]?.element.querySelector("summary")?.focus()})}const fn=`\
(${un})((${pn})((${X.n$})()), ${Le});`.replace(/[\u007f-\uffff]/g,e=>`\\u${e.charCodeAt(0).toString(16).padStart(4,"0")}`),hn=(e,t)=>He(e,t).join("");function He(e,t){const{run:n}=e,{grid:a,data:s}=Qt(e,t),r=(0,o.qy)`${Zt(e,t)}
<div class="panels">${ln(e)}<div class="stack">${en(n)}${cn(e)}</div></div>
${a}`;return(0,tn.s)(`${n.agent} ${n.version} \xB7 ${(0,L.Lf)(n)}`,r,{data:s,script:fn})}}),99799:(function(J,H,h){h.d(H,{s:()=>v});var X=h(77598);const L=`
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
`;var C=h(77586);const q=M=>`'sha256-${(0,X.createHash)("sha256").update(M).digest("base64")}'`;function v(M,T,I){const $=`style-src ${q(L)}${I?`; script-src ${q(I.script)}`:""}`,o=new C.Ed(`default-src 'none'; ${$}; img-src data:; base-uri 'none'; form-action 'none'`),P=(0,C.qy)`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="agent-gate">
<meta http-equiv="Content-Security-Policy" content="${o}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${M}</title>
<style>${new C.Ed(L)}</style></head>
<body><main>${T}</main>
`,F=(0,C.qy)`${I&&(0,C.qy)(We||(We=Ge(['<script type="module">',"<\/script>"])),new C.Ed(I.script))}</body></html>\n`;return[P,...I?.data??[],F].map(({markup:G})=>G)}}),77586:(function(J,H,h){h.d(H,{Ed:()=>L,SU:()=>I,Y3:()=>v,f_:()=>T,oR:()=>M,qy:()=>q});var X=h(80206);class L{markup;constructor(o){this.markup=o}}function C($){return $ instanceof L?$.markup:Array.isArray($)?$.map(C).join(""):$||$===0?(0,X.My)(String($)):""}function q($,...o){return new L($.reduce((P,F,G)=>P+C(o[G-1])+F))}function v($,o){
return o&&/^https?:\/\//i.test(o)?q`<a href="${o}" rel="noreferrer">${$}</a>`:q`${$}`}const M=($,o)=>$.map((P,F)=>[F>0&&o,P]),T=($,o)=>q`<dt>${$}</dt><dd>${o}</dd>`,I=$=>q`<span class="muted">${$}</span>`})};export{xn as id,yn as ids,vn as modules};
