import { expect, test } from "vitest";
import { compact, relativeTime, shortDay, typedDay } from "./format";

const NOON = Date.parse("2026-03-10T12:00:00Z");

test("times read as people say them", () => {
  expect(relativeTime("2026-03-10T11:59:40Z", "en", NOON)).toBe("now");
  expect(relativeTime("2026-03-10T11:55:00Z", "en", NOON)).toBe("5 minutes ago");
  expect(relativeTime("2026-04-09T11:59:00Z", "en", NOON)).toBe("in 30 days");
  expect(relativeTime("2026-03-10T09:00:00Z", "zh", NOON)).toBe("3小时前");
});

test("figures and days follow the language", () => {
  expect([compact(182_400, "en"), compact(182_400, "zh")]).toEqual(["182.4K", "18.2万"]);
  expect([shortDay("2026-03-01", "en"), shortDay("2026-03-01", "zh")]).toEqual(["Mar 1", "3月1日"]);
});

test("a day is read as people type it, and one that does not exist is not", () => {
  for (const text of ["2026-1-5", " 2026/01/05", "2026.1.5", "2026年1月5日", "２０２６－１－５"]) {
    expect(typedDay(text)).toBe("2026-01-05");
  }
  for (const text of ["", "2026-1", "2026-2-30", "2026-13-1", "1/5/2026"]) expect(typedDay(text)).toBeUndefined();
});
