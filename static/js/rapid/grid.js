// The calm twin: all pictures at once, to tick in one's own time.
const $ = (id) => document.getElementById(id);
const boxes = () => [...$("tiles").querySelectorAll("input")];
const picked = () => boxes().filter((box) => box.checked).map((box) => box.value);
const label = (kind) => ($("send").textContent = $("send").dataset[kind]);
let onSend = () => {};
let seen = new Set();

// A picture below the fold that they never scrolled to is not a "no".
const watcher = new IntersectionObserver(
  (entries) => entries.forEach(({ target, intersectionRatio }) => intersectionRatio >= 0.5 && seen.add(target.dataset.token)),
  { threshold: 0.5 },
);

const sent = () => new Promise((resolve) => (onSend = resolve));

function tile({ token, image }, index) {
  const item = $("tile").content.firstElementChild.cloneNode(true);
  for (const named of item.querySelectorAll("[aria-label]")) named.ariaLabel = named.ariaLabel.replace("{number}", index + 1);
  item.dataset.token = item.querySelector("input").value = token;
  item.querySelector("label").append(image);
  item.querySelector("button").addEventListener("click", () => {
    $("large").querySelector("div").replaceChildren(Object.assign(new Image(), { src: image.src.split("?")[0], alt: "" }));
    $("large").showModal();
  });
  watcher.observe(item);
  return item;
}

export function clearGrid() {
  watcher.disconnect();
  [seen, onSend, $("send").disabled] = [new Set(), () => {}, true];
  $("tiles").replaceChildren();
  label("none");
}

/** Resolves to the report that the API takes. */
export async function runGrid(pictures) {
  const began = performance.now();
  $("tiles").replaceChildren(...pictures.map(tile));
  $("tiles").scrollTop = 0;
  $("send").disabled = false;
  await sent();
  const shown = [...new Set([...seen, ...picked()])].map((token) => ({ token }));
  for (const control of [...boxes(), $("send")]) control.disabled = true;
  return { shown, picked: picked(), until: performance.now() - began };
}

/** In a warm-up. Resolves when they go on. */
export function markGrid(feedback) {
  for (const { token, verdict, value, explanation } of feedback) {
    const line = $("tiles").querySelector(`[data-token="${token}"] p`);
    line.textContent = verdict === "right" ? line.dataset.right : `${line.dataset[value]}. ${explanation}`;
    Object.assign(line, { hidden: false, className: verdict });
  }
  label("marked");
  $("send").disabled = false;
  $("send").focus();
  return sent();
}

$("grid").addEventListener("submit", (event) => {
  event.preventDefault();
  onSend();
});
$("grid").addEventListener("change", () => label(picked().length ? "some" : "none"));
$("grid").addEventListener("keydown", (event) => {
  const columns = getComputedStyle($("tiles")).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (event.key === "Enter" && event.target.matches("h2") && !event.repeat) $("send").click();
  if (!step) return;
  event.preventDefault();
  const at = boxes().indexOf(event.target);
  const box = boxes()[at < 0 ? 0 : at + step];
  box?.focus();
  box?.closest("li").scrollIntoView({ block: "nearest" });
});
