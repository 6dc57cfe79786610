import type { ReactNode } from "react";

/** A title above a detail, each cut to one line. */
export function TwoLines({ title, detail }: { title: string; detail: string }): ReactNode {
  return (
    <span className="two-lines">
      <strong>{title}</strong>
      <small>{detail}</small>
    </span>
  );
}
