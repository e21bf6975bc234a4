// Sends moves one at a time, in order, until each is acknowledged. They wait in localStorage, so
// a bad connection or a closed tab loses nothing; the server ignores a move that it has seen.
const TIMEOUT_MS = 15000;
const LONGEST_PAUSE_MS = 10000;

export class Outbox {
  #busy = false;
  #wake = () => {};

  constructor(key, csrfToken, { onReply, onTrouble }) {
    Object.assign(this, { key, csrfToken, onReply, onTrouble });
    this.moves = JSON.parse(localStorage.getItem(key) ?? "[]");
    addEventListener("online", () => this.#wake());
  }

  add(move) {
    this.moves.push(move);
    this.#store();
    this.flush();
  }

  /** Whether this offer has been answered or skipped, although the server may not know yet. */
  settles(token) {
    const move = this.moves.findLast((sent) => sent.token === token && sent.kind !== "dispute");
    return Boolean(move) && move.kind !== "undo";
  }

  async flush() {
    if (this.#busy) return;
    this.#busy = true;
    for (let pause = 500; this.moves.length; ) {
      const move = this.moves[0];
      const { status, reply } = await this.#send(move);
      if (status === 200 || status === 400 || status === 404) {
        this.moves.shift();
        this.#store();
        pause = 500;
        this.onReply(move, reply, status === 200);
      } else {
        this.onTrouble(status === 401 || status === 403 ? "refused" : "offline");
        await new Promise((resolve) => setTimeout((this.#wake = resolve), pause));
        pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
      }
    }
    this.#busy = false;
  }

  async #send({ token, kind, body, path = `/api/v1/offers/${token}/${kind}/` }) {
    try {
      const response = await fetch(`${path}?ahead=1`, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": this.csrfToken },
        body: JSON.stringify(body ?? {}),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return { status: response.status, reply: await response.json() };
    } catch {
      return { status: 0 };
    }
  }

  #store() {
    if (this.moves.length) localStorage.setItem(this.key, JSON.stringify(this.moves));
    else localStorage.removeItem(this.key);
  }
}

/** Stands in for the outbox when staff preview a campaign: nothing leaves the page. */
export class Rehearsal {
  moves = [];
  #done = new Set();

  constructor(cards, { onReply }) {
    Object.assign(this, { cards, onReply });
  }

  add(move) {
    this.#done[move.kind === "undo" ? "delete" : "add"](move.token);
    const [next, after] = this.cards.filter((card) => !this.settles(card.token));
    queueMicrotask(() => this.onReply(move, { next, after, total: 0, counted: true }, true));
  }

  settles = (token) => this.#done.has(token);
  flush() {}
}
