export interface Formats {
  number: (value: number) => string;
  compact: (value: number) => string;
  dollars: (value: number) => string;
  percent: (fraction: number) => string;
  bytes: (value: number) => string;
  duration: (millis: number) => string;
  moment: (at: string) => string;
  /** Of YYYY-MM-DD, with its weekday, and its year unless that is this one. */
  day: (date: string) => string;
  /** From Monday, which is 0. */
  weekday: (place: number, width: "short" | "long") => string;
  list: (parts: string[]) => string;
  ago: (at: string, now: number) => string;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const A_MONDAY = Date.UTC(2024, 0, 1);

/** Making them all takes 20 ms, and the board needs three. */
function atFirstUse<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}

export function formatsOf(locale: string): Formats {
  const numbers = (options?: Intl.NumberFormatOptions): ((value: number) => string) => {
    const format = atFirstUse(() => new Intl.NumberFormat(locale, options));
    return (value) => format().format(value);
  };
  const dates = (options: Intl.DateTimeFormatOptions): ((at: string | number) => string) => {
    const format = atFirstUse(() => new Intl.DateTimeFormat(locale, options));
    return (at) => format().format(new Date(at));
  };
  const unit = (name: string, unitDisplay: "narrow" | "short" = "narrow"): ((value: number) => string) =>
    numbers({ style: "unit", unit: name, unitDisplay, maximumFractionDigits: 1 });
  const [millisecond, second, minute] = [unit("millisecond"), unit("second"), unit("minute")];
  const [kilobyte, megabyte] = [unit("kilobyte", "short"), unit("megabyte", "short")];
  const day = dates({ month: "short", day: "numeric" });
  const inUtc = (options: Intl.DateTimeFormatOptions): typeof day => dates({ ...options, timeZone: "UTC" });
  const dayParts = { weekday: "short", month: "short", day: "numeric" } as const;
  const [nearDay, farDay] = [inUtc(dayParts), inUtc({ ...dayParts, year: "numeric" })];
  const weekdays = { short: inUtc({ weekday: "short" }), long: inUtc({ weekday: "long" }) };
  const list = atFirstUse(() => new Intl.ListFormat(locale));
  const relative = atFirstUse(() => new Intl.RelativeTimeFormat(locale, { style: "narrow", numeric: "auto" }));
  return {
    number: numbers(),
    compact: numbers({ notation: "compact", maximumFractionDigits: 1 }),
    dollars: numbers({ style: "currency", currency: "USD", maximumFractionDigits: 3 }),
    percent: numbers({ style: "percent" }),
    bytes: (value) => (value < 1e6 ? kilobyte(Math.max(value / 1e3, 0.1)) : megabyte(value / 1e6)),
    duration: (millis) =>
      millis < 1000 ? millisecond(millis) : millis < MINUTE ? second(millis / 1000) : minute(millis / MINUTE),
    moment: dates({ dateStyle: "medium", timeStyle: "short" }),
    day: (date) => (date.startsWith(String(new Date().getFullYear())) ? nearDay : farDay)(date),
    weekday: (place, width) => weekdays[width](A_MONDAY + place * DAY),
    list: (parts) => list().format(parts),
    ago: (at, now) => {
      const age = now - Date.parse(at);
      if (age < MINUTE) return relative().format(0, "second");
      if (age < HOUR) return relative().format(-Math.floor(age / MINUTE), "minute");
      if (age < DAY) return relative().format(-Math.floor(age / HOUR), "hour");
      return day(at);
    },
  };
}
