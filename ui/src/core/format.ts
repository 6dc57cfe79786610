// Figures and times in the window's language.

const SECONDS_PER_DAY = 86_400;

/** The longest unit comes first. */
const UNITS: { name: Intl.RelativeTimeFormatUnit; seconds: number }[] = [
  { name: "year", seconds: 365 * SECONDS_PER_DAY },
  { name: "month", seconds: 30.44 * SECONDS_PER_DAY },
  { name: "day", seconds: SECONDS_PER_DAY },
  { name: "hour", seconds: 3600 },
  { name: "minute", seconds: 60 },
];

/** "182.4K" or "18.2万". */
export function compact(number: number, language: string): string {
  return new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 }).format(number);
}

/** "5 minutes ago", "in 30 days" or "now". */
export function relativeTime(iso: string, language: string, now: number = Date.now()): string {
  const seconds = (Date.parse(iso) - now) / 1000;
  const format = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  const unit = UNITS.find((unit) => Math.abs(seconds) >= unit.seconds);
  if (!unit) return format.format(0, "second");
  return format.format(Math.round(seconds / unit.seconds), unit.name);
}

/** "Mar 1", from a YYYY-MM-DD day. */
export function shortDay(day: string, language: string): string {
  return formatDay(day, language, { month: "short", day: "numeric" });
}

/** "Mar 1, 2026", from a YYYY-MM-DD day. */
export function longDay(day: string, language: string): string {
  return formatDay(day, language, { year: "numeric", month: "short", day: "numeric" });
}

/** The day is already the user's own, so no time zone may shift it. */
function formatDay(day: string, language: string, parts: Intl.DateTimeFormatOptions): string {
  return new Intl.DateTimeFormat(language, { ...parts, timeZone: "UTC" }).format(Date.parse(day));
}

export function isWholeDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text);
}

/** The last part of a path, on any system. */
export function fileName(path: string): string {
  return path.split(/[/\\]/).pop() ?? "";
}

/** "Codex · shop · 5 minutes ago". The facts that are missing are left out. */
export function joinFacts(facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}
