/** @import { Setup } from "./link.js" */
import { byId, find } from "./dom.js";
import { t } from "./language.js";
import { isLocal, linkTo } from "./link.js";

/** @param {HTMLTextAreaElement} field */
async function copyField(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    byId("copied").textContent = t("copied");
  } catch {
    // Plain HTTP has no clipboard.
    byId("copied").textContent = t("copyByHand");
  }
}

function today() {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join(".");
}

/** @param {Setup} setup */
export function openSharing(setup) {
  const [link, record] = ["link", "record"].map((id) => find(id, HTMLTextAreaElement));
  const players = [t("human"), byId("agent-name").textContent ?? ""];
  const [south, north] = setup.seat === "south" ? players : players.reverse();
  link.value = linkTo(setup);
  record.value = setup.game.record({ south, north, date: today() });
  byId("copy-link").onclick = () => copyField(link);
  byId("copy-record").onclick = () => copyField(record);
  byId("local-link").hidden = !isLocal(link.value);
  byId("copied").textContent = "";
  find("share-dialog", HTMLDialogElement).showModal();
}
