// The second half of a double click would repeat the first, or press what has taken its place:
// Undo after Accept, Resume after Pause, "None of these" for a photo that nobody has seen.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
}, true);
