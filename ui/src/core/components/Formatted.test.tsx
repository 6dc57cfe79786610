import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Formatted } from "./Formatted";

function drawn(text: string): string {
  return renderToStaticMarkup(<Formatted text={text} />);
}

test("headings, lists, tables and code are formatted", () => {
  const page = drawn("## Rules\n- Keep **this** and `that`\n\n| a |\n|---|\n| b |\n\n```\nx < y\n```");
  expect(page).toContain("<h3>Rules</h3><ul><li>Keep <strong>this</strong> and <code>that</code></li></ul>");
  expect(page).toContain("<td>b</td>");
  expect(page).toContain("<pre>x &lt; y</pre>");
});

test.each([
  "<script>alert(1)</script>",
  "Look <img src=x onerror=alert(1)> here",
  "<!-- a comment -->",
  "[click](javascript:alert(1))",
  "![picture](https://example.com/x.png)",
  "See https://example.com or <https://example.com>",
  "[hidden]: https://example.com",
  "__init__.py, *.rs and *.md, C:\\_old, &amp;",
])("%s is shown as it was written", (text) => {
  expect(drawn(text)).toBe(
    renderToStaticMarkup(
      <div className="formatted">
        <p>{text}</p>
      </div>,
    ),
  );
});
