// For staff: a question's pins, and the camps that they form. A map opens when it comes into sight.
import { beside, openMap, pinAt } from "../maps/map.js";
import { around, circleAt, coneAt, labelAt } from "./location-marks.js";

const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

async function draw(box) {
  const [belief, values] = [...box.querySelectorAll("script")].map((data) => JSON.parse(data.textContent));
  const map = await openMap(box.querySelector(".map"), { scrollWheelZoom: false });
  const at = (value) => beside(value, belief.longitude);
  const pins = values.filter((value) => "latitude" in value).map(at);
  const bounds = around(at(belief), belief.radius / 2).extend(L.latLngBounds([at(belief), ...pins]));
  map.fitBounds(bounds, { paddingTopLeft: [30, 45], paddingBottomRight: [50, 45], maxZoom: 17 });
  circleAt(at(belief), belief.radius).addTo(map);
  if ("direction" in belief) coneAt(at(belief), belief.direction).addTo(map);
  for (const pin of pins) L.circleMarker(pin, { radius: 5, className: "said", interactive: false }).addTo(map);
  belief.camps.forEach((camp, index) => {
    pinAt(at(camp), index ? "rival" : "").addTo(map);
    if (belief.camps.length > 1) labelAt(at(camp), percent.format(camp.share)).addTo(map);
  });
  return map;
}

customElements.define(
  "pins-and-camps",
  class extends HTMLElement {
    connectedCallback() {
      this.watch = new IntersectionObserver((entries) => {
        if (entries.some((entry) => entry.isIntersecting)) this.map ??= draw(this);
      });
      this.watch.observe(this);
    }

    disconnectedCallback() {
      this.watch.disconnect();
      this.map?.then((map) => map.remove());
    }
  },
);
