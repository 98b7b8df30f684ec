import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        rules: {
            curly: "error",
            eqeqeq: "error",
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
        },
    },
    {
        files: ["traces/page/script/*.js"],
        languageOptions: {globals: globals.browser},
        rules: {
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                    property,
                    message: "Names must stay text: use dom.js.",
                })),
            ],
            // cmake/embed_page.cmake joins the modules by dropping `import` and `export`.
            "no-restricted-syntax": [
                "error",
                "ExportDefaultDeclaration",
                "ExportSpecifier",
                "ImportNamespaceSpecifier",
                "ImportDefaultSpecifier",
                "ImportExpression",
            ],
        },
    },
    {
        // Their functions also run inside the page.
        files: ["tests/page/*.js"],
        languageOptions: {globals: {...globals.node, ...globals.browser}},
    },
];
