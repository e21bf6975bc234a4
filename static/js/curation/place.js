// A position, marked on a map or typed. Leaflet and its tiles are fetched when the map is opened.
import { onPick, openMap, pinAt } from "../maps/map.js";

const panel = document.querySelector(".position");
const { latitude, longitude } = panel.closest("form").elements;
const part = (selector) => panel.querySelector(selector);
let map, pin;

function typed() {
  const given = [latitude, longitude].every((field) => field.value !== "" && field.validity.valid);
  return given ? [latitude.valueAsNumber, longitude.valueAsNumber] : null;
}

function showPin() {
  pin?.remove();
  if (map && typed()) pin = pinAt(typed()).addTo(map);
  part("output").value = typed()?.join(", ") ?? "";
}

function mark(position) {
  latitude.value = position?.lat.toFixed(5) ?? "";
  longitude.value = position?.lng.toFixed(5) ?? "";
  showPin();
}

function follow() {
  showPin();
  if (map && typed()) map.setView(typed(), Math.max(map.getZoom(), 13));
}

async function start() {
  map = await openMap(part(".map"), { scrollWheelZoom: false, worldCopyJump: true });
  const centre = typed() ?? panel.dataset.near?.split(",").map(Number);
  map.setView(centre ?? [35, 10], centre ? 12 : 2);
  onPick(map, (position) => mark(position.wrap()));
  showPin();
}

let opened;
function openOnce() {
  if (panel.open) opened ??= start().catch(() => (part("[data-no-map]").hidden = false));
}

part(".scripted").hidden = false;
part("[data-here]").hidden = !isSecureContext; // Browsers give a position over HTTPS only.
part("[data-here]").addEventListener("click", () => {
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => {
      part("[data-no-position]").hidden = true;
      mark({ lat: coords.latitude, lng: coords.longitude });
      follow();
    },
    () => (part("[data-no-position]").hidden = false),
  );
});
part("[data-clear]").addEventListener("click", () => mark(null));
panel.addEventListener("change", follow);
panel.addEventListener("invalid", () => (panel.open = true), true);
panel.addEventListener("toggle", openOnce);
openOnce();
