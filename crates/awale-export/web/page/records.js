// Game records that the visitor pastes.

/** @import { GameRecord } from "../module/awale.js" */
/** @import { Words } from "./commentary.js" */
import { readRecords } from "../module/awale.js";
import { byId, find, write } from "./dom.js";
import { engineDetail, t } from "./language.js";

/** @typedef {{ games: GameRecord[], remarks: Words[] }} Pasted Without games, a remark says why. */

const MAX_RECORD_LENGTH = 500_000;
const MAX_GAMES = 200;
const MAX_FAULTS_NAMED = 3;

const tooLong = () => t("record.long", { limit: MAX_RECORD_LENGTH.toLocaleString("en") });

/**
 * The games that can be read, and what to say of the rest.
 * @param {string} text
 * @param {string} rules Of a game that names none.
 * @returns {Pasted}
 */
export function readPasted(text, rules) {
  if (text.length > MAX_RECORD_LENGTH) return { games: [], remarks: [tooLong] };
  const found = readRecords(text, { rules, limit: MAX_GAMES + 1 });
  const read = found.slice(0, MAX_GAMES);
  const faults = read.filter((game) => "fault" in game);
  const remarks = faults.slice(0, MAX_FAULTS_NAMED).map(({ fault, line, message }) => {
    return () => t("record.fault", { line, reason: t(`record.${fault}`) + engineDetail(message) });
  });
  if (faults.length > MAX_FAULTS_NAMED) remarks.push(() => t("record.faults", { count: faults.length }));
  if (found.length > MAX_GAMES) remarks.push(() => t("record.many", { limit: MAX_GAMES }));
  if (found.length === 0) remarks.push(() => t("record.empty"));
  return { games: read.filter((game) => "moves" in game), remarks };
}

/**
 * Stays open, with the reason, until it is given a text that holds a game.
 * @param {string} rules Of a game that names none.
 * @param {(text: string) => void} onOpen
 */
export function askForRecord(rules, onOpen) {
  const [dialog, field] = [find("record-dialog", HTMLDialogElement), find("pasted", HTMLTextAreaElement)];
  field.oninput = () => write("record-error", "");
  field.onpaste = (event) => {
    if ((event.clipboardData?.getData("text").length ?? 0) <= MAX_RECORD_LENGTH) return;
    // Merely laying so much out would hold the page up.
    event.preventDefault();
    write("record-error", tooLong());
  };
  byId("read-record").onclick = () => {
    const { games, remarks } = readPasted(field.value, rules);
    if (games.length === 0) return write("record-error", remarks[0]());
    dialog.close();
    onOpen(field.value);
  };
  field.value = "";
  write("record-error", "");
  dialog.showModal();
}
