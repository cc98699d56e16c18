/**
 * The tests prove its solutions, and every remark on a wrong move, with the engine.
 * @typedef {object} Lesson
 * @property {string} id Its words are `lesson.ID.title`, `.idea`, `.task` and `.done`.
 * @property {string} fen The player is South, and moves first.
 * @property {string[]} lines Every solution, with North's replies.
 */

export const LESSON_RULES = "awale";

/** @type {Lesson[]} */
export const LESSONS = [
  { id: "sowing", fen: "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S", lines: ["D"] },
  { id: "skipping", fen: "2-14-0-11-1-0-3-3-3-3-3-3-1-1-S", lines: ["B"] },
  { id: "capture", fen: "3-2-5-1-4-2-4-5-1-4-6-3-4-4-S", lines: ["E"] },
  { id: "chain", fen: "2-1-4-0-3-4-1-2-1-2-5-6-8-9-S", lines: ["F"] },
  { id: "feeding", fen: "2-1-4-1-1-5-0-0-0-0-0-0-17-17-S", lines: ["C"] },
  { id: "majority", fen: "1-0-4-2-0-3-1-4-2-0-3-1-22-5-S", lines: ["F"] },
  { id: "noMoves", fen: "3-0-0-4-0-0-1-2-0-0-0-0-19-19-S", lines: ["D"] },
  { id: "cycle", fen: "0-0-0-0-0-1-0-0-0-0-0-1-24-22-S", lines: ["FfAaBbCcDdEe"] },
  { id: "krou", fen: "1-0-0-0-0-14-2-1-1-0-3-0-13-13-S", lines: ["F"] },
  { id: "krouDefence", fen: "2-1-1-0-3-0-1-0-0-0-0-14-13-13-S", lines: ["Af", "Bf"] },
  { id: "fork", fen: "4-0-3-0-4-3-1-0-4-1-2-1-12-13-S", lines: ["AaE"] },
  { id: "trap", fen: "0-0-0-1-1-1-0-0-0-0-0-1-23-21-S", lines: ["DfEaF"] },
  { id: "slowPlay", fen: "0-6-0-1-1-0-0-0-1-0-0-0-19-20-S", lines: ["EcDdE"] },
];
