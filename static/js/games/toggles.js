// Controls that are a set of boxes to tick. With `data-empty`, ticking none is an answer too.
export function mount(root) {
  const boxes = [...root.querySelectorAll("[name=value]")];
  return {
    show(offer, value) {
      showGuess(root.querySelector("[data-guess]"), offer?.ask);
      for (const box of boxes) box.checked = value?.includes(box.value) ?? false;
    },
    read() {
      const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
      return ticked.length || root.querySelector("[data-empty]") ? ticked : undefined;
    },
  };
}

// The guess is told, never ticked. Its line keeps its height, so the boxes stay under the thumb.
function showGuess(line, ask) {
  line?.replaceChildren();
  if (!line || !ask?.guess) return;
  const words = document.createElement("b");
  words.textContent = ask.words.join(", ") || line.dataset.none;
  line.append(`${line.dataset.guess} `, words);
  if (ask.confidence === undefined) return;
  const share = ask.confidence.toLocaleString(document.documentElement.lang, { style: "percent" });
  line.append(` · ${line.dataset.sure.replace("{share}", share)}`);
}
