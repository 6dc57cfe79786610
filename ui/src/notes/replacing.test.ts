import { expect, test } from "vitest";
import { entryNumbers } from "./replacing";

test("entry numbers are read with or without their signs, and other text is refused", () => {
  expect(entryNumbers(" #3, 7，12")).toEqual([3, 7, 12]);
  expect(entryNumbers("")).toEqual([]);
  expect(entryNumbers("3-7")).toBeUndefined();
  expect(entryNumbers("Notes/7.md")).toBeUndefined();
});
