// A pool holds the sessions that share one setup, and opens each when it is first needed.
//
// A session runs one request at a time, and a synchronous call that waits for it stops the event
// loop. So sessions have three roles, and a slow picture delays no call of another kind:
//
//   workers    draw for promises, which take them in turn
//   homes      hold documents, and run their edits
//   the spare  runs all other synchronous calls, and so is never busy
import type { Reply } from "./message.js";
import type { Session } from "./session.js";

export class Pool {
  readonly #open: () => Session;
  readonly #concurrency: number;
  readonly #waiting = new Set<() => void>(); // in the order that they came
  readonly #idleWorkers: Session[] = [];
  #busyWorkers = 0;
  #homes: Session[] = [];
  #spare: Session | undefined;
  #retired = false;

  constructor(open: () => Session, concurrency: number) {
    this.#open = open;
    this.#concurrency = concurrency;
  }

  runSync(request: Uint8Array): Reply {
    if (!this.#spare || this.#spare.retired) this.#spare = this.#open();
    const spare = this.#spare;
    const reply = spare.runSync(request);
    if (this.#retired) spare.retire();
    return reply;
  }

  /** `onSkipped` is called if the request never reaches an engine. */
  async run(request: Uint8Array, signal?: AbortSignal, onSkipped?: () => void): Promise<Reply> {
    if (!this.#concurrency) return this.runSync(request);
    if (this.#busyWorkers < this.#concurrency) this.#busyWorkers++;
    else await this.#awaitTurn(signal, onSkipped);
    let worker: Session | undefined;
    try {
      signal?.throwIfAborted();
      worker = this.#idleWorkers.pop() ?? this.#open();
      return await worker.run(request, signal);
    } finally {
      if (!worker) onSkipped?.();
      else if (this.#retired && !this.#waiting.size) worker.retire();
      else if (!worker.retired) this.#idleWorkers.push(worker);
      this.#passTurnOn();
    }
  }

  /** The session for a new document: an idle one if there can be one, else the least busy. */
  home(): Session {
    this.#homes = this.#homes.filter((home) => !home.retired);
    const [best] = [...this.#homes].sort((a, b) => a.pending - b.pending);
    if (best && (!best.pending || this.#homes.length > this.#concurrency)) return best;
    const home = this.#open();
    this.#homes.push(home);
    return home;
  }

  /** Closes each session as soon as nothing needs it. Those who hold the pool may still use it. */
  retire(): void {
    this.#retired = true;
    for (const session of [...this.#idleWorkers.splice(0), ...this.#homes, this.#spare]) {
      session?.retire();
    }
  }

  #awaitTurn(signal?: AbortSignal, onSkipped?: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const begin = () => {
        signal?.removeEventListener("abort", giveUp);
        resolve();
      };
      const giveUp = () => {
        this.#waiting.delete(begin);
        onSkipped?.();
        reject(signal?.reason);
      };
      this.#waiting.add(begin);
      signal?.addEventListener("abort", giveUp, { once: true });
    });
  }

  #passTurnOn(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next();
    } else {
      this.#busyWorkers--;
    }
  }
}
