// The exported page in headless Chromium and Firefox. CHROMIUM and FIREFOX override those on the
// PATH, and BROWSERS=firefox or BROWSERS=chromium runs one alone.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import puppeteer from "puppeteer-core";

import { awale, defaultModel, exported, scratch } from "./support.js";

/** No test waits for a time to pass. This only ends one that would wait for ever. */
const PATIENCE_MS = 20_000;
/** The one name that the browsers can look up. It leads to this file's server. */
const SITE = "awale.test";

export const NAME = `<img src=x onerror="alert(1)"><!--<script>&amp;'\\`;
copyFileSync(defaultModel, join(scratch, `${NAME}.safetensors`));
export const address = exported(join(scratch, `${NAME}.safetensors`), "web", "page.html");

const server = createServer((request, response) => {
  const policy = new URL(request.url, "http://host").searchParams.get("policy");
  response.writeHead(200, { "content-type": "text/html", ...(policy && { "content-security-policy": policy }) });
  response.end(readFileSync(new URL(address)));
}).listen(0, "127.0.0.1");
await once(server, "listening");

/** The page on a site, which may send a Content-Security-Policy of its own. */
export const hosted = (policy = "", host = SITE) => `http://${host}:${server.address().port}/?policy=${encodeURIComponent(policy)}`;

const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

// Puppeteer turns updates, telemetry and background requests off; these settings see to the rest.
const LAUNCHES = {
  chromium: () => ({
    executablePath: process.env.CHROMIUM ?? which("chromium"),
    args: [
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      "--disable-component-update",
      "--disable-gpu",
      "--disable-quic",
      "--force-prefers-reduced-motion",
      `--host-resolver-rules=MAP ${SITE} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
      "--no-proxy-server",
    ],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? which("firefox-esr"),
    // Without this, a release ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    extraPrefsFirefox: {
      "app.normandy.enabled": false,
      "network.captive-portal-service.enabled": false,
      "network.dns.disabled": true,
      "network.dns.localDomains": SITE,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "services.settings.server": "data:,#remote-settings-dummy/v1",
      "toolkit.telemetry.enabled": false,
      "ui.prefersReducedMotion": 1,
    },
  }),
};

const browsers = new Map();
after(async () => {
  for (const browser of browsers.values()) await browser.close();
  server.close();
});
for (const name of process.env.BROWSERS?.split(",") ?? Object.keys(LAUNCHES)) {
  browsers.set(name, await puppeteer.launch({ ...LAUNCHES[name](), timeout: PATIENCE_MS }));
}

/**
 * A test in each browser, on a fresh page, which must ask the network for nothing and log no error
 * but those `expected`. `prepare` runs in the page before its own scripts.
 */
export function pageTest(name, settings, body) {
  const { at = address, hash = "", language = "en", viewport = { width: 1280, height: 720 }, prepare, expected } = settings;
  for (const [browserName, browser] of browsers) {
    test(`${browserName}: ${name}`, async () => {
      const [context, problems] = [await browser.createBrowserContext(), []];
      async function openTab() {
        const page = await context.newPage();
        page.setDefaultTimeout(PATIENCE_MS);
        page.on("console", (message) => /error|warn/.test(message.type()) && problems.push(message.text()));
        page.on("pageerror", (error) => problems.push(String(error)));
        page.on("request", (request) => /^(blob|data|file):/.test(request.url()) || request.isNavigationRequest() || problems.push(request.url()));
        await page.setViewport(viewport);
        await page.evaluateOnNewDocument((value) => void Object.defineProperty(navigator, "languages", { value }), [language]);
        if (prepare) await page.evaluateOnNewDocument(prepare);
        await page.goto(at + hash);
        return page;
      }
      try {
        await body(await openTab(), openTab);
      } finally {
        await context.close();
        assert.deepEqual(problems.filter((problem) => !expected?.test(problem)), []);
      }
    });
  }
}

/** Waits until what `look` sees passes `check`, and gives it. */
export async function until(look, check) {
  for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(10)) {
    const seen = await look();
    if (check(seen)) return seen;
    assert.ok(performance.now() < deadline, `${check} never held of ${JSON.stringify(seen)}`);
  }
}

/** The text of each element that matches and is shown. */
export function texts(page, selector) {
  return page.evaluate((selector) => {
    const shown = [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
    return shown.map((element) => element.textContent.replace(/\s+/g, " "));
  }, selector);
}

export const says = (page, id, text) => until(() => texts(page, `#${id}`), ([shown]) => shown?.includes(text));
export const click = (page, name) => page.locator(`::-p-aria([name="${name}"][role="button"])`).click();
export const valueOf = (page, id) => page.$eval(`#${id}`, ({ value }) => value);
export const focused = (page) => page.evaluate(() => document.activeElement.id);

/** Clicks without scrolling or moving the focus, in any language. */
export const press = (page, id) => page.$eval(`#${id}`, (button) => button.click());

/** Goes through the history, and waits until the page has followed. */
export function travel(page, steps) {
  return page.evaluate((steps) => new Promise((resolve) => {
    addEventListener("popstate", () => resolve(), { once: true });
    history.go(steps);
  }), steps);
}

/** Gives a text to the dialog that opens records. */
export async function openRecord(page, text) {
  if (!(await page.$("dialog[open]"))) await press(page, "open-record");
  await page.$eval("#pasted", (field, value) => void Object.assign(field, { value }), text);
  await page.click("#read-record");
}

/** Clicks a pit, once it can be played. */
export async function sow(page, letter) {
  await until(() => texts(page, ".legal .letter"), (legal) => legal.includes(letter));
  await page.click(`.pit[aria-label^="Your pit ${letter},"]`);
}

/** The fields of the page's address. */
export async function linked(page) {
  return Object.fromEntries(new URLSearchParams(await page.evaluate(() => location.hash.slice(1))));
}

/** Waits for the player's turn after this many plies. */
export async function plies(page, count) {
  await until(() => linked(page), ({ moves }) => moves?.length === count);
  await says(page, "headline", "Your move");
}

/** Changes the address as a user would, and waits until the page has followed it. */
export function follow(page, hash) {
  return page.evaluate((hash) => {
    const followed = new Promise((resolve) => addEventListener("hashchange", () => resolve(), { once: true }));
    location.hash = hash;
    return followed;
  }, hash);
}

/** Checks the seeds drawn and the counts written against the native engine. */
export async function assertBoardIsRight(page) {
  const { rules, fen, moves, side } = await linked(page);
  const native = JSON.parse(awale("show", "--rules", rules, ...(fen ? ["--fen", fen] : []), "--moves", moves, "--json"));
  const rows = side === "south" ? ["near", "far"] : ["far", "near"];
  const selectors = [...rows.map((row) => `.row.${row} .pit`), ...rows.map((row) => `.store.${row}`)];
  const heaps = await page.evaluate((selectors) => {
    const read = (heap) => [heap.querySelectorAll(".seed").length, Number(heap.querySelector(".count").textContent)];
    return selectors.flatMap((selector) => [...document.querySelectorAll(selector)].map(read));
  }, selectors);
  assert.deepEqual(heaps, native.fen.split("-").slice(0, 14).map((seeds) => [Number(seeds), Number(seeds)]));
  assert.equal((await texts(page, ".legal .letter")).join(""), native.legal);
  return native;
}
