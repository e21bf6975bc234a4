// Shows one offer, and reads what the volunteer says about it.
import { photoOf } from "./photos.js";

const $ = (id) => document.getElementById(id);
const form = $("turn");
const RETRY_PHOTO_MS = 1500;
let showing = null;
let shownAt = 0;

/** The controls wake only when the photo is there. `onBroken` is called if it will not come. */
export async function show(card, earlier, onBroken) {
  showing = card;
  fill(earlier);
  $("title").textContent = card.title;
  $("title").hidden = !card.title;
  $("description").textContent = card.description;
  $("details").replaceChildren(
    ...card.details.flatMap(({ name, text }) => [element("dt", name), element("dd", text)]),
  );
  $("details").hidden = !card.details.length;
  $("caption").hidden = !(card.title || card.description || card.details.length);
  $("caption").scrollTop = 0;
  $("photo").hidden = !card.media_url;
  for (let failures = 0; card.media_url; ) {
    const { image, ready } = photoOf(card);
    $("photo").replaceChildren(image);
    if (image.complete && image.naturalWidth) break;
    setWaiting(true);
    const arrived = await ready;
    if (!arrived) await new Promise((resolve) => setTimeout(resolve, RETRY_PHOTO_MS));
    if (showing !== card) return;
    if (arrived) break;
    if (navigator.onLine && ++failures > 2) return onBroken();
  }
  shownAt = performance.now() - 1000 * (earlier?.seconds ?? 0);
  setWaiting(false);
}

export function setWaiting(waiting) {
  form.setAttribute("aria-busy", waiting);
  lock(waiting);
}

export function lock(locked = true) {
  $("controls").disabled = locked;
  labelSend();
}

export function read() {
  const data = new FormData(form);
  return {
    value: data.getAll("value"),
    ambiguous: data.has("ambiguous"),
    reason: data.get("reason") ?? "",
    seconds: (performance.now() - shownAt) / 1000,
  };
}

function fill(earlier) {
  form.reset();
  for (const input of form.querySelectorAll("[name=value]")) {
    input.checked = earlier?.value?.includes(input.value) ?? false;
  }
  form.elements.ambiguous.checked = earlier?.ambiguous ?? false;
  $("reason").value = earlier?.reason ?? "";
  showReason(Boolean($("reason").value));
}

function showReason(open) {
  $("reason").hidden = !open;
  $("explain").setAttribute("aria-expanded", open);
}

function labelSend() {
  const blank = !form.querySelector("[name=value]:checked, [name=ambiguous]:checked");
  const whenBlank = form.querySelector("[data-empty]")?.dataset.empty;
  $("send").firstElementChild.textContent = (blank && whenBlank) || $("send").dataset.label;
  $("send").classList.toggle("quiet", blank);
  $("send").disabled = $("controls").disabled || (blank && !whenBlank);
}

const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

form.addEventListener("change", labelSend);
$("explain").addEventListener("click", () => {
  showReason($("reason").hidden);
  $("reason").focus();
});
