// A session is an engine that is kept warm, with a count of what still needs it.
import type { Engine } from "./backend.js";
import { Message, type Reply } from "./message.js";

// An engine keeps its working buffers, and WebAssembly never gives memory back. So an engine that
// has once needed this much gets no new work.
const RETIRING_BYTES = 512 << 20;

export class Session {
  readonly #engine: Engine;
  readonly #freeSlots: number[] = [];
  #slotCount = 0;
  #lastTicket = 0;
  #closed = false;

  /** The number of requests that have not been answered. */
  pending = 0;
  /** It serves only the documents and requests that it has, and then closes. */
  retired = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  runSync(request: Uint8Array): Reply {
    try {
      return this.#weigh(this.#engine.runSync(request));
    } catch (error) {
      this.retired = true; // the engine itself has failed, and not just the request
      throw error;
    } finally {
      this.#closeIfUnused();
    }
  }

  /** After an abort the reply still comes, though it is most likely a failure. */
  async run(request: Uint8Array, signal?: AbortSignal): Promise<Reply> {
    const ticket = ++this.#lastTicket;
    const cancel = () => this.#engine.cancel(ticket);
    signal?.addEventListener("abort", cancel);
    this.pending++;
    try {
      return this.#weigh(await this.#engine.run(request, ticket));
    } catch (error) {
      this.retired = true;
      throw error;
    } finally {
      this.pending--;
      signal?.removeEventListener("abort", cancel);
      this.#closeIfUnused();
    }
  }

  /** A number for a document, which keeps the session open until it is released. */
  takeSlot(): number {
    return this.#freeSlots.pop() ?? this.#slotCount++;
  }

  /** It never waits and never throws: if the engine has failed, its documents are gone already. */
  releaseSlot(slot: number): void {
    this.#freeSlots.push(slot);
    if (this.#closed) return;
    const request = Message.request("unload").add("slot", slot).encode();
    try {
      if (this.pending) this.run(request).catch(() => {});
      else this.runSync(request);
    } catch {}
  }

  retire(): void {
    this.retired = true;
    this.#closeIfUnused();
  }

  #weigh(reply: Reply): Reply {
    this.retired ||= reply.number("peakBytes") > RETIRING_BYTES;
    return reply;
  }

  #closeIfUnused(): void {
    if (!this.retired || this.pending || this.#freeSlots.length < this.#slotCount) return;
    if (!this.#closed) this.#engine.close();
    this.#closed = true;
  }
}
