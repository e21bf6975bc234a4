// A linked name opens its card. Without this script, it leads straight to the entity's page.
const GAP = 8;

for (const name of document.querySelectorAll("[data-card]")) {
  const card = document.getElementById(name.dataset.card);
  if (!card.showPopover) continue;
  name.setAttribute("aria-haspopup", "dialog");
  name.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const box = name.getBoundingClientRect();
    card.showPopover();
    const below = box.bottom + GAP;
    const fits = below + card.offsetHeight < innerHeight || box.top < card.offsetHeight + GAP;
    const left = Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - GAP);
    card.style.setProperty("--top", `${scrollY + (fits ? below : box.top - card.offsetHeight - GAP)}px`);
    card.style.setProperty("--left", `${scrollX + Math.max(GAP, left)}px`);
    card.querySelector(".button").focus({ preventScroll: true });
  });
}
