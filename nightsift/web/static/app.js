// Pages work without this script. It sends forms without a reload, adds keys and shows progress.
"use strict";

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const POLL_MILLISECONDS = 700;

document.documentElement.classList.add("scripted");

// Forms

async function send(form, submitter) {
  if (form.ariaBusy) return;
  const data = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  form.ariaBusy = "true";
  one(".error", form)?.remove();
  try {
    const headers = { "X-Requested-With": "fetch" };
    await answer(form, await fetch(form.action, { method: "POST", body, headers }));
  } catch {
    complain(form, "Nightsift did not answer, or the upload is too large. Try again.");
  } finally {
    form.ariaBusy = null;
  }
}

async function answer(form, reply) {
  if (reply.status === 204) return go(new URL(reply.headers.get("Location"), location));
  const text = await reply.text();
  if (!reply.ok) return complain(form, text);
  const fresh = new DOMParser().parseFromString(text, "text/html");
  const card = form.closest(".card");
  if (card) return replaceCard(card, one(".card", fresh));
  one("main").replaceWith(one("main", fresh));
  history.replaceState(null, "", reply.headers.get("Content-Location"));
  one("[data-focus]")?.focus();
}

function go(address) {
  const samePage = address.pathname === location.pathname && address.search === location.search;
  if (!samePage) return location.assign(address);
  history.replaceState(null, "", address);
  location.reload();
}

function complain(form, text) {
  form.append(Object.assign(document.createElement("p"), { className: "error", role: "alert" }));
  form.lastChild.textContent = text;
  form.lastChild.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (!form.dataset.confirm || confirm(form.dataset.confirm)) send(form, event.submitter);
});

// Cards

function replaceCard(card, fresh) {
  const change = (selector) => all(selector, fresh).length - all(selector, card).length;
  const focused = card.contains(document.activeElement);
  card.replaceWith(fresh);
  if (focused) fresh.focus({ preventScroll: true });
  countLesson(change("[data-key=u]"), change(".yes[aria-pressed=true]"));
}

// Noes alone teach nothing, so the bar is full only once there is a yes.
function countLesson(rated, liked) {
  const bar = one(".lesson progress");
  if (!bar) return;
  const lesson = bar.parentElement;
  const taught = (lesson.dataset.taught = Number(lesson.dataset.taught) + rated);
  const wanted = (lesson.dataset.wanted = Number(lesson.dataset.wanted) + liked);
  const stuck = taught >= bar.max && !wanted;
  bar.value = stuck ? bar.max - 1 : taught;
  one(".begun", lesson).hidden = stuck;
  one(".stuck", lesson).hidden = !stuck;
  one(".learnt", lesson).hidden = bar.value < bar.max;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches(".card select")) target.form.requestSubmit(one("[value=move]", target.form));
});

for (const kind of ["click", "auxclick"]) {
  document.addEventListener(kind, ({ target }) => {
    const card = target.closest(".card.unread");
    if (card && target.closest(".title")) one("[value=read]", card).click();
    if (target.matches("[data-select]")) target.select();
  });
}

// Keys

let lastRated = null;

function step(from, by) {
  const cards = all(".card");
  const next = from ? cards[cards.indexOf(from) + by] : cards[0];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function press(key, card) {
  if (key === "j" || key === "k") return step(card, key === "j" ? 1 : -1);
  if (key === "/") return one("[type=search]")?.focus();
  if (key === "o") return card && one(".title", card).click();
  // Rating moves on, so undo is for the card before unless this one is rated.
  if (key === "u" && !(card && one("[data-key=u]", card))) card = document.getElementById(lastRated);
  const control = card && one(`[data-key="${key}"]`, card);
  if (!control) return;
  if (key === "m") return control.showPicker();
  control.click();
  if (key === "u") card.focus();
  if (key === "y" || key === "n") {
    lastRated = card.id;
    step(card, 1);
  }
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !one(".card")) return;
  if (!/^[jkynusomrt/]$/.test(event.key)) return;
  event.preventDefault();
  press(event.key, event.target.closest(".card"));
});

// Progress

async function watch(box) {
  const reply = await fetch(box.dataset.status).catch(() => null);
  const status = reply?.ok && !reply.redirected ? await reply.json() : { stage: "Waiting" };
  const [label, bar, link] = box.children;
  if (status) {
    const counted = status.total > 1;
    label.textContent = status.stage + (counted ? ` ${status.done} of ${status.total}` : "…");
    if (counted) Object.assign(bar, { max: status.total, value: status.done });
    else bar.removeAttribute("value");
    return setTimeout(watch, POLL_MILLISECONDS, box);
  }
  // Results replace the page only while the reader has not started on it.
  if (!touched) return location.reload();
  label.textContent = "Done.";
  bar.hidden = true;
  link.hidden = false;
}

let touched = false;
for (const kind of ["pointerdown", "keydown", "wheel"]) {
  document.addEventListener(kind, () => (touched = !one(".empty")), { passive: true });
}
all("[data-status]").forEach(watch);

for (const select of all("[data-guess-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (all("option", select).some((option) => option.value === zone)) select.value = zone;
}
