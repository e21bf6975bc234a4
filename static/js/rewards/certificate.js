// The name that is typed here goes on the paper, and never to the server.
const name = document.getElementById("printed-name");
const recipient = document.getElementById("recipient");
const copyName = () => (recipient.textContent = name.value || name.placeholder);
name.addEventListener("input", copyName);
copyName(); // On a slow connection, they have typed before this script arrives.
document.getElementById("print").addEventListener("click", () => print());
