// The enlarged photo: buttons, keys or the wheel change its size; dragging or scrolling moves it.
// Pinching is the browser's own.
const dialog = document.getElementById("zoom");
const lens = dialog.querySelector(".lens");
let scale = 1;

function zoom(factor) {
  const middle = [lens.scrollLeft + lens.clientWidth / 2, lens.scrollTop + lens.clientHeight / 2];
  const before = scale;
  scale = Math.min(8, Math.max(1, scale * factor));
  lens.style.setProperty("--scale", scale);
  const [x, y] = middle.map((position) => (position * scale) / before);
  lens.scrollTo(x - lens.clientWidth / 2, y - lens.clientHeight / 2);
}

document.getElementById("photo").addEventListener("click", ({ currentTarget }) => {
  lens.replaceChildren(...[...currentTarget.children].map((image) => image.cloneNode()));
  requestAnimationFrame(() => {
    zoom(0);
    zoom(1.8);
  });
});
for (const button of dialog.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => zoom(Number(button.dataset.zoom)));
}
lens.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(event.deltaY < 0 ? 1.15 : 0.87);
});
lens.addEventListener("dragstart", (event) => event.preventDefault());
lens.addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && event.buttons) {
    lens.scrollBy(-event.movementX, -event.movementY);
  }
});
