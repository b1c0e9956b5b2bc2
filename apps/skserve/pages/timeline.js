// The timeline, which shows when a document is animated. The service draws each moment, so playing
// shows its frames, and not the browser's idea of them.
import { byId } from "./page.js";

export class Timeline {
  time = null; // in seconds; null shows the document at rest
  #duration = 0;
  #playback = null; // a new object each time that it starts to play

  // `draw` shows the picture at `time`, and resolves to false if that failed.
  constructor(draw) {
    this.draw = draw;
    byId("play").onclick = () => (this.#playback ? this.pause() : this.#play());
    byId("time").oninput = ({ target }) => this.#seek(target.valueAsNumber);
    byId("rest").onclick = () => this.#seek(null);
  }

  setDuration(seconds) {
    this.#duration = seconds;
    if (!seconds) {
      this.time = null;
      this.#playback = null;
    }
    this.#show();
  }

  pause() {
    this.#playback = null;
    this.#show();
  }

  #seek(time) {
    this.time = time;
    this.pause();
    this.draw();
  }

  // The clock decides each moment, so a slow document drops frames and keeps its pace.
  async #play() {
    const playback = (this.#playback = {});
    const start = performance.now() - 1000 * (this.time ?? 0);
    while (this.#playback === playback) {
      this.time = ((performance.now() - start) / 1000) % this.#duration;
      this.#show();
      if (!(await this.draw()) && this.#playback === playback) this.pause();
      await new Promise(requestAnimationFrame);
    }
  }

  #show() {
    const length = `${this.#duration.toFixed(2)} s`;
    byId("timeline").hidden = !this.#duration;
    byId("play").textContent = this.#playback ? "Pause" : "Play";
    byId("rest").setAttribute("aria-pressed", this.time === null);
    byId("moment").textContent =
      this.time === null ? length : `${this.time.toFixed(2)} of ${length}`;
    Object.assign(byId("time"), { max: this.#duration, value: this.time ?? 0 });
  }
}
