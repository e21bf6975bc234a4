// Draw strokes or frame a part, with finger, mouse or keys. Points run from 0 to 1.
const form = document.querySelector(".easel");
const paper = form.querySelector(".paper");
const canvas = paper.querySelector("svg");
const [ink, frame] = [".strokes", ".part"].map((part) => canvas.querySelector(part));
const STEP = 0.03;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const share = (value) => Math.round(Math.min(1, Math.max(0, value)) * 1000) / 1000;
const pointsOf = (shape) => Array.from(shape.points, ({ x, y }) => [share(x), share(y)]);
const draws = () => form.elements.tool.value === "draw";
const isFull = () => strokes.flat().length >= Number(form.dataset.mostPoints);

let strokes = [...ink.children].map(pointsOf);
let corners = pointsOf(frame).filter((_, n) => n % 2 === 0); // two opposite ones, or none
let pointer = null;
let nib = null; // where the keys would draw

function box() {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

function show() {
  const lines = [...strokes, ...(nib ? [[nib, nib]] : [])].map((stroke) => {
    const line = document.createElementNS(canvas.namespaceURI, "polyline");
    line.setAttribute("points", stroke.join(" "));
    return line;
  });
  ink.replaceChildren(...(draws() ? lines : []));
  const [left, top, right, bottom] = box();
  const framed = !draws() && corners.length > 0;
  frame.setAttribute("points", framed ? [left, top, right, top, right, bottom, left, bottom].join(" ") : "");
  form.elements.strokes.value = draws() ? JSON.stringify(strokes) : "";
  form.elements.box.value = framed ? JSON.stringify(box()) : "";
  form.querySelector("[data-full]").hidden = !(draws() && isFull());
}

function pointAt({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [share((clientX - left) / width), share((clientY - top) / height)];
}

function extend(point) {
  const [x, y] = strokes.at(-1).at(-1);
  if (!isFull() && Math.hypot(point[0] - x, point[1] - y) > STEP / 3) strokes.at(-1).push(point);
}

paper.addEventListener("pointerdown", (event) => {
  if (pointer !== null || event.button || (draws() && isFull())) return;
  paper.setPointerCapture((pointer = event.pointerId));
  nib = null;
  if (draws()) strokes.push([pointAt(event)]);
  else corners = [pointAt(event), pointAt(event)];
});
paper.addEventListener("pointermove", (event) => {
  if (event.pointerId !== pointer) return;
  if (draws()) extend(pointAt(event));
  else corners[1] = pointAt(event);
  show();
});
paper.addEventListener("lostpointercapture", (event) => {
  if (event.pointerId !== pointer) return;
  pointer = null;
  strokes = strokes.filter((stroke) => stroke.length > 1);
  if (String(corners[0]) === String(corners[1])) corners = []; // A tap frames nothing.
  show();
});

paper.addEventListener("keydown", (event) => {
  const way = ARROWS[event.key];
  const growth = { "+": 1, "=": 1, "-": -1 }[event.key];
  if (!way && !(growth && !draws())) return;
  event.preventDefault();
  const moved = ([x, y], [dx, dy]) => [share(x + dx * STEP), share(y + dy * STEP)];
  if (draws()) {
    const from = nib ?? [0.5, 0.5];
    nib = moved(from, way);
    if (event.shiftKey && !isFull()) {
      if (strokes.at(-1)?.at(-1) !== from) strokes.push([from]);
      extend(nib);
    }
  } else {
    const edges = corners.length ? box() : [0.3, 0.3, 0.7, 0.7];
    corners = [moved(edges.slice(0, 2), way ?? [-growth, -growth]), moved(edges.slice(2), way ?? [growth, growth])];
  }
  show();
});

form.querySelector("[data-undo]").addEventListener("click", () => {
  strokes.pop();
  show();
});
form.querySelector("[data-clear]").addEventListener("click", () => {
  [strokes, corners, nib] = [[], [], null];
  show();
});
form.elements.upright?.addEventListener("change", () => {
  const { width, height } = canvas.viewBox.baseVal;
  canvas.setAttribute("viewBox", `0 0 ${height} ${width}`);
  fit();
});
form.addEventListener("change", show);

function fit() {
  const { width, height } = canvas.viewBox.baseVal;
  paper.style.setProperty("--ratio", width / height);
}
fit();
show();
