// The Year-Finder's timeline: a span to drag, type or move with the arrow keys.
import { Scale, part } from "./year-scale.js";

const USUAL_REACH = 5;
const TYPING_MS = 2000;
const number = (options) => new Intl.NumberFormat(document.documentElement.lang, options);

export function mount(root) {
  const box = root.querySelector(".year");
  const says = box.dataset;
  const [first, last] = [Number(says.first), Number(says.last)];
  const isStaff = "staff" in root.dataset;
  const slider = box.querySelector(".year-slider");
  const [fromField, toField] = box.querySelectorAll("[data-end]");
  const widths = [...box.querySelectorAll("[data-reach]")];
  const clue = box.querySelector("select");
  const scale = new Scale(slider, first, last);
  const band = part("year-band", scale.track);
  const clamp = (year) => Math.min(Math.max(year, first), last);
  const isLocked = () => root.closest("fieldset:disabled") || !root.getClientRects().length;
  // The span is kept by its middle, so that it regains its width after touching an end.
  let middle = null;
  let reach = isStaff ? 0 : USUAL_REACH;
  let typed = { digits: "", at: 0 };

  const span = () => ({ from: clamp(Math.round(middle - reach)), to: clamp(Math.round(middle + reach)) });

  function draw(except) {
    const { from, to } = middle === null ? { from: "", to: "" } : span();
    if (except !== fromField) fromField.value = from;
    if (except !== toField) toField.value = to;
    band.hidden = middle === null;
    scale.place(band, span());
    slider.ariaValueNow = Math.round(middle ?? (first + last) / 2);
    slider.ariaValueText = middle === null ? says.unset : [...new Set([from, to])].join("–");
    for (const button of widths) button.ariaPressed = Number(button.dataset.reach) === reach;
    const times = Number(says.consolation) + says.jackpot / Math.sqrt(to - from + 1);
    const stake = says.stake.replace("{times}", number({ maximumFractionDigits: 1 }).format(times));
    const isPlain = isStaff || document.documentElement.matches(".calm");
    box.querySelector(".year-stake").textContent = middle === null ? says.hint : isPlain ? "" : stake;
  }

  function set(year, newReach = reach, except) {
    middle = year === null ? null : clamp(year);
    reach = Math.min(Math.max(newReach, 0), (last - first) / 2);
    draw(except);
    box.dispatchEvent(new Event("change", { bubbles: true }));
  }

  const start = () => middle ?? Math.round((first + last) / 2);

  slider.addEventListener("pointerdown", (event) => {
    if (isLocked()) return;
    slider.setPointerCapture(event.pointerId);
    set(scale.yearAt(event.clientX), Math.round(reach));
  });
  slider.addEventListener("pointermove", (event) => {
    if (slider.hasPointerCapture(event.pointerId)) set(scale.yearAt(event.clientX));
  });
  box.addEventListener("click", ({ target }) => {
    const { step, reach: chosen } = target.closest("button")?.dataset ?? {};
    if (step) set(start() + Number(step));
    if (chosen) set(middle && Math.round(middle), Number(chosen));
  });

  for (const field of [fromField, toField]) {
    field.addEventListener("focus", () => field.select());
    field.addEventListener("blur", () => draw());
    field.addEventListener("input", () => {
      const [own, other] = (field === fromField ? [fromField, toField] : [toField, fromField]).map(
        ({ value }) => (/^\d{4}$/.test(value) && clamp(Number(value)) === Number(value) ? Number(value) : null),
      );
      if (own === null) {
        // Half a year is no answer, and must not send the one from before.
        band.hidden = true;
        middle = null;
        return box.dispatchEvent(new Event("change", { bubbles: true }));
      }
      const isInOrder = other !== null && (field === fromField ? own <= other : other <= own);
      const end = isInOrder ? other : own;
      set((own + end) / 2, Math.abs(own - end) / 2, field);
    });
  }

  // In play the keys work wherever the focus is. A staff page may hold several timelines.
  (isStaff ? slider : document).addEventListener("keydown", (event) => {
    const isElsewhere = event.target.closest("dialog, select, textarea, input:not([type=checkbox]), #caption");
    if (isElsewhere || isLocked() || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = event.shiftKey ? 10 : 1;
    const year = { ArrowLeft: start() - step, ArrowRight: start() + step, PageDown: start() - 10, PageUp: start() + 10, Home: first, End: last }[event.key];
    const wider = { ArrowUp: step, ArrowDown: -step }[event.key];
    if (year) set(year);
    else if (wider) set(Math.round(start()), Math.round(reach) + wider);
    else if (/^\d$/.test(event.key)) type(event);
    else return;
    event.preventDefault();
    slider.focus({ preventScroll: true });
  });

  function type({ key, timeStamp }) {
    const before = timeStamp - typed.at < TYPING_MS && typed.digits.length < 4 ? typed.digits : "";
    typed = { digits: before + key, at: timeStamp };
    if (typed.digits.length === 4) return set(Number(typed.digits), Math.round(reach));
    set(null);
    fromField.value = typed.digits;
  }

  return {
    show(_offer, value) {
      middle = value?.from ? (value.from + value.to) / 2 : null;
      reach = value?.from ? (value.to - value.from) / 2 : isStaff ? 0 : USUAL_REACH;
      typed.digits = "";
      if (clue) clue.value = value?.clue ?? "";
      draw();
    },
    read: () => (middle === null ? undefined : { ...span(), ...(clue?.value && { clue: clue.value }) }),
    reveal({ given, value }, into) {
      if (!given?.from) return;
      const [low, high] = [Math.min(given.from, value.from), Math.max(given.to, value.to)];
      const margin = Math.max(6, Math.round((high - low) / 4));
      const shown = new Scale(part("year-reveal", into), low - margin, high + margin);
      shown.place(part("year-band", shown.track), given);
      const pin = shown.place(part("year-pin", shown.track), value);
      pin.dataset.label = [...new Set([value.from, value.to])].join("–");
      const [early, late] = [value.from - given.to, given.from - value.to];
      const years = number({ style: "unit", unit: "year", unitDisplay: "long" }).format(Math.max(early, late));
      const outcome = early > 0 ? "early" : late > 0 ? "late" : low === high ? "exact" : "inside";
      part("year-outcome", into, "p").textContent = says[outcome].replace("{years}", years);
    },
  };
}
