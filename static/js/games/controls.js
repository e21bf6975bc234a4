// Wakes a game's controls, on the play page and on staff pages alike.
//
// A game's script exports `mount(root)`, where `root` holds its template, and gives back:
//   show(offer, value)     start afresh on an offer (`ask`, `media_url`), with an earlier value if any
//   read()                 the value as the API takes it, or undefined while there is none
//   reveal(feedback, box)  optional: draw `feedback.given` beside the right `feedback.value`
// It tells of every change by a bubbling "change" event, and may call `form.requestSubmit()`.
// `root.dataset.staff` is set where a final value is wanted rather than a game.
// A page may hold several roots, so a script looks only inside its own.

export async function wake(root) {
  const { mount } = await import(root.dataset.script);
  return mount(root);
}
