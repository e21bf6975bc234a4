// Draws the list of concepts as a network, and follows its links and the time slider without leaving the page.
import { arrange } from "./layout.js";

const part = (selector) => document.querySelector(selector);
const SMALLEST = 12, PAUSE = 80; // px, ms
let asking, timer;

function draw() {
  const web = part(".web");
  web.hidden = false;
  const rows = [...document.querySelectorAll(".twin li")];
  const most = Math.max(1, ...rows.map((row) => row.dataset.count));
  const largest = Math.min(76, 1.7 * Math.sqrt((web.clientWidth * web.clientHeight) / 12 / rows.length));
  const lines = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  web.replaceChildren(lines);
  const nodes = new Map();
  for (const row of rows) {
    const size = Math.max(SMALLEST, largest * Math.sqrt(row.dataset.count / most));
    const shape = web.appendChild(concept(row, size));
    const parent = nodes.get(row.parentElement.closest("li"));
    const strength = row.dataset.shared / parent?.count;
    const { offsetWidth: width, offsetHeight: height } = shape;
    nodes.set(row, { shape, size, width, height, parent, strength, count: row.dataset.count });
  }
  arrange([...nodes.values()], web.clientWidth, web.clientHeight);
  for (const { shape, x, y, parent, strength } of nodes.values()) {
    Object.assign(shape.style, { left: `${x}px`, top: `${y}px` });
    if (!parent) continue;
    const line = lines.appendChild(document.createElementNS(lines.namespaceURI, "line"));
    const drawn = { x1: x, y1: y, x2: parent.x, y2: parent.y, "stroke-width": 1 + 5 * strength };
    for (const [name, value] of Object.entries(drawn)) line.setAttribute(name, value);
  }
}

function concept(row, size) {
  const [own, shape] = [row.firstElementChild, document.createElement("div")];
  const toggle = own.querySelector(".toggle");
  shape.className = `concept ${toggle ? (toggle.ariaExpanded === "true" ? "open" : "") : "centre"}`;
  shape.dataset.kind = row.dataset.kind;
  shape.title = own.querySelector("a.small").textContent;
  shape.style.setProperty("--size", `${size}px`);
  shape.appendChild(document.createElement("span")).textContent = own.querySelector(".name").textContent;
  shape.onclick = () => (toggle ? go(toggle.href) : own.querySelector("a.small").click());
  return shape;
}

async function go(address, { isSliding = false } = {}) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const html = await fetch(address, { signal }).then((reply) => reply.text()).catch(() => "");
  if (signal.aborted) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!page.querySelector(".twin")) return location.assign(address);
  const focused = document.activeElement.closest(".twin li")?.dataset.value;
  history[isSliding ? "replaceState" : "pushState"](null, "", address);
  // The slider and the search box stay, since a finger or a listener may be on them.
  for (const selector of [".filters", ".views", ".twin"]) part(selector).replaceWith(page.querySelector(selector));
  part(".scopes")?.replaceChildren(...(page.querySelector(".scopes")?.children ?? []));
  document.querySelectorAll(".search [type=hidden]").forEach((field) => field.remove());
  part(".search").append(...page.querySelectorAll(".search [type=hidden]"));
  if (slider) slider.dataset.here = page.querySelector(".slider").dataset.here;
  if (focused) part(`.twin li[data-value="${CSS.escape(focused)}"] a`)?.focus({ preventScroll: true });
  draw();
}

function slide({ target }) {
  const [first, last] = slider.querySelectorAll("input");
  if (first.valueAsNumber > last.valueAsNumber) (target === first ? last : first).value = target.value;
  slider.querySelectorAll("output").forEach((output, end) => (output.value = [first, last][end].value));
  const address = new URL(slider.dataset.here, location);
  address.searchParams.set("years", `${first.value}-${last.value}`);
  if (first.value === first.min && last.value === last.max) address.searchParams.delete("years");
  clearTimeout(timer);
  timer = setTimeout(() => go(address, { isSliding: true }), PAUSE);
}

const slider = part(".slider");
slider?.addEventListener("input", slide);
slider?.removeAttribute("hidden");
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-stay]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", () => location.reload());
addEventListener("resize", draw);
draw();
