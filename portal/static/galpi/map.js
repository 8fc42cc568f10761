// Zooming and panning the map of clusters: by its buttons, by Ctrl and the wheel or a pinch, and by dragging.
const svg = document.querySelector(".map svg");
const view = svg.viewBox.baseVal;
const WHOLE = view.width;
let isDragged = false;

// Larger clusters come first, and keep their names where names would overlap.
function unclutter() {
  const taken = [];
  for (const label of [...svg.querySelectorAll("text:not(.minor)"), ...svg.querySelectorAll(".zoomed .minor")]) {
    const box = label.getBoundingClientRect();
    const isCrowded = taken.some((o) => o.left < box.right && box.left < o.right && o.top < box.bottom && box.top < o.bottom);
    label.classList.toggle("crowded", isCrowded);
    if (!isCrowded) taken.push(box);
  }
}

function zoom(factor, { x, y } = { x: view.x + view.width / 2, y: view.y + view.height / 2 }) {
  const width = Math.min(Math.max(view.width * factor, WHOLE / 40), WHOLE);
  const [share, isWhole] = [width / view.width, width === WHOLE];
  view.x = isWhole ? -WHOLE / 2 : x - (x - view.x) * share;
  view.y = isWhole ? -WHOLE / 2 : y - (y - view.y) * share;
  view.width = view.height = width;
  svg.classList.toggle("zoomed", !isWhole);
  svg.style.setProperty("--scale", (width / WHOLE) * Math.max(1, 670 / svg.clientHeight));
  unclutter();
}

svg.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !svg.matches(".zoomed")) return;
  event.preventDefault();
  zoom(Math.exp(event.deltaY / 400), new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse()));
});
svg.addEventListener("pointerdown", () => (isDragged = false));
svg.addEventListener("dragstart", (event) => event.preventDefault());
svg.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
  if (!buttons || !svg.matches(".zoomed") || !(movementX || movementY)) return;
  isDragged = true;
  view.x -= movementX / svg.getScreenCTM().a;
  view.y -= movementY / svg.getScreenCTM().a;
});
svg.addEventListener("click", (event) => isDragged && event.preventDefault());
for (const button of document.querySelectorAll(".map button")) {
  button.parentElement.hidden = false;
  button.addEventListener("click", () => zoom(Number(button.value)));
}
zoom(1);
