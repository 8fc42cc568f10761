// With a Korean or Russian layout switched on, a letter goes by its place on the keyboard.
export const keyOf = ({ key, code }) => (/^Key/.test(code) && !/^[ -~]$/.test(key) ? code[3].toLowerCase() : key);

export const isShortcut = (event) => !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);

export const NOTICES = "main > .notice[role=status]";

// Fetches a page, which must have an element with that id.
export async function load(id, address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || !page.getElementById(id)) throw new Error(response.statusText);
  return page;
}

export function failure(text) {
  const notice = Object.assign(document.createElement("div"), { className: "notice error", role: "status" });
  notice.append(text);
  return notice;
}
