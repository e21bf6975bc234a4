// Labelling by keys: digits choose, Enter saves.
import "../keys.js";

const form = document.querySelector(".easel");
const save = document.getElementById("save");

const isBlank = () => ["", "[]"].includes(form.elements.said.value);

function labelSave() {
  const blank = isBlank();
  const whenBlank = form.querySelector("[data-empty]")?.dataset.empty;
  save.firstElementChild.textContent = (blank && whenBlank) || save.dataset.label;
  save.classList.toggle("quiet", blank);
  save.disabled = blank && !whenBlank;
}

if (form) {
  labelSave();
  form.addEventListener("change", labelSave);
  form.querySelector("details")?.addEventListener("toggle", ({ target }) => {
    if (target.open) target.querySelector("input").focus();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.defaultPrevented || event.target.matches("a, button, summary")) return;
    event.preventDefault();
    // With nothing ticked, a second press would label the next photo unseen.
    if (!event.repeat && !isBlank()) save.click();
  });
}
