import { expect, test } from "vitest";
import en from "./en.json";
import zh from "./zh.json";

/** Each key with the placeholders of its text. */
function outline(words: object, prefix = ""): string[] {
  return Object.entries(words).flatMap(([key, value]: [string, string | object]) =>
    typeof value === "string"
      ? [
          `${prefix}${key} ${
            value
              .match(/{{.*?}}/g)
              ?.sort()
              .join() ?? ""
          }`,
        ]
      : outline(value, `${prefix}${key}.`),
  );
}

test("both languages have the same keys and placeholders", () => {
  expect(outline(zh)).toEqual(outline(en));
});
