import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** The folders of src. Each may import only those that stand before it here. */
const FOLDERS = ["core", "handoff", "snapshots", "sessions", "setup", "notes", "settings", "overview", "shell"];

function importRules(folder, index) {
  const later = FOLDERS.slice(index + 1).map((name) => ({
    regex: `^(\\.\\./)+${name}/`,
    message: `${folder} may not import ${name}, which stands after it in eslint.config.js.`,
  }));
  const tauri = { group: ["@tauri-apps/*"], message: "Only src/backend.ts talks to Tauri." };
  return {
    files: [`src/${folder}/**/*.{ts,tsx}`],
    rules: { "no-restricted-imports": ["error", { patterns: [tauri, ...later] }] },
  };
}

export default defineConfig(
  { ignores: ["dist", "src/generated"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [tseslint.configs.strictTypeChecked, reactHooks.configs.flat.recommended],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "no-nested-ternary": "error",
      // It is advice for the React Compiler, which this project does not use.
      "react-hooks/incompatible-library": "off",
    },
  },
  FOLDERS.map(importRules),
);
