// Asks what the server chooses, question by question, and shows where the replies lead.
import { byKey, pathTo, picker } from "./picker.js";

export function mount(root) {
  const list = picker(root);
  if ("staff" in root.dataset) return { show: (offer, value) => list.show(value), read: list.read };

  const [box, listBox, replies, back, toList] = [".twenty", ".picker", ".replies", "[data-back]", "[data-list]"].map((part) => root.querySelector(part));
  const [count, title, note] = box.querySelector(".asked").children;
  let token;
  let steps = []; // Each with the replies that led to it.
  let isListing = false;
  let awaited = null;

  function draw() {
    const { question, value, soFar } = steps.at(-1);
    const found = byKey.get(value?.[0]);
    box.hidden = isListing || !(question || found);
    listBox.hidden = !box.hidden;
    toList.hidden = box.hidden;
    replies.hidden = !question;
    back.disabled = steps.length < 2 && !isListing;
    count.textContent = question ? box.dataset.count.replace("{number}", soFar.length + 1) : box.dataset.found;
    title.textContent = question?.text ?? found?.name;
    note.textContent = question?.note ?? (found ? pathTo(found) || found.note : "");
    root.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function settle(listing) {
    [isListing, awaited] = [listing, null];
    box.ariaBusy = "false";
    const { value, short_list } = steps.at(-1);
    list.show(value, short_list, listBox.dataset.level);
    draw();
  }

  async function reply(said) {
    const { question, soFar: before } = steps.at(-1);
    if (awaited || !question) return;
    const soFar = (awaited = [...before, { question: question.id, reply: said }]);
    box.ariaBusy = "true";
    const step = await fetch(`/api/v1/offers/${token}/step/`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": root.closest("form").elements.csrfmiddlewaretoken.value },
      body: JSON.stringify({ so_far: soFar }),
      signal: AbortSignal.timeout(15000),
    }).then((response) => (response.ok ? response.json() : null)).catch(() => null);
    if (awaited !== soFar) return; // They have gone on meanwhile.
    if (step) steps.push({ ...step.ask, soFar });
    settle(false);
    if (!step) note.textContent = box.dataset.trouble;
  }

  for (const button of replies.children) button.addEventListener("click", () => reply(button.value));
  toList.addEventListener("click", () => settle(true));
  back.addEventListener("click", () => {
    if (!isListing) steps.pop();
    settle(false);
  });
  return {
    show(offer, value) {
      token = offer.token;
      steps = [{ ...offer.ask, soFar: [] }];
      if (value?.length) steps.push({ value, soFar: [] });
      settle(false);
    },
    read: () => (box.hidden ? list.read() : (steps.at(-1)?.value ?? undefined)),
  };
}
