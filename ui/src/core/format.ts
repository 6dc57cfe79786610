// Figures and times in the window's language.

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400],
  ["month", 30.44 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

export function compact(number: number, language: string): string {
  return new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 }).format(number);
}

/** "5 minutes ago", "in 30 days" or "now". */
export function relativeTime(iso: string, language: string, now: number = Date.now()): string {
  const seconds = (Date.parse(iso) - now) / 1000;
  const format = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return unit ? format.format(Math.round(seconds / unit[1]), unit[0]) : format.format(0, "second");
}

/** A YYYY-MM-DD day, which is already the user's own, so no time zone may shift it. */
export function shortDay(day: string, language: string, year?: "numeric"): string {
  return new Intl.DateTimeFormat(language, { year, month: "short", day: "numeric", timeZone: "UTC" }).format(
    Date.parse(day),
  );
}

export function longDay(day: string, language: string): string {
  return shortDay(day, language, "numeric");
}
