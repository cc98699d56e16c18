// AWALE is the binary, and NATIVE_ANSWERS the folder that the `native_answers` example filled.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export const scratch = mkdtempSync(join(tmpdir(), "awale-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const answerPath = (name) => join(process.env.NATIVE_ANSWERS, name);
export const nativeAnswers = (name) => JSON.parse(readFileSync(answerPath(name), "utf8"));
export const awale = (...args) => execFileSync(process.env.AWALE, args, { encoding: "utf8", stdio: "pipe" });

/** Exports a model, and gives the address of the file. */
export function exported(model, format, name, ...flags) {
  awale("export", model, "--format", format, "--out", join(scratch, name), ...flags);
  return pathToFileURL(join(scratch, name)).href;
}

/** The module as a user gets it, with an untrained model of the default size for `awale`. */
export const defaultModel = answerPath("seeds4-128x64.safetensors");
export const engine = await import(exported(defaultModel, "js", "agent.mjs"));

/** What `look` sees after a move, which is then taken back. */
export function after(game, move, look) {
  game.play(move);
  const seen = look(game);
  game.undo();
  return seen;
}
