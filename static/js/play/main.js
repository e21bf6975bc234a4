// The play loop. The page holds the next offer already, so it moves on at once and lets the outbox
// tell the server.
import "../keys.js";
import "./zoom.js";
import * as card from "./card.js";
import { Outbox, Rehearsal } from "./outbox.js";
import { photoOf } from "./photos.js";

const $ = (id) => document.getElementById(id);
const start = JSON.parse($("start").textContent);
const form = $("turn");
// The second half of a double tap must not answer the photo that the first half brought.
const DOUBLE_TAP_MS = 350;

let hand = [];
let current = null;
let previous = null;
let movedAt = -Infinity;
let toastTimer;

const outbox = start.preview
  ? new Rehearsal(start.preview, { onReply })
  : new Outbox(start.outbox, form.elements.csrfmiddlewaretoken.value, {
      onReply,
      onTrouble: (kind) => toast($("toast").dataset[kind]),
    });

function onReply(move, reply, accepted) {
  if (!accepted) {
    toast(reply.detail ?? $("toast").dataset.refused);
    if (!outbox.moves.length) setTimeout(() => location.reload(), 2500);
    return;
  }
  if (!reply.counted) toast($("toast").dataset.fast);
  else if ($("toast").textContent === $("toast").dataset.offline) toast("");
  $("total").textContent = reply.total;
  if (reply.points > 0) {
    $("gain").textContent = `+${reply.points}`;
    $("gain").getAnimations().forEach((animation) => animation.play());
  }
  document.dispatchEvent(new CustomEvent("play:reply", { detail: { move, reply } }));
  take(reply);
}

function take({ next, after }) {
  hand = [next, after].filter(Boolean);
  hand.filter((offer) => offer.media_url).forEach(photoOf);
  if (!current) advance();
}

function advance() {
  const offer = hand.find(({ token }) => !outbox.settles(token));
  if (offer?.revision > start.revision) return location.reload(); // The categories have changed.
  present(offer);
}

function present(offer, earlier) {
  current = offer ?? null;
  const ended = !offer && !outbox.moves.length;
  form.hidden = ended;
  $("end").hidden = !ended;
  for (const button of document.querySelectorAll("[data-undo]")) button.disabled = !previous;
  if (ended) $("end").querySelector("h2").focus();
  if (offer) card.show(offer, earlier, skipBroken);
  else card.setWaiting(true);
}

function move(kind, body) {
  if (!current || performance.now() - movedAt < DOUBLE_TAP_MS) return;
  movedAt = performance.now();
  previous = { offer: current, body };
  outbox.add({ token: current.token, kind, body });
  advance();
}

function skipBroken() {
  toast($("toast").dataset.broken);
  move("skip", { broken: true });
}

function undo() {
  const { offer, body } = previous;
  previous = null;
  outbox.add({ token: offer.token, kind: "undo" });
  present(offer, body);
}

function toast(text) {
  $("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), 5000);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!$("send").disabled) move("answer", card.read());
});
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || document.querySelector("dialog[open]")) return;
  if (event.target.matches("a, button:not(#send)")) return;
  event.preventDefault();
  if (!event.repeat) form.requestSubmit();
});
$("skip").addEventListener("click", () => move("skip"));
for (const button of document.querySelectorAll("[data-undo]")) button.addEventListener("click", undo);

take(start);
outbox.flush();
