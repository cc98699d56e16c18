// The page's three modes, and their places in the browser's history.

/** @import { Agent } from "../module/awale.js" */
/** @import { Match, Settings } from "./match.js" */
/** @import { Review } from "./review.js" */
/** @import { Tutor } from "./tutor.js" */
import { note } from "./commentary.js";
import { byId, reveal } from "./dom.js";
import { t } from "./language.js";
import { BadLink, linkTo, readLink } from "./link.js";

/** @typedef {{ play: Match, learn: Tutor, review: Review }} Modes */

/**
 * What an entry of the history keeps beside its link: things to outlast a reload, but not to share.
 * @typedef {{ id: number, mode: keyof Modes, chosen: Settings, progress: string, record: string }} Memo
 */

/** Where the focus goes, when it was in a panel that is now hidden. */
const FIRST_CONTROLS = { play: "mode-play", learn: "mode-learn", review: "step-on" };
/** What must be in view, wherever the mode was last scrolled to. */
const IN_VIEW = { play: [], learn: ["story", "board", "note"], review: ["story", "board", "step-on"] };

export class Router {
  /** @type {keyof Modes} */
  #mode = "play";
  #modes;
  #agent;
  /** @type {Partial<Record<keyof Modes, { top: number, focus: Element | null }>>} As each was left. */
  #places = {};
  #plainLink;

  /**
   * @param {Modes} modes
   * @param {Agent} agent
   */
  constructor(modes, agent) {
    this.#modes = modes;
    this.#agent = agent;
    this.#plainLink = linkTo(modes.play);
    // Each mode scrolls itself into view, which the browser would undo.
    history.scrollRestoration = "manual";
    addEventListener("popstate", () => this.followAddress());
  }

  get active() {
    return this.#modes[this.#mode];
  }

  /** @param {keyof Modes} mode */
  enter(mode) {
    const focus = document.activeElement;
    this.#places[this.#mode] = { top: scrollY, focus };
    // Firefox misplaces the next scroll if the page first grows too short for this one.
    scrollTo(0, 0);
    document.body.dataset.mode = this.#mode = mode;
    for (const name of Object.keys(this.#modes)) byId(`${name}-panel`).hidden = name !== mode;
    for (const name of ["play", "learn"]) byId(`mode-${name}`).setAttribute("aria-pressed", String(name === mode));

    const place = this.#places[mode];
    if (focus?.closest("[hidden]")) {
      const earlier = place?.focus instanceof HTMLElement && place.focus.closest("section:not([hidden])") && place.focus;
      (earlier || byId(FIRST_CONTROLS[mode])).focus({ preventScroll: true });
    }
    this.active.resume();
    scrollTo(0, place?.top ?? 0);
    reveal(...IN_VIEW[mode]);
    this.keepInAddress();
  }

  followAddress() {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    const { play: match, learn: tutor, review } = this.#modes;
    /** @type {Memo | null} */
    const memo = history.state;
    try {
      const { setup, lesson, unknownFields } = readLink(location, this.#agent);
      // The game may have gone on since this entry was left, and must not go back with it.
      if (memo?.id !== match.id) {
        match.load({ ...setup, id: memo?.id, chosen: memo?.chosen });
        if (lesson) tutor.select(lesson, memo?.progress);
      }
      const hasRecord = memo?.record && (memo.record === review.text || review.load(memo.record, setup.game.state.rules));
      this.enter(hasRecord ? "review" : lesson ? "learn" : "play");
      if (!lesson && unknownFields.length > 0) note(() => t("unknownFields", { fields: unknownFields.join(", ") }), "bad");
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      this.enter("play");
      note(error.words, "bad");
    }
  }

  /** Another game or mode gets an entry of its own, so that Back returns to this one. */
  keepInAddress() {
    const [{ play: match, learn: tutor, review }, mode] = [this.#modes, this.#mode];
    /** @type {Memo} */
    const memo = { id: match.id, mode, chosen: match.chosen, progress: tutor.progress, record: mode === "review" ? review.text : "" };
    const isElsewhere = history.state && (history.state.id !== memo.id || history.state.mode !== mode);
    const link = linkTo(match, mode === "learn" ? tutor.lesson.id : undefined);
    // An address without fields stays so, as a bookmark of it should follow a later export.
    const isPlain = link === this.#plainLink && !location.hash && !location.search;
    try {
      history[isElsewhere ? "pushState" : "replaceState"](memo, "", isPlain ? null : link);
    } catch {
      // A sandboxed frame has no history.
    }
  }
}
