import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import Markdown from "./Markdown";

function rendered(source: string): string {
  return renderToStaticMarkup(<Markdown source={source} />).replace(/^<div.*?>|<\/div>$/g, "");
}

test.each([
  ["# Drugs", "<h2>Drugs</h2>"],
  [
    "Mark **all** `ADE` < 5 & more",
    "<p>Mark <strong>all</strong> <code>ADE</code> &lt; 5 &amp; more</p>",
  ],
  ["3. one\n4. two", '<ol start="3"><li>one</li><li>two</li></ol>'],
  [
    "|a|\n|-|\n|b|",
    "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>b</td></tr></tbody></table>",
  ],
])("%j is rendered", (source, html) => {
  expect(rendered(source)).toBe(html);
});

test("HTML stays text, an image is a link, and only web and mail addresses are links", () => {
  expect(rendered("a <b>c</b>")).toBe("<p>a &lt;b&gt;c&lt;/b&gt;</p>");
  expect(rendered("![chart](https://example.org/a.png)")).toBe(
    '<p><a href="https://example.org/a.png" target="_blank" rel="noreferrer">chart</a></p>',
  );
  expect(rendered("[here](javascript:void(0))")).toBe("<p>here</p>");
});
