import { picker } from "./picker.js";

export function mount(root) {
  const { show, read } = picker(root);
  return { show: (offer, value) => show(value, offer?.ask?.short_list), read };
}
