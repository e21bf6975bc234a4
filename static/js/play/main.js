// The play loop. The page holds the next offer already, so it moves on at once and lets the outbox
// tell the server. Only in a quiz or at practice does it wait, to show how each answer did.
import "../keys.js";
import "./zoom.js";
import * as card from "./card.js";
import * as feedback from "./feedback.js";
import { fillResult, showInterlude } from "./interludes.js";
import { Outbox, Rehearsal } from "./outbox.js";
import { photoOf } from "./photos.js";

const $ = (id) => document.getElementById(id);
const start = JSON.parse($("start").textContent);
const form = $("turn");
// The second half of a double tap must not answer the photo that the first half brought.
const DOUBLE_TAP_MS = 350;

let latest = start;
let current = null;
let previous = null;
let result = null;
// The offer of a round whose feedback is awaited or on the screen.
let marking = null;
let movedAt = -Infinity;
let clicked = null;
let toastTimer;
// In mixed mode: the offers of this game's turn, and whether they have asked for the next game.
const played = new Set();
let isLeaving = false;

const outbox = start.preview
  ? new Rehearsal(start.preview, { onReply })
  : new Outbox(start.outbox, form.elements.csrfmiddlewaretoken.value, {
      onReply,
      onTrouble: (kind) => toast($("toast").dataset[kind]),
    });

function onReply(move, reply, accepted) {
  if (!accepted) return onRefusal(move, reply.detail ?? $("toast").dataset.refused);
  if (!reply.counted && reply.stage !== "paused") toast($("toast").dataset.fast);
  else if ($("toast").textContent === $("toast").dataset.offline) toast("");
  showPoints(reply);
  document.dispatchEvent(new CustomEvent("play:reply", { detail: { move, reply } }));
  result = reply.result ?? result;
  const isAwaited = marking === move.token && move.kind !== "dispute";
  if (reply.feedback) {
    const dispute = () => outbox.add({ token: move.token, kind: "dispute" });
    (isAwaited ? feedback.mark : feedback.note)(reply.feedback, dispute);
    if (previous?.offer.token === move.token) setPrevious(null);
  } else if (isAwaited) {
    marking = current = null;
  }
  if (reply.stage === "paused") setPrevious(null);
  if (reply.stage === "paused" || reply.result) current = null;
  take(reply);
  leaveOnceSent();
}

// Nothing else would send this campaign's outbox, so the page stays until it is empty.
function leaveOnceSent() {
  if (!isLeaving || outbox.moves.length) return;
  isLeaving = false;
  $("mix").submit();
}

const isTurnOver = () => Boolean(start.mix) && played.size >= start.mix && !latest.round;

function onRefusal(move, reason) {
  if (move.kind === "practice") {
    $("no-practice").textContent = reason;
    return advance();
  }
  toast(reason);
  if (move.kind === "undo") {
    if (current?.token === move.token) advance();
  } else if (!outbox.moves.length) setTimeout(() => location.reload(), 2500);
}

function showPoints({ total, points }) {
  if (!$("total")) return; // Calm mode.
  $("total").textContent = total;
  if (points > 0) {
    $("gain").textContent = `+${points}`;
    $("gain").getAnimations().forEach((animation) => animation.play());
  }
}

const hand = () => [latest.next, latest.after].filter(Boolean);

function take(reply) {
  latest = reply;
  hand().filter((offer) => offer.media_url).forEach(photoOf);
  if (!current && !marking) advance();
}

function advance() {
  marking = null;
  feedback.unmark();
  feedback.showRound(latest.stage, result ? null : latest.round);
  const offer = result || isTurnOver() ? null : hand().find(({ token }) => !outbox.settles(token));
  if (offer?.revision > start.revision) return location.reload(); // The settings have changed.
  present(offer);
}

function interludeName() {
  if (result) return "result";
  if (latest.stage === "paused") return "paused";
  if (start.mix && (isTurnOver() || !outbox.moves.length)) return "switch";
  if (latest.stage === "waiting") return "waiting";
  return outbox.moves.length ? null : "end";
}

function present(offer, earlier) {
  current = offer ?? null;
  if (offer) isLeaving = false;
  const name = offer ? null : interludeName();
  if (name === "result") fillResult(result, latest.stage);
  form.hidden = Boolean(name);
  showInterlude(name);
  if (offer) card.show(offer, earlier, skipBroken);
  else card.setWaiting(true);
}

function setPrevious(move) {
  previous = move;
  for (const button of document.querySelectorAll("[data-undo]")) button.disabled = !previous;
}

function isSecondTap() {
  const now = performance.now();
  if (now - movedAt < DOUBLE_TAP_MS) return true;
  movedAt = now;
  return false;
}

function move(kind, body) {
  if (!current || marking || isSecondTap()) return;
  feedback.dismiss();
  setPrevious(latest.round ? null : { offer: current, body });
  outbox.add({ token: current.token, kind, body });
  if (!latest.round) {
    played.add(current.token);
    return advance();
  }
  marking = current.token;
  card.lock();
}

function skipBroken() {
  toast($("toast").dataset.broken);
  move("skip", { broken: true });
}

function undo() {
  const { offer, body } = previous;
  setPrevious(null);
  played.delete(offer.token);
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
  if (event.key !== "Enter" || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const control = event.target.closest("a, button:not(#send)");
  // After a click on Skip or the photo, Enter still means "next".
  if (control && control !== clicked) return;
  event.preventDefault();
  if (event.repeat) return;
  if (!$("result").hidden) $("onward").click();
  else if (!$("marked").hidden) $("continue").click();
  else if (start.mix && !$("switch").hidden) $("mix").requestSubmit();
  else form.requestSubmit();
});
addEventListener("pointerdown", ({ target }) => (clicked = target.closest("button")));
addEventListener("keydown", ({ key }) => key === "Tab" && (clicked = null));

$("mix")?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (isSecondTap()) return;
  isLeaving = true;
  leaveOnceSent();
});
$("skip").addEventListener("click", () => move("skip"));
$("continue").addEventListener("click", () => isSecondTap() || advance());
$("onward").addEventListener("click", () => {
  result = null;
  advance();
});
$("practise").addEventListener("click", ({ currentTarget }) => {
  feedback.dismiss();
  outbox.add({ kind: "practice", path: currentTarget.dataset.path });
});
for (const button of document.querySelectorAll("[data-undo]")) button.addEventListener("click", undo);

take(start);
outbox.flush();
