// A game's controls inside an ordinary form, which posts their value as the field `said`.
import { wake } from "./controls.js";

const woken = new WeakSet();

async function start(root) {
  if (woken.has(root) || root.closest("details:not([open])")) return;
  woken.add(root);
  const controls = await wake(root);
  const { offer, value } = JSON.parse(root.dataset.start);
  const said = root.querySelector("[name=said]");
  const note = () => (said.value = JSON.stringify(controls.read()) ?? "");
  root.addEventListener("change", note);
  // Boxes that were ticked before this script came stay as they are.
  if (!root.querySelector("[name=value]:checked")) controls.show(offer, value ?? undefined);
  root.dispatchEvent(new Event("change", { bubbles: true }));
  root.closest("form").addEventListener("submit", note, { capture: true });
}

const startAll = () => document.querySelectorAll("[data-staff]").forEach(start);
document.addEventListener("toggle", startAll, { capture: true });
document.addEventListener("htmx:afterSettle", startAll);
startAll();
