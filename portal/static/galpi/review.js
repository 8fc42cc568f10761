// Keys for the review queue. They press the page's own buttons, and forms are sent in the background.
import { NOTICES, failure, isShortcut, keyOf, load } from "./keyboard.js";

const review = document.querySelector(".review");
const COMPLETING = ["accept", "only", "complete"];
const AHEAD = 3; // documents left when the next round is fetched

const undoable = []; // the address that undoes each action, and its documents
let current; // the id of the document that the keys act on
let work = Promise.resolve();

const byId = (id) => document.getElementById(id);
const sections = () => [...byId("queue").children];
const control = (id, key) => byId(id).querySelector(`[data-key~="${CSS.escape(key)}"]`);
const tick = (section) => section.querySelector("[type=checkbox]");

// Requests go one at a time and in order, while the editor reads on.
function later(task) {
  work = work.then(task).catch(() => announce([failure(review.dataset.failure)]));
}

function announce(notices) {
  document.querySelectorAll(NOTICES).forEach((notice) => notice.remove());
  review.before(...notices);
}

function mark(id) {
  current = id;
  sections().forEach((section) => section.classList.toggle("current", section.id === id));
}

function visit(id) {
  mark(id);
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView({ block: "nearest" });
  if (sections().slice(-AHEAD).includes(byId(id))) later(extend);
}

function step(direction) {
  const next = sections()[sections().indexOf(byId(current)) + direction];
  visit(next ? next.id : current);
}

async function extend() {
  const link = byId("tail").querySelector("[rel=next]");
  if (!link || !sections().slice(-AHEAD).includes(byId(current))) return;
  const page = await load("tail", link.href);
  byId("queue").append(...[...page.querySelectorAll(".pending")].filter(({ id }) => !byId(id)));
  byId("tail").replaceWith(page.getElementById("tail"));
}

// The field for another category stays, since the editor may already be typing in it.
function redraw(section, fresh) {
  section.classList.toggle("complete", fresh.matches(".complete"));
  section.querySelector("form").replaceWith(fresh.querySelector("form"));
  Object.assign(tick(section), { value: tick(fresh).value, checked: false });
}

// Sends a form, redraws its documents, and tells whether it was taken.
async function post(address, body, ids) {
  const back = new URL(byId("bulk").elements.next.value, location);
  back.searchParams.set("round", ids.map((id) => id.slice(1)).join("-"));
  body.set("next", back.pathname + back.search);
  const page = await load("tail", address, { method: "POST", body });
  const notices = [...page.querySelectorAll(NOTICES)];
  const undoing = page.querySelector(`${NOTICES} form`);
  if (undoing) undoable.push({ address: undoing.getAttribute("action"), ids });
  announce(notices);
  if (notices.some((notice) => notice.matches(".error"))) return false;
  ids.forEach((id) => redraw(byId(id), page.getElementById(id)));
  if (document.activeElement === document.body) byId(current).focus({ preventScroll: true });
  return true;
}

// `find` gives the button only when its turn comes, since an earlier key may redraw the document.
function press(find, id) {
  if (id && COMPLETING.includes(find().name)) step(1);
  else if (id) visit(id);
  later(async () => {
    const button = find();
    if (!button) return;
    const { form } = button;
    const body = new FormData(form, button);
    const ids = body.getAll("document").map((value) => `d${parseInt(value, 10)}`);
    let isTaken = false;
    try {
      isTaken = await post(form.action, body, ids);
    } finally {
      if (id && !isTaken) visit(id);
    }
    const rest = sections().slice(sections().indexOf(byId(current)));
    if (isTaken && !id) visit((rest.find((one) => !one.matches(".complete")) ?? rest.at(-1)).id);
    if (isTaken) form.reset();
    else form.elements.named?.focus();
  });
}

function undo() {
  later(async () => {
    const last = undoable.pop();
    if (!last) return;
    const body = new FormData();
    body.set("csrfmiddlewaretoken", byId("bulk").elements.csrfmiddlewaretoken.value);
    await post(last.address, body, last.ids);
    visit(last.ids[0]);
  });
}

const COMMANDS = {
  j: () => step(1),
  k: () => step(-1),
  u: undo,
  a: () => control(current, "a").focus(),
  o: () => window.open(control(current, "o").href),
  b: () => control("bulk", "b").focus(),
  x: () => tick(byId(current)).click(),
  "*": () => {
    const ticks = sections().filter((one) => !one.matches(".complete")).map(tick);
    const areAllTicked = ticks.every((one) => one.checked);
    ticks.forEach((one) => (one.checked = !areAllTicked));
  },
};

function onKey(event) {
  const [key, id, { target }] = [keyOf(event), current, event];
  if (!isShortcut(event)) return;
  if (key === "Escape") return visit(current);
  if (target.matches("input:not([type=checkbox])")) {
    if (key !== "Enter" || !event.shiftKey || target.name !== "named") return;
    target.form.requestSubmit(target.form.elements.yes);
  } else if (key === "Enter" && target.matches("a, button")) {
    return;
  } else if (Object.hasOwn(COMMANDS, key)) {
    COMMANDS[key]();
  } else if (control(id, key)) {
    if (!event.repeat) press(() => control(id, key), id);
  } else if (key === "Enter") {
    step(1);
  } else {
    return;
  }
  event.preventDefault();
}

function onSubmit(event) {
  const { target: form, submitter } = event;
  if (form.closest(NOTICES) && undoable.length) {
    undo();
  } else if (form.closest(".review") && form.method === "post") {
    press(() => submitter, form.closest(".pending")?.id);
  } else {
    return;
  }
  event.preventDefault();
}

if (review) {
  review.classList.add("keyed");
  document.addEventListener("keydown", onKey);
  document.addEventListener("submit", onSubmit);
  // A pointer chooses on release: on pressing, the list would shift from under it.
  const choose = ({ target }) => mark(target.closest(".pending")?.id ?? current);
  review.addEventListener("click", choose);
  review.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && choose(event));
  mark(sections()[0].id);
}
