// The strip above the photo. It follows the replies to play, and asks the server nothing.
const $ = (id) => document.getElementById(id);
const CHEER_MS = 3500;

const todayAtStart = Number($("goal-today").textContent);
const totalAtStart = JSON.parse($("start").textContent).total;
const gained = { points: 0, answers: 0, total: 0 };
let ahead = JSON.parse($("goal-ahead").textContent);
let cheering = Promise.resolve();

function cheer(text) {
  cheering = cheering.then(async () => {
    $("cheer").textContent = text;
    await new Promise((resolve) => setTimeout(resolve, CHEER_MS));
    $("cheer").textContent = "";
  });
}

document.addEventListener("play:reply", ({ detail: { reply } }) => {
  // A move that is sent again after a reload is in the figures already.
  if (reply.total - totalAtStart === gained.total) return;
  gained.total = reply.total - totalAtStart;
  gained.points += reply.points;
  gained.answers += Math.sign(reply.points);

  const today = Math.max(0, todayAtStart + gained.points);
  $("goal-today").textContent = $("goal").querySelector("progress").value = today;
  if (reply.points > 0) {
    $("streak").hidden = false;
    $("streak").querySelector("b").textContent = $("goal").dataset.streak;
  }
  const isReached = ([measure, needed]) => gained[measure] >= needed;
  ahead.filter(isReached).forEach(([, , text]) => cheer(text));
  ahead = ahead.filter((milestone) => !isReached(milestone));
});
