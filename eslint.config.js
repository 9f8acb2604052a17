import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "People's text must stay text: build nodes instead.",
        })),
      ],
    },
  },
  {
    files: ["static/editor/**"],
    ignores: ["static/editor/types.js"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...[
          "ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportExpression, ImportDeclaration[specifiers.length=0]",
          "ExportDefaultDeclaration, ExportAllDeclaration, ExportNamedDeclaration:not([declaration.type])",
          "ExportNamedDeclaration > VariableDeclaration:not([kind=const][declarations.length=1])",
          "ExportNamedDeclaration > VariableDeclaration > VariableDeclarator[id.type!=Identifier]",
          "MetaProperty[meta.name=import]",
        ].map((selector) => ({
          selector,
          message: "annotator/editor/editor_files.py joins only named imports and an exported function, class or const.",
        })),
      ],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
