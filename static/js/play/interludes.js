// What fills a play page when there is no photo.
const $ = (id) => document.getElementById(id);

export function fillResult({ purpose, score, pass_mark, passed }, stage) {
  const box = $("result");
  const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });
  box.classList.toggle("passed", passed);
  box.style.setProperty("--score", `${score}%`);
  box.querySelector("[data-score]").textContent = percent.format(score / 100);
  box.querySelector("[data-mark]").textContent = percent.format(pass_mark / 100);
  for (const part of box.querySelectorAll("[data-passed]")) part.hidden = !passed;
  for (const part of box.querySelectorAll("[data-failed]")) part.hidden = passed;
  for (const part of box.querySelectorAll("[data-purpose]")) part.hidden = part.dataset.purpose !== purpose;
  $("onward").textContent = $("onward").dataset[passed ? "play" : stage === "quiz" ? stage : "other"];
}

/** Shows the one with this id, or none. */
export function showInterlude(name) {
  for (const section of document.querySelectorAll(".interlude")) section.hidden = section.id !== name;
  if (name) [...$(name).querySelectorAll("h2")].find((h) => h.getClientRects().length).focus();
}
