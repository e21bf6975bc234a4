// Sends calls one at a time, in order, until each is answered. The server ignores a repeat.
const TIMEOUT_MS = 8000;
const PAUSE_MS = 1000;
let queue = Promise.resolve();

async function send(method, path, body, onTrouble) {
  const headers = {
    "Content-Type": "application/json",
    "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value,
  };
  for (;;) {
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await fetch(path, { method, headers, body: body && JSON.stringify(body), signal });
      if (response.status < 500) return { status: response.status, reply: await response.json() };
    } catch {
      // The connection failed, and the next try follows.
    }
    onTrouble();
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}

export const call = (...parts) => (queue = queue.then(() => send(...parts)));
