// Shows pictures one after another, and notes what was really on the screen, and when they tapped.
const $ = (id) => document.getElementById(id);
const LEAD_MS = 900;
const MOST_TAPS = 200;

/** Resolves to the report that the API takes. `isCut` says that it ended early. */
export function runStream({ frame_ms, reaction_ms }, pictures) {
  const began = performance.now();
  const listening = new AbortController();
  const on = (target, kind, act) => target.addEventListener(kind, act, { signal: listening.signal });
  const report = { shown: [], taps: [], until: 0 };
  let showing = null;
  let request;
  $("screen").replaceChildren();
  Object.assign($("passed"), { max: pictures.length, value: 0 });
  $("tap").focus();

  function tap(event) {
    event.preventDefault();
    if (report.shown.length && report.taps.length < MOST_TAPS) report.taps.push(event.timeStamp - began);
    $("stream").classList.add("tapped");
  }

  return new Promise((resolve) => {
    function end(isCut) {
      cancelAnimationFrame(request);
      listening.abort();
      $("screen").replaceChildren();
      $("stream").classList.remove("tapped");
      // `until` is the latest frame that was drawn: nothing after it is known to have been seen.
      resolve({ report: { ...report, taps: report.taps.filter((at) => at <= report.until) }, isCut });
    }

    function step() {
      const now = (report.until = performance.now() - began);
      const next = pictures[report.shown.length];
      if (showing) showing.ms = now - showing.at;
      // Each picture has its full time, so the stream never hurries to catch up after a stall.
      if (showing ? showing.ms >= frame_ms : next && now >= LEAD_MS) {
        $("screen").replaceChildren(...(next ? [next.image] : []));
        showing = next && { token: next.token, at: now, ms: 0 };
        if (showing) $("passed").value = report.shown.push(showing);
      }
      if (!next && !showing && now >= report.shown.at(-1).at + reaction_ms) return end(false);
      request = requestAnimationFrame(step);
    }

    on($("stream"), "pointerdown", (event) => event.target.closest("#stop") || tap(event));
    on(window, "keydown", (event) => {
      if (event.key === "Escape") end(true);
      else if (event.target === $("stop") || ![" ", "Enter"].includes(event.key)) return;
      else if (event.repeat) event.preventDefault();
      else tap(event);
    });
    for (const kind of ["pointerup", "keyup"]) on(window, kind, () => $("stream").classList.remove("tapped"));
    on($("stop"), "click", () => end(true));
    on(document, "visibilitychange", () => end(true));
    on(window, "blur", () => end(true));
    on($("help"), "focusin", () => end(true));
    request = requestAnimationFrame(step);
  });
}
