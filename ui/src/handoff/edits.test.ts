import { expect, test } from "vitest";
import { NO_EDITS, toggled } from "./edits";

test("a line is pinned, removed or neither", () => {
  const pinned = toggled(NO_EDITS, "pinned", ["a", "b"]);
  expect(toggled(pinned, "removed", ["b"])).toEqual({ pinned: ["a"], removed: ["b"] });
  expect(toggled(pinned, "pinned", ["b", "c"]).pinned).toEqual(["a", "b", "c"]);
  expect(toggled(pinned, "pinned", ["a", "b"])).toEqual(NO_EDITS);
});
