import assert from "node:assert/strict";
import { test } from "node:test";

import { STRINGS } from "../../awale-export/web/page/strings.js";

const slots = (table) => Object.entries(table).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]);

test("every language has every string, with the same slots", () => {
  const { en, ...others } = STRINGS;
  assert.ok(others.sw);
  for (const table of Object.values(others)) assert.deepEqual(slots(table), slots(en));
});
