// Plays pieces of sound one after another, a little ahead of time so that a late one leaves no gap.

// In seconds. Sound begins this long after it arrives.
const lead = 0.04;
// After a stall the pieces come in a rush, and the queue stays longer by that much. What a whole spell has not needed is cut.
const spell = 3, leastCut = 0.02;
// A program that runs ahead of the clock, as under virtual time, loses what would play later than this.
const mostQueued = 0.6;

export class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  #next = 0; // the frame at which the next piece begins
  #spellEnd = 0;
  #leastQueued = 0; // in this spell
  #framesToCut = 0;
  #listening = new AbortController();
  muted = false;

  constructor() {
    // Browsers allow sound only after a gesture.
    const options = { capture: true, signal: this.#listening.signal };
    for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => this.#context?.resume(), options);
  }

  /** Gives up the sound device, once what is queued has been played. */
  close() {
    const context = this.#context;
    this.#listening.abort();
    this.#context = undefined;
    setTimeout(() => context?.close(), 1000 * mostQueued);
  }

  /**
   * @param {Int16Array} samples left and right in turn
   * @param {number} rate
   */
  play(samples, rate) {
    // At the sound's own rate the pieces join exactly. Browsers have no contexts for unusual rates.
    const context = (this.#context ??= new AudioContext({ sampleRate: Math.min(Math.max(rate, 8000), 96000) }));
    if (this.muted || context.state !== "running") return;
    const { currentTime: now, sampleRate: playedRate } = context;
    this.#keepPace(now, playedRate);
    const frames = Math.round((samples.length / 2) * (playedRate / rate));
    const cut = Math.min(this.#framesToCut, frames), kept = frames - cut;
    this.#framesToCut -= cut;
    if (!kept || this.#next / playedRate > now + mostQueued) return;

    const buffer = context.createBuffer(2, kept, playedRate);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let i = 0; i < kept; i++) channel[i] = (samples[2 * Math.floor(((cut + i) * rate) / playedRate) + side] ?? 0) / 0x8000;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#next / playedRate);
    this.#next += kept;
  }

  /**
   * Starts afresh if the queue has run dry, and plans a cut if it has stayed too long.
   * @param {number} now
   * @param {number} rate
   */
  #keepPace(now, rate) {
    const queued = this.#next / rate - now;
    this.#leastQueued = Math.min(this.#leastQueued, queued);
    if (queued <= 0) {
      this.#next = Math.ceil((now + lead) * rate);
      this.#framesToCut = 0;
    }
    if (now < this.#spellEnd) return;
    const surplus = this.#leastQueued - lead;
    if (surplus > leastCut) this.#framesToCut = Math.round(surplus * rate);
    this.#spellEnd = now + spell;
    this.#leastQueued = Infinity;
  }
}
