// Ticking items: a whole page, or a run of them with Shift.
const form = document.getElementById("selection");

if (form) {
  const boxes = [...form.querySelectorAll("[name=items]")];
  const wholePage = form.querySelector("[data-page]");
  const everything = form.elements.everything;
  const count = form.querySelector("output");
  let last = null;

  const update = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    wholePage.checked = ticked === boxes.length;
    if (everything && !wholePage.checked) everything.checked = false;
    count.value = everything?.checked ? count.dataset.all : ticked;
    count.hidden = !ticked;
    count.closest(".action-bar").classList.toggle("idle", !ticked);
  };

  form.addEventListener("click", ({ target, shiftKey }) => {
    if (target === wholePage || target === everything) {
      for (const box of boxes) box.checked = target.checked;
    } else if (boxes.includes(target)) {
      const here = boxes.indexOf(target);
      const from = shiftKey ? (last ?? here) : here;
      for (const box of boxes.slice(Math.min(from, here), Math.max(from, here) + 1)) box.checked = target.checked;
      last = here;
    }
    update();
  });
  wholePage.parentElement.hidden = false;
  addEventListener("pageshow", update);
  update();
}
