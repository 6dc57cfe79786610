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

/** "Mar 1, 2026, 2:05 PM", in the user's time zone. */
export function dayAndTime(iso: string, language: string): string {
  return new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" }).format(Date.parse(iso));
}

/** The day is already the user's own, so no time zone may shift it. */
function formatDay(day: string, language: string, parts: Intl.DateTimeFormatOptions): string {
  return new Intl.DateTimeFormat(language, { ...parts, timeZone: "UTC" }).format(Date.parse(day));
}

export function isWholeDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text);
}

/** A day as YYYY-MM-DD, from one that is typed with its year first: "2026-1-5", "2026/01/05" or "2026年1月5日". */
export function typedDay(text: string): string | undefined {
  const parts = /^(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)\s*日?$/.exec(text.normalize("NFKC").trim());
  if (!parts) return undefined;
  const [year = 0, month = 0, day = 0] = parts.slice(1).map(Number);
  const date = new Date(Date.UTC(year, month - 1, day));
  // A day that the month does not have would run over into the next.
  return date.getUTCMonth() === month - 1 ? date.toISOString().slice(0, 10) : undefined;
}

/** "1.2 MB". */
export function fileSize(bytes: number, language: string): string {
  const [unit, size] = bytes < 1e6 ? ["kilobyte", Math.ceil(bytes / 1e3)] : ["megabyte", bytes / 1e6];
  return new Intl.NumberFormat(language, { style: "unit", unit, maximumFractionDigits: 1 }).format(size);
}

/** The last part of a path, on any system. */
export function fileName(path: string): string {
  return path.split(/[/\\]/).pop() ?? "";
}

/** "Codex · shop · 5 minutes ago". The facts that are missing are left out. */
export function joinFacts(facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}
