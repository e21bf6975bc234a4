// The competition. The server holds the round; replies and events are newer or older copies of it.
import "../keys.js";
import "../play/zoom.js";
import { fillResult, showInterlude } from "../play/interludes.js";
import { photoOf } from "../play/photos.js";
import { fillVerdict } from "../play/verdict.js";
import { cheer, draw, drawTime, secondsLeft } from "./board.js";
import { call } from "./calls.js";

const $ = (id) => document.getElementById(id);
const start = JSON.parse($("start").textContent);
const form = $("turn");
// Someone who is typing when the clock runs out must not press "Next photo" by accident.
const STRAY_KEY_MS = 700;

let round = null;
let unsent = [];
let isEnding = false;
let endedAt = -Infinity;
let events;
let toastTimer;

function toast(text) {
  $("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), 3000);
}

const ask = (method, path, body) => call(method, path, body, () => toast($("toast").dataset.offline));
const onOffer = (move) => `/api/v1/offers/${round.offer.token}/${move}/`;

function accept({ status, reply }) {
  if (status === 200) take(reply);
  else if (status === 400) toast(Object.values(reply).flat()[0]);
  else location.reload();
}

function show(name) {
  form.hidden = Boolean(name);
  showInterlude(name);
}

/** Takes in a reply, or an event, which is the part of one that a partner can change. */
function take(news) {
  const before = round;
  const isNew = news.number !== before?.number;
  const isStale = news.version < before?.version;
  if (isStale && isNew) return;
  // A reply that an event has overtaken still brings the words.
  const { words, offer, outcome } = news;
  round = isStale ? { ...before, ...(words && { words, offer, outcome }) } : { ...before, ...news, read_at: performance.now() };
  if (isNew) openRound();
  else celebrate(before);
  if (round.offer && !isStale && $("total")) $("total").textContent = news.total;
  document.querySelector("[data-awaited].notice").hidden = !round.is_awaited;
  if (!round.offer) return;
  if (!round.is_playing && !round.outcome) return; // The reply that follows this event has it.
  draw(round, unsent);
  if (round.outcome && (isNew || !before.outcome)) closeRound(isNew);
}

function celebrate(before) {
  const fresh = round.matched.filter((index) => !before.matched.includes(index));
  const all = [...round.words, ...unsent];
  if (fresh.length) cheer("match", { word: fresh.map((index) => all[index]).join(", ") });
  else if (round.against === "live" && before.against !== "live") cheer("joined");
}

async function openRound() {
  const { offer, number } = round;
  round.began_at = performance.now() - 1000 * round.seconds_played;
  [unsent, isEnding, $("word").value] = [[], false, ""];
  for (const id of ["words", "theirs", "photo", "match"]) $(id).replaceChildren();
  $("marked").hidden = true;
  if (!offer) return show(["paused", "waiting"].includes(round.stage) ? round.stage : "end");
  show(null);
  form.classList.toggle("over", !round.is_playing);
  $("word").focus({ preventScroll: true });
  $("photo").dataset.token = offer.token;
  $("photo").hidden = !offer.media_url;
  if (!offer.media_url) return;
  const { image, ready } = photoOf(offer);
  const hasLoaded = await ready;
  if (number !== round.number) return;
  if (hasLoaded) return $("photo").replaceChildren(image);
  toast($("toast").dataset.broken);
  finish({ broken: true });
}

function closeRound(isReload) {
  const { outcome } = round;
  endedAt = performance.now();
  if (outcome.feedback) fillVerdict($("marked"), outcome.feedback, () => ask("POST", onOffer("dispute"), {}));
  if (!isReload) document.dispatchEvent(new CustomEvent("play:reply", { detail: { reply: outcome } }));
  $("send").focus();
}

async function begin() {
  if (round.is_playing || performance.now() - endedAt < STRAY_KEY_MS) return;
  if (round.outcome?.result && !form.hidden) {
    fillResult(round.outcome.result, round.outcome.stage);
    return show("result");
  }
  // Phones raise the keyboard only for a field that is focused during the tap itself.
  form.hidden = false;
  showInterlude(null);
  form.classList.remove("over");
  $("word").focus({ preventScroll: true });
  accept(await ask("POST", form.dataset.path, {}));
}

async function say() {
  const typed = $("word").value.split(/[,;]/).map((word) => word.trim()).filter(Boolean);
  $("word").value = "";
  if (!round.is_playing || isEnding) return;
  unsent.push(...typed);
  draw(round, unsent);
  for (const [word, sent] of typed.map((word) => [word, ask("POST", onOffer("words"), { word })])) {
    const answer = await sent;
    unsent = unsent.filter((other) => other !== word);
    accept(answer);
    if (answer.status === 400) draw(round, unsent);
  }
}

async function finish(body = {}) {
  if (!round.is_playing || isEnding) return;
  isEnding = true;
  accept(await ask("POST", onOffer("finish"), body));
}

async function onEvent({ data }) {
  const news = JSON.parse(data);
  if (news.version <= round.version) return;
  const isElsewhere = news.number !== round.number || (news.is_playing !== round.is_playing && !isEnding);
  if (isElsewhere) accept(await ask("GET", form.dataset.path));
  else take(news);
}

function listen() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(start.stream);
  events.onmessage = onEvent;
  // A browser gives up on a stream after an error status, as while the site restarts.
  events.onerror = ({ target }) => target.readyState === EventSource.CLOSED && setTimeout(listen, 2000);
}

function fitKeyboard() {
  if (visualViewport.scale > 1.01) return;
  document.body.style.setProperty("--height", `${visualViewport.height}px`);
  document.body.classList.toggle("cramped", visualViewport.height < 560);
  scrollTo(0, 0);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  say();
});
$("add").addEventListener("pointerdown", (event) => event.preventDefault()); // The keyboard stays up.
$("finish").addEventListener("click", () => {
  say();
  finish();
});
$("word").addEventListener("keydown", ({ key }) => key === "Escape" && $("finish").click());
for (const button of document.querySelectorAll("[data-begin], #onward")) button.addEventListener("click", begin);
$("certain").addEventListener("submit", async ({ target, submitter }) => {
  if (submitter.value !== "send") return;
  const answer = await ask("POST", onOffer("finish"), { certain: true, reason: target.reason.value });
  accept(answer);
  if (answer.status !== 200) return;
  target.reset();
  toast(target.dataset.sent);
});
$("practise").addEventListener("click", async ({ currentTarget }) => {
  const { status, reply } = await ask("POST", currentTarget.dataset.path, {});
  if (status === 200) begin();
  else $("no-practice").textContent = reply.detail;
});
document.addEventListener("visibilitychange", listen);
visualViewport.addEventListener("resize", fitKeyboard);
setInterval(() => {
  if (!round.is_playing) return;
  drawTime(round);
  if (secondsLeft(round) <= 0) finish();
}, 100);

fitKeyboard();
const isRecent = start.is_playing || (start.outcome && performance.getEntriesByType("navigation")[0]?.type === "reload");
if (start.offer && isRecent) take(start);
else {
  round = { ...start, offer: null, outcome: null, is_playing: false };
  show("lobby");
  take({ ...round });
}
listen();
