// Lints the report page's script, and the scripts that the tests run under Node.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", curly: "error" } },
  // The page's files are joined into one script, so the names that they share are left to the type check.
  {
    files: ["src/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  // A test's script also holds functions that it runs in the browser.
  { files: ["tests/**/*.{js,mjs,cjs}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
