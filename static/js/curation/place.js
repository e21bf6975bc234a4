// A position, marked on a map or typed. Leaflet and its tiles are fetched when the map is opened.
const panel = document.querySelector(".position");
const { latitude, longitude } = panel.closest("form").elements;
const part = (selector) => panel.querySelector(selector);
let map, pin;

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror }));
  });
}

function typed() {
  const given = [latitude, longitude].every((field) => field.value !== "" && field.validity.valid);
  return given ? [latitude.valueAsNumber, longitude.valueAsNumber] : null;
}

function showPin() {
  pin?.remove();
  const style = { radius: 9, color: "#fff", weight: 3, fillColor: "#a23e22", fillOpacity: 1 };
  if (map && typed()) pin = L.circleMarker(typed(), style).addTo(map);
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

async function openMap() {
  const { leaflet, style, tiles, near, zoomIn, zoomOut, contributors } = panel.dataset;
  await Promise.all([load("script", { src: leaflet }), load("link", { rel: "stylesheet", href: style })]);
  const start = typed() ?? near?.split(",").map(Number);
  map = L.map(part(".map"), { zoomControl: false, scrollWheelZoom: false });
  map.setView(start ?? [35, 10], start ? 12 : 2).attributionControl.setPrefix(false);
  L.control.zoom({ zoomInTitle: zoomIn, zoomOutTitle: zoomOut }).addTo(map);
  L.tileLayer(tiles, {
    maxZoom: 19,
    referrerPolicy: "origin", // OpenStreetMap refuses a request that names no site.
    attribution: `© <a href="https://www.openstreetmap.org/copyright" target="_blank">OpenStreetMap</a> ${contributors}`,
  })
    .on("tileerror tileload", ({ type }) => (part("[data-no-tiles]").hidden = type === "tileload"))
    .addTo(map);
  map.on("click", ({ latlng }) => mark(latlng.wrap()));
  part(".map").addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target === part(".map")) mark(map.getCenter().wrap());
  });
  showPin();
}

let opened;
function openOnce() {
  if (panel.open) opened ??= openMap().catch(() => (part("[data-no-tiles]").hidden = false));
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
