// Starts afresh for the next visitor when this one has walked away.
const IDLE_MS = 100_000;
const WARNING_MS = 20_000;
const RETRY_MS = 500;
const MOST_RETRIES = 20;
const HANDED_OVER = "kiosk-handed-over";

const form = document.getElementById("kiosk");
const warning = document.getElementById("still-there");
let timer;

function wait() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    warning.showModal();
    timer = setTimeout(handOver, WARNING_MS);
  }, IDLE_MS);
}

// Once this visitor is signed out, answers that are still on their way could never be sent.
function handOver(retries = 0) {
  const unsent = Object.keys(localStorage).some((key) => key.startsWith(form.dataset.outbox));
  if (!navigator.onLine || (unsent && retries < MOST_RETRIES)) {
    timer = setTimeout(handOver, RETRY_MS, navigator.onLine ? retries + 1 : 0);
  } else {
    sessionStorage.setItem(HANDED_OVER, "yes");
    form.submit();
  }
}

form.addEventListener("submit", (event) => {
  if (event.submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  clearTimeout(timer);
  handOver();
});
for (const type of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(type, wait, { capture: true, passive: true });
}
// The page that a hand-over leads to waits for a first touch, or it would make guests all night.
if (!sessionStorage.getItem(HANDED_OVER)) wait();
sessionStorage.removeItem(HANDED_OVER);
