import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "src/api/generated.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  hooks.configs.flat.recommended,
  {
    files: ["src/**"],
    ignores: ["src/tests/**", "src/i18n/{en,zh}/**"],
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
);
