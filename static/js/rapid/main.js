// Rapid rounds: ask for one, load its pictures, play it as a stream or a grid, and report it.
import "../keys.js";
import { call } from "../pairs/calls.js";
import { fillResult, showInterlude } from "../play/interludes.js";
import { clearGrid, markGrid, runGrid } from "./grid.js";
import { runStream } from "./stream.js";

const $ = (id) => document.getElementById(id);
const start = JSON.parse($("start").textContent);
// A last tap of the stream must not press "Start".
const STRAY_TAP_MS = 700;
const PACE_KEY = "rapid:pace";
const wantsCalm = start.is_calm || matchMedia("(prefers-reduced-motion: reduce)").matches;

// Only the grid is remembered: whoever comes next to this screen has not asked for more.
let pace = wantsCalm || localStorage.getItem(PACE_KEY) ? "grid" : "steady";
let turn = 0;
let endedAt = -Infinity;
let toastTimer;

function toast(text) {
  $("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), 3000);
}

const post = (path, body) => call("POST", path, body, () => toast($("toast").dataset.offline));
const clicked = (button) => new Promise((resolve) => (button.onclick = () => performance.now() - endedAt > STRAY_TAP_MS && resolve()));

async function ask(path, body) {
  const { status, reply } = await post(path, body);
  if (status === 200) return reply;
  location.assign(location.pathname.replace(/rapid\/$/, "welcome/"));
  return new Promise(() => {});
}

function show(name) {
  const isRound = ["stream", "grid"].includes(name);
  for (const id of ["stream", "grid"]) $(id).hidden = id !== name;
  showInterlude(isRound ? null : name);
  if (name === "grid") $("grid").querySelector("h2").focus();
}

async function load({ token, media_url }) {
  const image = Object.assign(new Image(), { src: media_url, alt: "", draggable: false });
  return image.decode().then(
    () => ({ token, image }),
    () => ({ token }),
  );
}

function announce(round, stage) {
  for (const part of document.querySelectorAll("[data-name]")) part.textContent = round.name;
  for (const part of document.querySelectorAll("[data-description]")) part.textContent = round.description;
  for (const button of document.querySelectorAll("[data-pace=steady]")) button.hidden = pace === "steady" || stage !== "playing";
  if ($("faster")) $("faster").hidden = pace === "fast";
  $("warm-up").hidden = stage === "playing";
  Object.assign($("begin"), { disabled: true, textContent: $("begin").dataset.loading });
  clearGrid();
  show(round.pace === "grid" ? "grid" : "lobby");
}

function offerStart(kind) {
  Object.assign($("begin"), { disabled: false, textContent: $("begin").dataset[kind] });
  if (!document.querySelector("dialog[open]")) $("begin").focus();
  return clicked($("begin"));
}

function thank(outcome, isCut) {
  const words = $("last").dataset;
  const told = outcome.counted ? [outcome.seen && words.seen, outcome.known && words.caught, isCut && words.cut] : [words.fast];
  $("last").textContent = told.filter(Boolean).join(" ").replace(/{(\w+)}/g, (_all, name) => outcome[name]);
  $("last").hidden = !$("last").textContent;
  if (!outcome.counted && $("stream").hidden) toast(words.fast);
  if ($("total")) $("total").textContent = outcome.total;
  document.dispatchEvent(new CustomEvent("play:reply", { detail: { reply: outcome } }));
}

/** One round. A change of pace begins another, and this one then stops where it is. */
async function play() {
  const mine = ++turn;
  $("begin").disabled = true;
  const { round, stage } = await ask($("lobby").dataset.path, { pace, accepts_flashing: pace === "fast" });
  if (mine !== turn) return;
  if (!round) return show(["paused", "waiting"].includes(stage) ? stage : "end");
  announce(round, stage);
  const loaded = await Promise.all(round.pictures.map(load));
  if (mine !== turn) return;
  const pictures = loaded.filter(({ image }) => image);
  const broken = loaded.filter(({ image }) => !image).map(({ token }) => token);
  let played = { report: { shown: [], until: 0 } };
  if (!pictures.length) {
    show("lobby");
    await offerStart("failed");
    // With a connection that is back, they load. Otherwise they are missing.
    if ((await Promise.all(round.pictures.map(load))).some(({ image }) => image)) return play();
  } else if (round.pace === "grid") played = { report: await runGrid(pictures) };
  else {
    await offerStart("ready");
    show("stream");
    played = await runStream(round, pictures);
    endedAt = performance.now();
  }
  const outcome = await ask(`/api/v1/rapid-rounds/${round.token}/`, { ...played.report, broken });
  thank(outcome, played.isCut);
  if (outcome.feedback.length) await markGrid(outcome.feedback);
  if (outcome.result) {
    fillResult(outcome.result, outcome.stage);
    show("result");
    await clicked($("onward"));
  }
  if (mine === turn) play();
}

for (const button of document.querySelectorAll("[data-pace]")) {
  button.addEventListener("click", () => {
    pace = button.dataset.pace;
    localStorage.setItem(PACE_KEY, pace === "grid" ? pace : "");
    play();
  });
}
$("practise").addEventListener("click", async () => {
  const { status, reply } = await post($("practise").dataset.path);
  if (status === 200) play();
  else $("no-practice").textContent = Object.values(reply).flat()[0];
});
play();
