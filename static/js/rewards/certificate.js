// The name that is typed here goes on the paper, and never to the server.
const name = document.getElementById("printed-name");
const recipient = document.getElementById("recipient");
name.addEventListener("input", () => (recipient.textContent = name.value || name.placeholder));
document.getElementById("print").addEventListener("click", () => print());
