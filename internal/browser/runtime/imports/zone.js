// Time zones: names through Intl, and POSIX rules such as CET-1CEST,M3.5.0,M10.5.0/3.
/** @import { Syscall } from "../types.js" */
import { pathAt } from "../system/resolve.js";

/** @typedef {{ offset: number, isSummer: boolean, abbreviation: string }} Local with the offset in seconds east of UTC */

const hour = 3600, day = 86400, abbreviationSize = 16;
// Intl knows a zone's letters only in the locales that use them.
const locales = ["en-US", "en-GB", "en-AU", "en-IN", "en-CA", "en-ZA", "en-HK", "ja-JP"];
// Those that the zone database has too. It gives the other zones their offsets as names.
const usualLetters = /^(([ACEHIJMNP]|A[CEKW]|HK|NZ|SA)[SD]T|[CEW]ES?T|[CEW]AT|BST|GMT|HKT|UTC)$/;

/** @param {string} text such as -5:30 */
function duration(text) {
  const [hours = 0, minutes = 0, seconds = 0] = text.replace(/^[+-]/, "").split(":").map(Number);
  return (text[0] === "-" ? -1 : 1) * (hours * hour + minutes * 60 + seconds);
}

/** @returns {Map<string, Intl.DateTimeFormat>} which are slow to make */
const newFormats = () => new Map();

/** @type {(formats: Map<string, Intl.DateTimeFormat>, timeZone: string, date: Date) => Local} throws if there is no such zone */
function byName(formats, timeZone, date) {
  /** @type {(locale: string, timeZoneName: "short" | "longOffset", time: Date | number) => string} */
  const show = (locale, timeZoneName, time) => {
    const key = [timeZone, locale, timeZoneName].join(), format = formats.get(key) ?? new Intl.DateTimeFormat(locale, { timeZone, timeZoneName });
    formats.set(key, format);
    return format.formatToParts(time).find(({ type }) => type === "timeZoneName")?.value ?? "";
  };
  const offsetText = (/** @type {Date | number} */ time) => show("en-US", "longOffset", time).slice("GMT".length);
  const offset = duration(offsetText(date)), year = date.getUTCFullYear();
  const winter = Math.min(...[0, 6].map((month) => duration(offsetText(Date.UTC(year, month)))));
  const locale = locales.find((candidate) => usualLetters.test(show(candidate, "short", date)));
  return { offset, isSummer: offset > winter, abbreviation: locale ? show(locale, "short", date) : offsetText(date).replace(/:(00$)?/, "") };
}

/**
 * Returns the local time, in seconds since 1970, at which a part of a rule changes the clocks.
 * @type {(change: string, year: number) => number}
 */
function changeTime(change, year) {
  const [date = "", time = "2"] = change.split("/"), [first = 0, week = 0, weekday = 0] = date.replace(/^[JM]/, "").split(".").map(Number);
  let midnight = Date.UTC(year, 0, first + 1);
  if (date[0] === "J") midnight = first < 60 ? Date.UTC(year, 0, first) : Date.UTC(year, 2, first - 59); // it never counts 29 February
  if (date[0] === "M") {
    const dayOfMonth = 1 + ((weekday + 7 - new Date(Date.UTC(year, first - 1)).getUTCDay()) % 7) + 7 * (week - 1);
    midnight = Date.UTC(year, first - 1, dayOfMonth > new Date(Date.UTC(year, first, 0)).getUTCDate() ? dayOfMonth - 7 : dayOfMonth);
  }
  return midnight / 1000 + duration(time);
}

/** @type {(rule: string, date: Date) => Local} as in other C libraries, what is not a rule is UTC */
function byRule(rule, date) {
  const [, name = "UTC", west = "0", summerName, summerWest, begin = "M3.2.0", end = "M11.1.0"] =
    /^(<.+?>|[a-z]{3,})([+-]?\d[\d:]*)(?:(<.+?>|[a-z]{3,})([+-]?\d[\d:]*)?(?:,(.+),(.+))?)?$/i.exec(rule) ?? [];
  const offset = -duration(west), summerOffset = summerWest ? -duration(summerWest) : offset + hour;
  const now = date.getTime() / 1000, year = date.getUTCFullYear();
  const begins = changeTime(begin, year) - offset, ends = changeTime(end, year) - summerOffset;
  const isSummer = Boolean(summerName) && (begins < ends ? now >= begins && now < ends : now >= begins || now < ends);
  return { offset: isSummer ? summerOffset : offset, isSummer, abbreviation: ((isSummer && summerName) || name).replace(/[<>]/g, "") };
}

/** @type {Syscall} */
export function time_zone(guest, address, size, seconds, result) {
  const zone = pathAt(guest, address, size).replace(/^:/, ""), limit = 9e7 * day; // a Date ends soon after
  const date = new Date(Math.max(Math.min(Number(seconds), limit), -limit) * 1000);
  let local = byRule(zone, date);
  try {
    if (/^[A-Z][\w/+-]*$/.test(zone)) local = byName(guest.cached(newFormats), zone, date);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  guest.put32(result, local.offset);
  guest.put32(result + 4, Number(local.isSummer));
  new TextEncoder().encodeInto(local.abbreviation, guest.slice(result + 8, abbreviationSize).fill(0).subarray(0, -1));
}
