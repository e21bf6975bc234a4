// Every control with aria-keyshortcuts answers to its key, unless someone is typing.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) return;
  const scope = document.querySelector("dialog[open]") ?? document;
  const key = CSS.escape(event.key.toLowerCase());
  const controls = [...scope.querySelectorAll(`[aria-keyshortcuts="${key}" i]`)];
  const control = controls.find((candidate) => candidate.getClientRects().length);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus({ preventScroll: true });
  control.click();
});

for (const opener of document.querySelectorAll("[data-opens]")) {
  opener.addEventListener("click", () => document.getElementById(opener.dataset.opens).showModal());
}
