// For all the JavaScript in the repository. Run eslint from its root, with `--config`.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "runs/", "**/.venv/", "crates/awale-export/web/built/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Names and links come from users, and must never be read as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["**/tests/**"], languageOptions: { globals: globals.node } },
];
