// The keys of every page. One with keys of its own lists them in its aside, and steps by itself.
import { isShortcut, keyOf } from "./keyboard.js";

const list = document.getElementById("shortcuts");
const own = document.querySelector("aside .keys dl");
if (own) list.querySelector(".of-page").replaceWith(own.cloneNode(true));

const headlines = () => [...document.querySelectorAll("main .card :is(h2, h3) a")].filter((a) => !a.closest("aside"));

function step(direction) {
  const all = headlines();
  const at = all.findIndex((link) => link.closest(".card").contains(document.activeElement));
  const next = all[at < 0 ? 0 : at + direction];
  if (!next) return document.querySelector(direction > 0 ? "[rel=next]" : "[rel=prev]")?.click();
  next.focus({ preventScroll: true });
  next.closest(".card").scrollIntoView({ block: "nearest" });
}

const COMMANDS = {
  "?": () => list.togglePopover(),
  "/": () => document.querySelector("[role=search] input")?.select(),
  ...(!own && {
    j: () => step(1),
    k: () => step(-1),
    o: () => document.activeElement.closest(".card")?.querySelector(":is(h2, h3) a")?.click(),
  }),
};

document.addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (!isShortcut(event) || event.target.matches("input, textarea, select") || !Object.hasOwn(COMMANDS, key)) return;
  event.preventDefault();
  COMMANDS[key]();
});
