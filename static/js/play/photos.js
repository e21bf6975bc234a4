// Loads and decodes photos ahead of time, so that the next one appears in the same frame.
const loaded = new Map();
const KEPT = 4;

/** `{ image, ready }`, where `ready` resolves to whether the photo loaded. */
export function photoOf(card) {
  if (!loaded.has(card.token)) {
    const image = Object.assign(new Image(), { src: card.media_url, alt: "" });
    const ready = image.decode().then(
      () => true,
      () => {
        loaded.delete(card.token);
        return false;
      },
    );
    loaded.set(card.token, { image, ready });
    if (loaded.size > KEPT) loaded.delete(loaded.keys().next().value);
  }
  return loaded.get(card.token);
}
