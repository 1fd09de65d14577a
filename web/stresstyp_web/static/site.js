// Conveniences only: every page works without them.
"use strict";

const SLOW_MS = 250;
const working = document.getElementById("working");
let slowTimer;

function showWorking(busy) {
  clearTimeout(slowTimer);
  working.hidden = true;
  if (busy) slowTimer = setTimeout(() => (working.hidden = false), SLOW_MS);
}

function paragraph(className, text) {
  return Object.assign(document.createElement("p"), { className, textContent: text });
}

// The element with this id in another page, or one that holds the reason why there is none.
async function fetchPart(address, id, options) {
  let page;
  try {
    page = new DOMParser().parseFromString(await (await fetch(address, options)).text(), "text/html");
  } catch {
    page = null;
  }
  for (const list of ["#terms dl", "#citations dl"]) {
    const own = document.querySelector(list);
    const added = [...(page?.querySelectorAll(`${list} > div`) ?? [])];
    own.append(...added.filter((entry) => !own.textContent.includes(entry.textContent)));
  }
  const fallback = document.createElement("div");
  const silence = "The server gave no answer. Is stresstyp serve still running?";
  fallback.append(page?.querySelector(".problem")?.cloneNode(true) ?? paragraph("problem", silence));
  return page?.getElementById(id) ?? fallback;
}

function watchPlots(within) {
  for (const image of within.querySelectorAll(".plot img")) {
    const loading = image.parentElement.querySelector(".loading");
    const settle = async () => {
      loading.hidden = true;
      if (!image.naturalWidth) image.replaceWith(...(await fetchPart(image.src, "none")).childNodes);
    };
    loading.hidden = false;
    if (image.complete) settle();
    else for (const ending of ["load", "error"]) image.addEventListener(ending, settle);
  }
}
watchPlots(document);

// A slow answer takes the place of its link once it is ready.
for (const link of document.querySelectorAll("a[data-include]")) {
  const place = link.closest(".included");
  place.replaceChildren(paragraph("loading", "Replaying the runs that failed…"));
  fetchPart(link.href, "answer").then((part) => place.replaceChildren(...part.childNodes));
}

// A live form redraws its outcome on each change, and keeps the address in step for sharing.
for (const form of document.querySelectorAll("form[data-live]")) {
  const outcome = document.getElementById(form.dataset.live);
  let latest = 0;
  form.addEventListener("input", async (event) => {
    const turn = ++latest;
    const address = `${form.getAttribute("action")}?${new URLSearchParams(new FormData(form))}`;
    showWorking(true);
    const part = await fetchPart(address, outcome.id);
    // Answers can arrive out of order, and an old one must not stand beside newer settings.
    if (turn !== latest) return;
    showWorking(false);
    const typing = event.target.type === "text" && ("unfinished" in part.dataset || !event.target.value.trim());
    outcome.classList.toggle("stale", typing);
    if (typing) {
      outcome.querySelector(".problem")?.remove();
      return;
    }
    outcome.replaceChildren(...part.childNodes);
    watchPlots(outcome);
    if (part.id) document.querySelector(".theories").replaceWith(part.ownerDocument.querySelector(".theories"));
    history.replaceState(null, "", address);
  });
}

// A list is sent without leaving the page, and kept in the tab's own history, so that Back returns to its answer.
for (const form of document.querySelectorAll("form[data-posted]")) {
  form.addEventListener("submit", async (event) => {
    if (event.submitter?.name === "save") return;
    event.preventDefault();
    const answer = document.getElementById(form.dataset.posted);
    const body = new URLSearchParams(new FormData(form));
    const waiting = paragraph("loading", "Reading the list…");
    answer.replaceChildren(waiting);
    const part = await fetchPart(form.action, answer.id, { method: "POST", body });
    if (!waiting.isConnected) return;
    answer.replaceChildren(...part.childNodes);
    history.replaceState([...body], "");
    if (event.submitter) answer.firstElementChild?.scrollIntoView({ block: "start" });
  });
  if (history.state) {
    for (const [name, value] of history.state) form.elements[name].value = value;
    form.requestSubmit();
  }
}

// Empty fields mean nothing, so they stay out of the address.
for (const form of document.forms) {
  form.addEventListener("formdata", ({ formData }) => {
    const entries = [...formData];
    for (const [name] of entries) formData.delete(name);
    for (const [name, value] of entries) if (value.trim()) formData.append(name, value);
  });
}

// A page that is slow to come says so. A download leaves this page as it is.
addEventListener("submit", (event) => showWorking(!event.defaultPrevented && event.submitter?.name !== "save"));
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download])");
  const leaves = link && link.pathname + link.search !== location.pathname + location.search;
  if (leaves && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) showWorking(true);
});
addEventListener("hashchange", () => showWorking(false));
window.navigation?.addEventListener("navigatesuccess", () => showWorking(false));

// A page that the browser kept for Back has the controls as they were left, and results that may since be gone.
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.querySelector("textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});
