// Plays pieces of sound one after another, a little ahead of time so that a late one leaves no gap.

// In seconds. The lead grows when a piece is late, and shrinks again while none is.
const leastLead = 0.04, mostLead = 0.2, leadStep = 0.02, calmSpell = 10;
// A program that runs ahead of the clock, as under virtual time, loses what would play later than this.
const mostQueued = 0.6;

export class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  #next = 0; // the frame at which the next piece begins
  #lead = leastLead;
  #lastLate = 0;
  muted = false;

  constructor() {
    // Browsers allow sound only after a gesture.
    for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => this.#context?.resume(), true);
  }

  /**
   * @param {Int16Array} samples left and right in turn
   * @param {number} rate
   */
  play(samples, rate) {
    // At the sound's own rate the pieces join exactly. Browsers have no contexts for unusual rates.
    const playedRate = Math.min(Math.max(rate, 8000), 96000);
    const context = (this.#context ??= new AudioContext({ sampleRate: playedRate }));
    if (this.muted || context.state !== "running") return;
    const frames = Math.round((samples.length / 2) * (playedRate / rate));
    const start = this.#place(context, playedRate);
    if (!frames || start / playedRate > context.currentTime + mostQueued) return;

    const buffer = context.createBuffer(2, frames, playedRate);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let i = 0; i < frames; i++) channel[i] = (samples[2 * Math.floor((i * rate) / playedRate) + side] ?? 0) / 0x8000;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(start / playedRate);
    this.#next = start + frames;
  }

  /**
   * Returns the frame at which a piece that has just come should begin.
   * @param {AudioContext} context
   * @param {number} rate
   */
  #place({ currentTime: now }, rate) {
    const late = now - this.#next / rate;
    if (late < 0) return this.#next;
    if (now - this.#lastLate > calmSpell) this.#lead = leastLead;
    // A longer silence is a pause, and says nothing of the pace.
    if (this.#next && late < mostLead) this.#lead = Math.min(this.#lead + leadStep, mostLead);
    this.#lastLate = now;
    return Math.ceil((now + this.#lead) * rate);
  }
}
