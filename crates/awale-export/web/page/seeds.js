// Seeds as elements that lie in heaps, and fly from one heap to another.

import { make, motionIsReduced } from "./dom.js";

const TINTS = ["#e9dfc0", "#c3c9a6", "#dccfa6", "#aebb9b", "#f1e9d4", "#cfc7a4", "#bcc4b0"];
/** Each seed lies at this angle from the last, as in a sunflower, so they never line up. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

let seedsMade = 0;
let heapsMade = 0;

function makeSeed() {
  const seed = make("span", "seed");
  seed.style.setProperty("--tint", TINTS[seedsMade % TINTS.length]);
  seed.style.setProperty("--turn", `${seedsMade++ * GOLDEN_ANGLE}rad`);
  return seed;
}

export class Heap {
  /** @type {HTMLElement[]} */
  seeds = [];
  counter = make("span", "count", "0");
  #angle = 2 * heapsMade++;
  #spacing;

  /**
   * @param {string} className
   * @param {number} spacing How far apart its seeds lie, in percent of its size.
   */
  constructor(className, spacing) {
    this.element = make("span", className);
    this.#spacing = spacing;
  }

  /**
   * Gives up its topmost seeds, which stay in sight until another heap receives them.
   * @param {number} count
   */
  take(count) {
    const taken = this.seeds.splice(Math.max(0, this.seeds.length - count));
    this.#arrange();
    return taken;
  }

  /**
   * @param {HTMLElement[]} seeds
   * @param {number} ms The length of their flight.
   */
  receive(seeds, ms) {
    const flying = motionIsReduced() ? [] : seeds.filter((seed) => seed.isConnected);
    const starts = flying.map((seed) => seed.getBoundingClientRect());
    this.seeds.push(...seeds);
    this.element.append(...seeds);
    this.#arrange();
    flying.forEach((seed, index) => {
      for (const earlier of seed.getAnimations()) earlier.cancel();
      const [start, end] = [starts[index], seed.getBoundingClientRect()];
      const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
      seed.animate({ translate, zIndex: [2, 2] }, { duration: ms, easing: "ease-in-out" });
    });
  }

  #arrange() {
    const spacing = Math.min(this.#spacing, 33 / Math.sqrt(this.seeds.length));
    this.seeds.forEach(({ style }, index) => {
      const [radius, angle] = [spacing * Math.sqrt(index + 0.4), this.#angle + index * GOLDEN_ANGLE];
      style.left = `${50 + radius * Math.cos(angle)}%`;
      style.top = `${51 + radius * Math.sin(angle)}%`;
    });
    this.counter.textContent = String(this.seeds.length);
  }
}

/**
 * Brings each heap to its count. Spare seeds go, in order, to the heaps that lack some.
 * @param {Heap[]} heaps
 * @param {number[]} counts
 * @param {number} ms
 */
export function redistribute(heaps, counts, ms) {
  const spare = heaps.flatMap((heap, index) => heap.take(heap.seeds.length - counts[index]));
  heaps.forEach((heap, index) => {
    const length = counts[index] - heap.seeds.length;
    heap.receive(Array.from({ length }, () => spare.shift() ?? makeSeed()), ms);
  });
  for (const seed of spare) seed.remove();
}
