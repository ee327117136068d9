// Colours for C and C++.

const keywords = `auto bool break case char class const constexpr continue default delete do double else enum extern false float
  for goto if inline int long namespace new nullptr private protected public register return short signed sizeof static struct
  switch template this true typedef typename union unsigned using virtual void volatile while`.split(/\s+/);

const token = new RegExp([
  /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|(?![^])))/,
  /(?<string>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|(?<=^#include )<.*>)/,
  { source: `(?<keyword>#\\w+|\\b(?:${keywords.join("|")})\\b)` },
  /(?<number>\b\d[\w.]*)/,
  /(?<call>\b\w+(?=\())/,
].map((part) => part.source).join("|"), "gm");

/** @typedef {[kind: string, text: string]} Piece */

/**
 * Splits a file into lines of pieces.
 * @param {string} text
 */
export function highlight(text) {
  /** @type {Piece[]} */
  let line = [];
  const lines = [line];
  /** @type {(kind: string, part: string) => void} */
  const add = (kind, part) => part.split("\n").forEach((piece, i) => {
    if (i > 0) lines.push((line = []));
    if (piece) line.push([kind, piece]);
  });
  let done = 0;
  text = text.replaceAll("\r\n", "\n").replace(/\n$/, "");
  for (const { 0: part, index, groups = {} } of text.matchAll(token)) {
    add("", text.slice(done, index));
    add(Object.keys(groups).find((kind) => groups[kind]) ?? "", part);
    done = index + part.length;
  }
  add("", text.slice(done));
  return lines;
}
