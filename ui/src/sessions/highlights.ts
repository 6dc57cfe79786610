/** A shorter word is mostly one of grammar, and is found inside too many others. */
const MIN_WORD_LETTERS = 4;

/** Splits a text so that every second part, from the second on, is one of the query's words. */
export function splitAtWords(text: string, query: string): string[] {
  const spaced = query.replace(/\p{Script=Han}/gu, " ").match(/[\p{L}\p{N}_]+/gu) ?? [];
  // Chinese has no spaces, so each two characters that stand together count as a word.
  const pairs = [...query.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map((found) => found[1] ?? "");
  const long = spaced.filter((word) => word.length >= MIN_WORD_LETTERS || spaced.length === 1);
  const words = [...long, ...pairs].sort((a, b) => b.length - a.length);
  return words.length === 0 ? [text] : text.split(new RegExp(`(${words.join("|")})`, "iu"));
}
