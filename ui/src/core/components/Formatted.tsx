// Shows Markdown with its headings, lists, tables and code.
//
// Stored text stays inert: it becomes React's text and never HTML, and a link, a picture or a tag is shown as it was
// written.

import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import { Fragment, memo, type ReactNode } from "react";

/** A tokenizer that gives nothing leaves its text to be read as plain words. */
const asPlainWords = (): undefined => undefined;
const markdown = new Marked({ tokenizer: { def: asPlainWords, html: asPlainWords, lheading: asPlainWords } });

/** Laying out a longer text as Markdown could hold the window up, so it is shown plain. */
const MAX_FORMATTED_CHARS = 200_000;

/** Draws a run of plain words, and may mark some of them. */
type DrawWords = (words: string) => ReactNode;

interface FormattedProps {
  text: string;
  drawWords?: DrawWords;
}

export const Formatted = memo(function Formatted({ text, drawWords = String }: FormattedProps): ReactNode {
  const isTooLong = text.length > MAX_FORMATTED_CHARS;
  return <div className="formatted">{isTooLong ? drawWords(text) : drawAll(markdown.lexer(text), drawWords)}</div>;
});

function drawAll(tokens: Token[], drawWords: DrawWords): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{draw(token as MarkedToken, drawWords)}</Fragment>);
}

function draw(token: MarkedToken, drawWords: DrawWords): ReactNode {
  switch (token.type) {
    case "space":
      return null;
    case "heading":
      return <h3>{drawAll(token.tokens, drawWords)}</h3>;
    case "paragraph":
      return <p>{drawAll(token.tokens, drawWords)}</p>;
    case "blockquote":
      return <blockquote>{drawAll(token.tokens, drawWords)}</blockquote>;
    case "list":
      return drawList(token, drawWords);
    case "table":
      return drawTable(token, drawWords);
    case "hr":
      return <hr />;
    case "code":
      return <pre>{drawWords(token.text)}</pre>;
    case "codespan":
      return <code>{drawWords(token.text)}</code>;
    // Underscores are far more often a name's, as in __init__, so only asterisks make words bold.
    case "strong":
      return token.raw.startsWith("*") ? <strong>{drawAll(token.tokens, drawWords)}</strong> : drawWords(token.raw);
    case "text":
      return token.tokens ? drawAll(token.tokens, drawWords) : drawWords(token.raw);
    default:
      return drawWords(token.raw);
  }
}

function drawList({ ordered, start, items }: Tokens.List, drawWords: DrawWords): ReactNode {
  const drawn = items.map((item, index) => <li key={index}>{drawAll(item.tokens, drawWords)}</li>);
  return ordered ? <ol start={Number(start)}>{drawn}</ol> : <ul>{drawn}</ul>;
}

function drawTable({ header, rows }: Tokens.Table, drawWords: DrawWords): ReactNode {
  return (
    <table>
      <thead>
        <tr>
          {header.map((cell, column) => (
            <th key={column}>{drawAll(cell.tokens, drawWords)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{drawAll(cell.tokens, drawWords)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
