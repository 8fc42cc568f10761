// Keys for an inbox. They press the page's own buttons, and the list is drawn again in its new order.
import { NOTICES, failure, isShortcut, keyOf, load } from "./keyboard.js";

const undoable = []; // the forms that take the last actions back, with their entries
let isBusy = false; // a key pressed meanwhile would act on an entry that the reader has not seen

const inbox = () => document.getElementById("inbox");
const entries = () => [...inbox().querySelectorAll(".judged")];
const current = () => inbox().querySelector(".current");

function visit(entry, scroll = true) {
  current()?.classList.remove("current");
  entry?.classList.add("current");
  if (!scroll) return;
  entry?.focus({ preventScroll: true });
  entry?.scrollIntoView({ block: "nearest" });
}

function step(direction) {
  const next = entries()[entries().indexOf(current()) + direction];
  if (next) visit(next);
  else inbox().querySelector(direction > 0 ? "[rel=next]" : "[rel=prev]")?.click();
}

// After a vote, the first entry that the reader has not passed yet.
function following(before, from) {
  const passed = new Set(before.slice(0, before.indexOf(from) + 1).map(({ id }) => id));
  return entries().find(({ id }) => !passed.has(id)) ?? entries().at(-1);
}

async function send(form, button, from) {
  const body = new FormData(form, button);
  body.set("next", location.pathname + location.search);
  const before = entries();
  let notices;
  isBusy = true;
  try {
    const page = await load("inbox", button?.getAttribute("formaction") ?? form.action, { method: "POST", body });
    notices = [...page.querySelectorAll(NOTICES)];
    inbox().closest(".columns").replaceWith(page.getElementById("inbox").closest(".columns"));
    const isDone = body.has("verdict") || body.has("read");
    visit(isDone ? following(before, from) : (document.getElementById(from?.id) ?? entries()[0]));
  } catch {
    notices = [failure(inbox().dataset.failure)];
  }
  isBusy = false;
  document.querySelectorAll(NOTICES).forEach((notice) => notice.remove());
  document.querySelector("main").prepend(...notices);
  const undoing = document.querySelector(`${NOTICES} form`);
  if (undoing) undoable.push({ form: undoing.cloneNode(true), from });
}

function undo() {
  const last = undoable.pop();
  if (last) send(last.form, null, last.from);
}

const COMMANDS = {
  j: () => step(1),
  k: () => step(-1),
  o: () => current()?.querySelector("h3 a").click(),
  u: undo,
};

document.addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (!isShortcut(event) || isBusy || event.target.matches("input, textarea, select")) return;
  const control = current()?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (Object.hasOwn(COMMANDS, key)) COMMANDS[key]();
  else if (control && !event.repeat) control.click();
  else return;
  event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const entry = event.target.closest("#inbox .judged");
  const isUndo = event.target.closest(NOTICES) && undoable.length;
  if (!entry && !isUndo) return;
  event.preventDefault();
  if (isBusy) return;
  if (entry) send(event.target, event.submitter, entry);
  else undo();
});

document.addEventListener("focusin", ({ target }) => target.closest(".judged") && visit(target.closest(".judged"), false));
visit(entries()[0], false);
