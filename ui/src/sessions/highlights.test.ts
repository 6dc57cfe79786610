import { expect, test } from "vitest";
import { splitAtWords } from "./highlights";

test("the query's longer words and its Chinese pairs are set apart, and its signs are only text", () => {
  expect(splitAtWords("The Linker is slow", "why is the linker (.*) bad")).toEqual(["The ", "Linker", " is slow"]);
  expect(splitAtWords("缓存又失效了", "缓存失效")).toEqual(["", "缓存", "又", "失效", "了"]);
  expect(splitAtWords("Anything", "(")).toEqual(["Anything"]);
});
