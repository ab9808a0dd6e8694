// Lints the report page's script, and the scripts that the tests run under Node.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", curly: "error" } },
  { files: ["src/**/*.js"], languageOptions: { globals: globals.browser } },
  // A test's script also holds functions that it runs in the browser.
  { files: ["tests/**/*.{js,mjs,cjs}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
