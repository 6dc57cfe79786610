import { expect, test } from "vitest";
import en from "./en.json";
import zh from "./zh.json";

/** Each key with the placeholders of its text. */
function outline(words: object, prefix = ""): string[] {
  return Object.entries(words).flatMap(([key, value]: [string, string | object]) => {
    if (typeof value !== "string") return outline(value, `${prefix}${key}.`);
    const placeholders = value.match(/{{.*?}}/g) ?? [];
    return [`${prefix}${key} ${[...placeholders].sort().join()}`];
  });
}

test("both languages have the same keys and placeholders", () => {
  expect(outline(zh)).toEqual(outline(en));
});
