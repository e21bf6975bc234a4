// Controls that are a set of boxes to tick. With `data-empty`, ticking none is an answer too.
export function mount(root) {
  const boxes = [...root.querySelectorAll("[name=value]")];
  return {
    show(_offer, value) {
      for (const box of boxes) box.checked = value?.includes(box.value) ?? false;
    },
    read() {
      const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
      return ticked.length || root.querySelector("[data-empty]") ? ticked : undefined;
    },
  };
}
