/** Markdown as React elements. HTML in it stays text, and no image is loaded. */

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { createElement, Fragment, memo, type ReactNode } from "react";
import styles from "./Guideline.module.css";

const PLAIN = { paragraph: "p", blockquote: "blockquote", strong: "strong", em: "em", del: "del" };

function all(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{one(token as MarkedToken)}</Fragment>);
}

function link(href: string, words: ReactNode): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return words;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {words}
    </a>
  );
}

function table({ header, rows }: Tokens.Table): ReactNode {
  const row = (cells: Tokens.TableCell[], index = 0) => (
    <tr key={index}>
      {cells.map(({ header, tokens }, key) =>
        createElement(header ? "th" : "td", { key }, all(tokens)),
      )}
    </tr>
  );
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}

function one(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "paragraph":
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(PLAIN[token.type], null, all(token.tokens));
    case "heading":
      // The page around it has the first level.
      return createElement(`h${Math.min(token.depth + 1, 6)}`, null, all(token.tokens));
    case "list":
      if (!token.ordered) return <ul>{all(token.items)}</ul>;
      return <ol start={Number(token.start)}>{all(token.items)}</ol>;
    case "list_item":
      return <li>{all(token.tokens)}</li>;
    case "table":
      return table(token);
    case "link":
      return link(token.href, all(token.tokens));
    case "image":
      return link(token.href, token.text || token.href);
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "br":
    case "hr":
      return createElement(token.type);
    case "text":
      return token.tokens ? all(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "space":
    case "def":
      return null;
    default:
      return token.raw;
  }
}

export default memo(function Markdown({ source }: { source: string }) {
  return <div className={styles.markdown}>{all(Lexer.lex(source))}</div>;
});
