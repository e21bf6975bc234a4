// A filter's menu closes as menus do, and "Near me" asks the device where it is.
const opened = () => document.querySelector(".menu[open]");

document.addEventListener("click", ({ target }) => {
  if (opened() && !opened().contains(target)) opened().open = false;
  const form = target.closest("[data-near] [type=button]")?.form;
  if (!form) return;
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => {
      // To a hundred metres: the address may be shared.
      form.elements.near.value = `${coords.latitude.toFixed(3)},${coords.longitude.toFixed(3)}`;
      form.requestSubmit();
    },
    () => (form.querySelector("[role=alert]").hidden = false),
  );
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !opened()) return;
  opened().querySelector("summary").focus();
  opened().open = false;
});

// Browsers give a position over HTTPS only.
const offerPosition = ({ target }) => target.querySelector("[type=button]")?.toggleAttribute("hidden", !isSecureContext);
document.addEventListener("toggle", (event) => event.target.matches(".menu") && offerPosition(event), true);
