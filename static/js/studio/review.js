// A decision that did not reach the server must not look as if it had.
const trouble = document.getElementById("trouble");

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.verb !== "post") return;
  trouble.hidden = detail.successful;
  if (!detail.successful) detail.elt.before(trouble);
});
